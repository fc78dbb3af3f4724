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

const COUNTED: Record<keyof Counts, (item: ItemFields) => boolean> = {
  unseen: (item) => !item.seen_at,
  unread: (item) => !item.read_at,
  open: (item) => item.status === "open",
};

/** The counts that change when these items of the inbox are marked. */
export function predictCounts(mark: Mark, counts: Counts, items: ItemFields[]): Partial<Counts> {
  const marked = items.flatMap((item) => predict(mark, item) ?? []);
  const changed: Partial<Counts> = {};
  for (const name of Object.keys(COUNTED) as (keyof Counts)[]) {
    const difference = marked.filter(COUNTED[name]).length - items.filter(COUNTED[name]).length;
    if (difference !== 0) changed[name] = Math.max(0, counts[name] + difference);
  }
  return changed;
}
