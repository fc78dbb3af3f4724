// The same job, done by each side: store a notification in an inbox, and send it as a webhook.

import type { Database } from "../../pg_test/harness/index.ts";
import type { Sink } from "../tools/sink.ts";

export interface Setup {
  sink: Sink;
  concurrency?: number;
}

export interface Contender {
  name: string;
  /** Takes the recipient, key and data. */
  publishSql: string;
  /** Takes the number of recipients, the key and the data. */
  fanOutSql: string;
  /** Gives the number of `items` in inboxes, and of `unsent` webhooks. */
  countSql: string;
  install(db: Database, setup: Required<Setup>): Promise<void>;
  /** Returns the pid of the process that sends. */
  startWorker(db: Database, setup: Required<Setup>): Promise<number>;
  /** Checks whatever more it promises about `count` webhooks that were sent. */
  verify?(db: Database, sink: Sink, count: number): Promise<void>;
}
