import type { Feed } from "./core/feed.js";
import { Gateway, type GatewayOptions } from "./core/gateway.js";
import { Inbox, type Target } from "./core/inbox.js";
import type { Mark } from "./core/marks.js";
import { Preferences } from "./core/preferences.js";
import { Push, type PushState, unsubscribe } from "./core/push.js";
import type { Snapshot } from "./core/resource.js";
import { Cell, Emitter, shared, type Store } from "./core/store.js";
import type { AnyKinds, Counts, Filter, Item, Page, PageQuery, Preference, PreferenceChange } from "./core/types.js";
import { firstSighting, receipts } from "./live/arrivals.js";
import type { Connection, LiveEvent } from "./live/events.js";
import { Live, type LiveOptions } from "./live/live.js";

export interface ClientOptions extends GatewayOptions, LiveOptions {
  /**
   * Who is signed in, such as `alice` or `acme/alice`. Tabs share a stream when this is equal, so include the tenant
   * and app if tokens name them. It never leaves the browser: the token alone decides what can be read.
   */
  user: string;
}

export interface Events<Kinds = AnyKinds> {
  /** A new item in the inbox. */
  notification: Item<Kinds>;
  /** A message on the `live` channel, which is in no inbox. */
  signal: Item<Kinds>;
}

/** Shows at once. If the gateway doesn't take it, it is undone and the promise rejects. */
type Action = (targets: Target | Target[]) => Promise<void>;
/** Leaves alone what arrived after `asOf`, which a feed or page gives. */
type BulkAction = (asOf?: string | null) => Promise<void>;

/** One user's notifications. It is connected only while something is subscribed to it. */
export interface Client<Kinds = AnyKinds> {
  readonly counts: Store<Snapshot<Counts>>;
  readonly preferences: Store<Snapshot<Preference[]>>;
  readonly push: Store<Snapshot<PushState>>;
  readonly connection: Store<Connection>;
  /** A live list. Equal filters give the same one. */
  readonly feed: (filter?: Filter<Kinds>) => Feed<Kinds>;
  /** One page, neither cached nor kept current. */
  readonly page: (query?: PageQuery<Kinds>) => Promise<Page<Kinds>>;
  readonly on: (event: keyof Events, listener: (item: Item<Kinds>) => void) => () => void;

  readonly markSeen: Action;
  readonly markRead: Action;
  readonly markUnread: Action;
  readonly archive: Action;
  readonly unarchive: Action;
  readonly resolve: Action;
  readonly dismiss: Action;
  readonly delete: Action;
  readonly snooze: (targets: Target | Target[], until: Date) => Promise<void>;
  readonly markAllSeen: BulkAction;
  readonly markAllRead: BulkAction;
  readonly deleteRead: BulkAction;

  readonly setPreference: (change: PreferenceChange) => Promise<void>;
  /** Call it from a click, as it asks for the browser's permission. */
  readonly enablePush: () => Promise<void>;
  readonly disablePush: () => Promise<void>;

  /** Refetches all that is subscribed to. */
  readonly refresh: () => void;
  /** Wraps the application's `fetch`, to refresh when a response has a new `Easy-Ping-Version` header. */
  readonly instrument: (fetch: typeof globalThis.fetch) => typeof globalThis.fetch;
  /** Ends this user's clients in every tab, drops what they cached, and ends the browser's push subscription. */
  readonly signOut: () => Promise<void>;
}

export function createClient<Kinds = AnyKinds>(options: ClientOptions): Client<Kinds> {
  check(options);
  const name = JSON.stringify(["easy-ping", options.url, options.user]);
  const signOutChannel = () => new BroadcastChannel(`${name} sign-out`);
  const life = new AbortController();
  const session = { ended: life.signal, connect: shared(connect) };

  const gateway = new Gateway(options, session.ended);
  const inbox = new Inbox<Kinds>(session, gateway);
  const preferences = new Preferences(session, gateway);
  const push = new Push(session, gateway);
  const connection = new Cell<Connection>("idle", session.connect);
  const events = {
    notification: new Emitter<Item<Kinds>>(session.connect),
    signal: new Emitter<Item<Kinds>>(session.connect),
  };
  const isNew = { notification: firstSighting(), signal: firstSighting() };
  const acknowledge = receipts((ids) => inbox.send("delivered", ids));
  let inboxVersion: string | undefined;

  function connect() {
    const released = new AbortController();
    if (!session.ended.aborted) run(AbortSignal.any([released.signal, session.ended]));
    return () => {
      released.abort();
    };
  }

  function run(stop: AbortSignal) {
    connection.set("connecting");
    new Live(name, gateway, options, receive, stop);
    const signOuts = signOutChannel();
    signOuts.onmessage = end;
    stop.addEventListener("abort", () => {
      signOuts.close();
      connection.set("idle");
    });
    if (!("document" in globalThis)) return;
    const onReturn = () => {
      if (!document.hidden) refresh();
    };
    document.addEventListener("visibilitychange", onReturn, { signal: stop });
    addEventListener("online", onReturn, { signal: stop });
    // Tried again on the next page load.
    push.renew().catch(() => undefined);
  }

  function receive(event: LiveEvent, leading: boolean) {
    if (event.type === "connection") {
      connection.set(event.connection);
      return;
    }
    if (event.type === "changed") inbox.counts.set(event.counts);
    else if (isNew[event.type](event.item)) events[event.type].emit(event.item as Item<Kinds>);
    if (event.type === "notification" && leading) acknowledge(event.item);
    // A hidden tab catches up when it is shown.
    if (event.type !== "signal" && !("document" in globalThis && document.hidden)) inbox.refreshFeeds();
  }

  function refresh() {
    inbox.refreshFeeds();
    for (const resource of [inbox.counts, preferences, push]) resource.refresh();
  }

  function end() {
    life.abort(new Error(`${options.user} has signed out: create a new client for the next user`));
    gateway.forgetToken();
  }

  const action =
    (mark: Mark): Action =>
    (targets) =>
      inbox.mark(mark, targets);

  return {
    counts: inbox.counts,
    preferences,
    push,
    connection,
    feed: (filter = {}) => inbox.feed(filter),
    page: (query = {}) => gateway.page<Kinds>(query),
    on: (event, listener) => events[event].subscribe(listener),
    markSeen: action("seen"),
    markRead: action("read"),
    markUnread: action("unread"),
    archive: action("archive"),
    unarchive: action("unarchive"),
    resolve: action("resolve"),
    dismiss: action("dismiss"),
    delete: action("delete"),
    snooze: (targets, until) => inbox.mark("snooze", targets, { until }),
    markAllSeen: (asOf) => inbox.markAll("seen", asOf),
    markAllRead: (asOf) => inbox.markAll("read", asOf),
    deleteRead: (asOf) => inbox.deleteRead(asOf),
    setPreference: (change) => preferences.change(change),
    enablePush: () => push.enable(),
    disablePush: () => push.disable(),
    refresh,
    instrument: (fetch) => async (input, init) => {
      const response = await fetch(input, init);
      const version = response.headers.get("Easy-Ping-Version") ?? inboxVersion;
      if (version !== inboxVersion) {
        inboxVersion = version;
        inbox.counts.refresh();
        inbox.refreshFeeds();
      }
      return response;
    },
    signOut() {
      end();
      const tabs = signOutChannel();
      tabs.postMessage(null);
      tabs.close();
      return unsubscribe(new Gateway(options));
    },
  };
}

/** For callers that no compiler checks. */
function check({
  url,
  user,
  token,
  transport = "auto",
  pollInterval = 1,
}: Partial<Record<keyof ClientOptions, unknown>>) {
  const demand = (met: boolean, message: string) => {
    if (!met) throw new TypeError(`createClient: ${message}`);
  };
  demand(typeof url === "string", 'url must be the address of the gateway, such as "/notify"');
  demand(typeof user === "string" && user !== "", "user must be a string that names who is signed in");
  demand(token === undefined || typeof token === "function", "token must be a function that gets a fresh token");
  demand(transport === "auto" || transport === "poll", 'transport must be "auto" or "poll"');
  demand(typeof pollInterval === "number" && pollInterval > 0, "pollInterval must be a number of milliseconds");
}
