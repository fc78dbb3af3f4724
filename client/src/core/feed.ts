import { DEFAULT_PAGE_SIZE, type Gateway } from "./gateway.js";
import { Resource, type Session, type Snapshot } from "./resource.js";
import type { Store } from "./store.js";
import type { AnyKinds, Filter, Item } from "./types.js";

export interface FeedData<Kinds = AnyKinds> {
  items: Item<Kinds>[];
  /** Null on the last page. */
  nextCursor: string | null;
  /** The moment that the list shows. "Mark all" leaves alone what arrived after it. */
  asOf: string | null;
}

/** A list of items, newest first, that stays current while it has subscribers. */
export interface Feed<Kinds = AnyKinds> extends Store<Snapshot<FeedData<Kinds>>> {
  readonly loadMore: () => Promise<void>;
}

/** The gateway's limit. */
const MAX_PAGE_SIZE = 1000;

export class FeedResource<Kinds> extends Resource<FeedData<Kinds>> implements Feed<Kinds> {
  readonly filter: Filter<Kinds>;
  readonly loadMore: () => Promise<void>;

  constructor(session: Session, gateway: Gateway, filter: Filter<Kinds>) {
    const empty: FeedData<Kinds> = { items: [], nextCursor: null, asOf: null };
    const { pageSize = DEFAULT_PAGE_SIZE } = filter;

    const extend = async (feed: FeedData<Kinds>, wanted: number): Promise<FeedData<Kinds>> => {
      const size = Math.min(wanted - feed.items.length, MAX_PAGE_SIZE);
      const page = await gateway.page<Kinds>({ ...filter, pageSize: size, cursor: feed.nextCursor });
      const longer = {
        items: [...feed.items, ...page.items],
        nextCursor: page.next_cursor,
        asOf: feed.asOf ?? page.as_of,
      };
      return longer.nextCursor && longer.items.length < wanted ? extend(longer, wanted) : longer;
    };

    // Any loaded item may have changed, so a refresh reads as far down as the user has.
    super(session, empty, ({ items }) => extend(empty, Math.max(Math.ceil(items.length / pageSize), 1) * pageSize));
    this.filter = filter;
    this.loadMore = () =>
      this.read(async (feed) => (feed.nextCursor ? extend(feed, feed.items.length + pageSize) : feed));
  }
}
