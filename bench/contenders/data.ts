import { now } from "../tools/time.ts";

/** A notification's data, as JSON of exactly `bytes`. The sink takes an author of `probe@TIME` for a probe. */
export function data(bytes = 150, author = "Dana"): string {
  const json = (excerpt: string) => JSON.stringify({ id: 7, author, excerpt });
  const length = bytes - json("").length;
  // Prose compresses somewhat, and one repeated letter would compress to nothing.
  const words = Array.from({ length: length / 4 }, (_, index) => (((index + 1) * 2654435761) % 2 ** 30).toString(36));
  return json(words.join(" ").padEnd(length).slice(0, length));
}

export const probeData = () => data(150, `probe@${now().toFixed(3)}`);
