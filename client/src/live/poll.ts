import type { Gateway } from "../core/gateway.js";
import { sleep } from "../core/time.js";
import type { AnyKinds, Page } from "../core/types.js";
import type { Report } from "./events.js";

export interface Pace {
  /** Milliseconds between polls while the user is active. */
  interval: number;
  /** When the user last did something, in any tab. */
  activeAt: () => number;
}

/** The gap between polls grows to a quarter of the time that the user has been idle, and at most to 20 intervals. */
function pollGap(interval: number, idle: number): number {
  return Math.min(idle / 4, interval * 20);
}

/** Reports what a stream would, but for signals, by comparing the counts and first page with the last ones. */
export async function poll(gateway: Gateway, pace: Pace, report: Report, stop: AbortSignal): Promise<void> {
  let last: { page: Page; summary: string } | undefined;
  let polledAt = -Infinity;

  const check = async () => {
    const [page, counts] = await Promise.all([gateway.page<AnyKinds>({}), gateway.counts()]);
    stop.throwIfAborted();
    report({ type: "connection", connection: "polling" });
    for (const item of last ? arrivals(last.page, page) : []) report({ type: "notification", item });
    const summary = JSON.stringify([counts, page.items.map(({ id, version }) => [id, version])]);
    if (summary !== last?.summary) report({ type: "changed", counts });
    last = { page, summary };
  };

  while (!stop.aborted) {
    const now = Date.now();
    if (now - polledAt >= pollGap(pace.interval, now - pace.activeAt())) {
      polledAt = now;
      await check().catch(() => {
        if (!stop.aborted) report({ type: "connection", connection: "offline" });
      });
    }
    await sleep(pace.interval, stop);
  }
}

/** The new items, oldest first: not those that moved up from the second page, or came back from the archive. */
function arrivals(before: Page, after: Page) {
  const known = new Set(before.items.map((item) => item.id));
  const oldest = before.next_cursor ? before.items.at(-1) : undefined;
  const floor = oldest ? Date.parse(oldest.created_at) : -Infinity;
  return after.items
    .filter((item) => !known.has(item.id) && !item.seen_at && Date.parse(item.created_at) > floor)
    .reverse();
}
