import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Gateway } from "../core/gateway.js";
import type { Counts, ItemFields } from "../core/types.js";
import type { LiveEvent, Report } from "./events.js";

/** The gateway opens with an event, so a longer wait means a proxy that buffers. */
const OPENING_MS = 10_000;
/** Two missed heartbeats. */
const SILENCE_MS = 35_000;

/** Reads one stream until it ends, fails or goes silent. Uses `fetch`: `EventSource` takes no headers and hides heartbeats. */
export async function readStream(
  gateway: Gateway,
  lastEventId: string | undefined,
  report: Report,
  stop: AbortSignal,
): Promise<void> {
  const hangUp = new AbortController();
  const allow = (ms: number) =>
    setTimeout(() => {
      hangUp.abort();
    }, ms);
  let watchdog = allow(OPENING_MS);
  try {
    const response = await gateway.open("events", {
      headers: { Accept: "text/event-stream", ...(lastEventId && { "Last-Event-ID": lastEventId }) },
      signal: AbortSignal.any([stop, hangUp.signal]),
    });
    const parser = createParser({
      onEvent(message) {
        const event = parse(message);
        if (event) report(event);
      },
    });
    const sink = new WritableStream<string>({
      write(text) {
        clearTimeout(watchdog);
        watchdog = allow(SILENCE_MS);
        parser.feed(text);
      },
    });
    await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(sink);
    // The gateway ends a stream when its token expires.
    gateway.forgetToken();
  } finally {
    clearTimeout(watchdog);
    hangUp.abort();
  }
}

function parse({ event, id, data }: EventSourceMessage): LiveEvent | undefined {
  switch (event) {
    case "changed": {
      const { unseen, unread, open } = JSON.parse(data) as Counts;
      return { type: event, counts: { unseen, unread, open }, id };
    }
    case "notification":
    case "signal":
      return { type: event, item: JSON.parse(data) as ItemFields, id };
    default:
      return undefined;
  }
}
