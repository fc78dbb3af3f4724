// What each mark is expected to do, so that it shows before the gateway answers. The database has the last word.

import type { Counts, Filter, ItemFields } from "./types.js";

export type Mark = "seen" | "read" | "unread" | "archive" | "unarchive" | "snooze" | "resolve" | "dismiss" | "delete";

/** The item after the mark, in the inbox or the archive, or null if it leaves that list. */
export function predict<T extends ItemFields>(mark: Mark, item: T, archived = false): T | null {
  const now = new Date().toISOString();
  switch (mark) {
    case "seen":
      return { ...item, seen_at: item.seen_at ?? now };
    case "read":
      return { ...item, seen_at: item.seen_at ?? now, read_at: item.read_at ?? now };
    case "unread":
      return { ...item, read_at: null };
    case "resolve":
      return item.status === "open" ? { ...item, status: "resolved", resolved_at: now } : item;
    case "dismiss":
      return item.status === "open" ? { ...item, status: "dismissed", resolved_at: now } : item;
    case "archive":
      return archived ? item : null;
    case "unarchive":
      return archived ? null : item;
    case "snooze":
    case "delete":
      return null;
  }
}

/** A list after the `chosen` items are marked. */
export function predictList<T extends ItemFields>(
  mark: Mark,
  items: T[],
  chosen: Set<string>,
  { archived, unread, status }: Omit<Filter, "kind">,
): T[] {
  return items.flatMap((item) => {
    const after = chosen.has(item.id) ? predict(mark, item, archived) : item;
    const stays = after && !(unread && after.read_at) && (!status || after.status === status);
    return stays ? [after] : [];
  });
}

/** The counts after these items of the inbox are marked. */
export function predictCounts(mark: Mark, counts: Counts, items: ItemFields[]): Counts {
  const marked = items.flatMap((item) => predict(mark, item) ?? []);
  const adjust = (count: number, counted: (item: ItemFields) => boolean) =>
    Math.max(0, count - items.filter(counted).length + marked.filter(counted).length);
  return {
    unseen: adjust(counts.unseen, (item) => !item.seen_at),
    unread: adjust(counts.unread, (item) => !item.read_at),
    open: adjust(counts.open, (item) => item.status === "open"),
  };
}
