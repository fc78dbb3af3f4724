import { defer, megabytes } from "../../pg_test/harness/index.ts";

export { cpuSeconds, megabytes } from "../../pg_test/harness/index.ts";

/** The megabytes that a worker may gain and still count as flat. */
export const FLAT = { atMost: 20 };

/** Samples private memory until the scope ends. The function that it returns gives the peak so far. */
export function watchMemory(pid: number | undefined): () => number {
  let peak = 0;
  const sample = () => (peak = Math.max(peak, megabytes(pid)));
  const timer = setInterval(() => {
    try {
      sample();
    } catch {
      // The process has gone, which the caller's next reading reports.
      clearInterval(timer);
    }
  }, 50);
  defer(() => clearInterval(timer));
  return sample;
}
