import type { Gateway } from "../core/gateway.js";
import { backoff, sleep } from "../core/time.js";
import type { Report } from "./events.js";
import { type Pace, poll } from "./poll.js";
import { readStream } from "./stream.js";

/** Keeps a stream open until `stop`, and polls for as long as none will open. */
export async function streamOrPoll(
  gateway: Gateway,
  pace: Pace,
  lastEventId: () => string | undefined,
  report: Report,
  stop: AbortSignal,
): Promise<void> {
  let polling: AbortController | undefined;

  const attempt = async () => {
    let opened = false;
    const onEvent: Report = (event) => {
      opened = true;
      polling?.abort();
      polling = undefined;
      report({ type: "connection", connection: "live" });
      report(event);
    };
    // Whatever ended it, the cure is another. A lasting fault shows in the errors of the counts and feeds.
    await readStream(gateway, lastEventId(), onEvent, stop).catch(() => undefined);
    return opened;
  };

  for (let failures = 0; ; await sleep(backoff(failures), stop)) {
    const opened = await attempt();
    if (stop.aborted) return;
    failures = opened ? 0 : failures + 1;
    if (opened) {
      report({ type: "connection", connection: "connecting" });
    } else if (!polling) {
      polling = new AbortController();
      void poll(gateway, pace, report, AbortSignal.any([stop, polling.signal]));
    }
  }
}
