import type { Counts, ItemFields } from "../core/types.js";

/** `idle`: nothing is subscribed. `offline`: neither the stream nor polling gets through, and both are retried. */
export type Connection = "idle" | "connecting" | "live" | "polling" | "offline";

/** What a transport reports. `id` is where a later stream resumes. */
export type LiveEvent =
  | { type: "connection"; connection: Connection }
  | { type: "changed"; counts: Counts; id?: string }
  | { type: "notification" | "signal"; item: ItemFields; id?: string };

export type Report = (event: LiveEvent) => void;
