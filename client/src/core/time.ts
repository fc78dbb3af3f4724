/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", wake);
  });
}

/** Doubles from 1 s to 30 s, with jitter so that browsers don't all return to a restarted gateway at once. */
export function backoff(failures: number): number {
  return Math.min(1000 * 2 ** failures, 30_000) * (0.5 + Math.random() / 2);
}
