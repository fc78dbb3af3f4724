import { FeedResource } from "./feed.js";
import type { Gateway } from "./gateway.js";
import { type Mark, predictCounts, predictList } from "./marks.js";
import { Resource, type Session } from "./resource.js";
import type { Counts, Filter, ItemFields } from "./types.js";

/** An item or its id. A folded entry stands for all that it folds. */
export type Target = string | Pick<ItemFields, "id" | "ids">;

/** Keeps a request under the gateway's 64 KiB. */
const IDS_PER_REQUEST = 1000;

/** The counts and lists of one recipient, and the marks that change them all together. */
export class Inbox<Kinds> {
  readonly counts: Resource<Counts>;
  readonly #feeds = new Map<string, FeedResource<Kinds>>();
  readonly #session: Session;
  readonly #gateway: Gateway;

  constructor(session: Session, gateway: Gateway) {
    this.#session = session;
    this.#gateway = gateway;
    this.counts = new Resource(session, { unseen: 0, unread: 0, open: 0 }, () => gateway.counts());
  }

  feed({ unread = false, archived = false, kind, status, pageSize }: Filter<Kinds>): FeedResource<Kinds> {
    const filter = { unread, archived, kind, status, pageSize };
    const key = JSON.stringify(filter);
    const feed = this.#feeds.get(key) ?? new FeedResource(this.#session, this.#gateway, filter);
    this.#feeds.set(key, feed);
    return feed;
  }

  refreshFeeds(): void {
    for (const feed of this.#feeds.values()) feed.refresh();
  }

  mark(mark: Mark, targets: Target | Target[], extra?: object): Promise<void> {
    const ids = [targets].flat().flatMap((target) => (typeof target === "string" ? target : (target.ids ?? target.id)));
    const chosen = new Set(ids);
    const counted = this.#loaded({ withArchive: false }).filter((item) => chosen.has(item.id));
    const counts = predictCounts(mark, this.counts.get().data, counted);
    return this.#optimistically(mark, chosen, counts, this.send(mark, ids, extra));
  }

  markAll(mark: "seen" | "read", asOf?: string | null): Promise<void> {
    const chosen = this.#loaded({ withArchive: false }).map((item) => item.id);
    const counts = mark === "read" ? { unseen: 0, unread: 0 } : { unseen: 0 };
    return this.#optimistically(mark, new Set(chosen), counts, this.#sendAll(`${mark}-all`, asOf));
  }

  deleteRead(asOf?: string | null): Promise<void> {
    const chosen = this.#loaded({ withArchive: true }).flatMap((item) => (item.read_at ? item.id : []));
    return this.#optimistically("delete", new Set(chosen), {}, this.#sendAll("delete-read", asOf));
  }

  /** Marks items on the server alone. */
  async send(mark: Mark | "delivered", ids: string[], extra?: object): Promise<void> {
    for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
      const body = { ...extra, ids: ids.slice(start, start + IDS_PER_REQUEST) };
      await this.#gateway.request("POST", `notifications/${mark}`, body);
    }
  }

  async #sendAll(route: string, asOf?: string | null): Promise<void> {
    await this.#gateway.request("POST", `notifications/${route}`, { as_of: asOf ?? undefined });
  }

  async #optimistically(
    mark: Mark,
    chosen: Set<string>,
    counts: Partial<Counts>,
    saving: Promise<void>,
  ): Promise<void> {
    const lists = [...this.#feeds.values()].map((feed) =>
      feed.optimistically((data) => ({ ...data, items: predictList(mark, data.items, chosen, feed.filter) }), saving),
    );
    // New values, not differences: the stream may report the mark before its request returns.
    await Promise.all([...lists, this.counts.optimistically((data) => ({ ...data, ...counts }), saving)]);
  }

  /** The newest copy of each item in any list. */
  #loaded({ withArchive }: { withArchive: boolean }): ItemFields[] {
    const feeds = [...this.#feeds.values()].filter((feed) => withArchive || !feed.filter.archived);
    const items = feeds.flatMap((feed): ItemFields[] => feed.get().data.items).sort((a, b) => a.version - b.version);
    return [...new Map(items.map((item) => [item.id, item])).values()];
  }
}
