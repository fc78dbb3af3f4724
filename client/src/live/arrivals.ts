import type { ItemFields } from "../core/types.js";

/** More than a stream replays after a reconnect. */
const REMEMBERED = 1000;
const RECEIPT_DELAY_MS = 500;

/** Returns a test that is true the first time that it meets each revision of an item. */
export function firstSighting(): (item: ItemFields) => boolean {
  const met = new Set<string>();
  return ({ id, revision }) => {
    const key = `${id} ${String(revision)}`;
    if (met.has(key)) return false;
    met.add(key);
    for (const oldest of met) {
      if (met.size <= REMEMBERED) break;
      met.delete(oldest);
    }
    return true;
  };
}

/** Returns a function that reports items as delivered, a burst of them in one `send`. */
export function receipts(send: (ids: string[]) => Promise<void>): (item: ItemFields) => void {
  const waiting: string[] = [];
  // A lost receipt leaves `delivered_at` empty, which is the safe side.
  const flush = () => void send(waiting.splice(0)).catch(() => undefined);
  return (item) => {
    if (item.delivered_at) return;
    if (waiting.length === 0) setTimeout(flush, RECEIPT_DELAY_MS);
    waiting.push(item.id);
  };
}
