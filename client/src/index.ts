export { createClient, type Client, type ClientOptions, type Events } from "./client.js";
export type { Feed, FeedData } from "./core/feed.js";
export { GatewayError, type TokenSource } from "./core/gateway.js";
export type { Target } from "./core/inbox.js";
export type { PushState } from "./core/push.js";
export type { Snapshot } from "./core/resource.js";
export type { Store } from "./core/store.js";
export type { AnyKinds, Counts, Filter, Item, Page, PageQuery, Preference, PreferenceChange } from "./core/types.js";
export type { Connection } from "./live/events.js";
