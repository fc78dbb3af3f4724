import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "d3-array";

/** Milliseconds on the machine's monotonic clock, which all processes share. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = now();
  await work();
  return now() - start;
}

export function percentile(samples: number[], rank: number): number {
  const value = quantile(samples, rank / 100);
  if (value === undefined) throw new Error("nothing was measured");
  return value;
}

export const median = (samples: number[]) => percentile(samples, 50);

/** Starts `step` on a fixed beat until `done` settles, however long each takes. Returns how many were started. */
export async function onBeat(perSecond: number, done: Promise<unknown>, step: () => Promise<unknown>): Promise<number> {
  const steps: Promise<unknown>[] = [];
  const start = () => steps.push(step().catch((error: unknown) => failure.abort(error)));
  const failure = new AbortController();
  const timer = setInterval(start, 1000 / perSecond);
  start();
  await done.finally(() => clearInterval(timer));
  await Promise.all(steps);
  failure.signal.throwIfAborted();
  return steps.length;
}

export { sleep };
