import { setTimeout as sleep } from "node:timers/promises";

type Truthy<T> = Exclude<T, false | 0 | "" | null | undefined>;

/** Polls until `condition` returns something truthy, and returns that. A throw counts as "not yet". */
export async function until<T>(
  condition: () => T | Promise<T>,
  { timeout = 30_000, what = String(condition) } = {},
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeout;
  for (let pause = 5; ; pause = Math.min(pause * 1.5, 200)) {
    let cause: unknown;
    try {
      const result = await condition();
      if (result) return result as Truthy<T>;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`waited ${timeout} ms for ${what}`, { cause });
    await sleep(pause);
  }
}
