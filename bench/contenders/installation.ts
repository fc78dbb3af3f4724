import assert from "node:assert/strict";
import { type Cluster, type Database, until } from "../../pg_test/harness/index.ts";
import { type Load, pgbench } from "../tools/pgbench.ts";
import { now } from "../tools/time.ts";
import type { Contender, Setup } from "./contender.ts";
import { data, probeData } from "./data.ts";

const RECIPIENTS = { upTo: 100_000 };
const KEYS = { upTo: Number.MAX_SAFE_INTEGER };

/** A contender in a new database, which counts what it is given so that it can check that all of it was done. */
export class Installation {
  private published = 0;
  private probes = 0;
  private keys = 0;
  readonly contender: Contender;
  readonly db: Database;
  private readonly setup: Required<Setup>;

  private constructor(contender: Contender, db: Database, setup: Required<Setup>) {
    this.contender = contender;
    this.db = db;
    this.setup = setup;
  }

  static async of(contender: Contender, cluster: Cluster, { sink, concurrency = 100 }: Setup): Promise<Installation> {
    const db = await cluster.database({ extension: false });
    await contender.install(db, { sink, concurrency });
    // Each side starts with no dirty pages to inherit.
    await db.query("checkpoint");
    return new Installation(contender, db, { sink, concurrency });
  }

  /** Starts the worker and has it send a little, to open connections and compile hot code. Returns its pid. */
  async warmUp(count: number): Promise<number> {
    await this.fanOut(count);
    const pid = await this.contender.startWorker(this.db, this.setup);
    await this.setup.sink.reached(count);
    await this.settled();
    return pid;
  }

  async fanOut(recipients: number, json = data()): Promise<void> {
    this.published += recipients;
    await this.db.query(this.contender.fanOutSql, [recipients, `key${++this.keys}`, json]);
  }

  /** Milliseconds from the call of a fan-out until the sink has all of it. */
  async drain(recipients: number, json = data()): Promise<number> {
    const { messages } = await this.setup.sink.tally();
    const start = now();
    await this.fanOut(recipients, json);
    return (await this.setup.sink.reached(messages + recipients)).lastAt - start;
  }

  /** Returns a function that publishes one probe, on a connection of its own. */
  async prober(recipient = "prober"): Promise<() => Promise<void>> {
    const client = await this.db.connect().client();
    let latest: Promise<unknown> = Promise.resolve();
    const probe = async () => {
      this.published++;
      this.probes++;
      // Stamped before it waits for the connection, so that a stall counts against every probe that it delays.
      const values = [recipient, `key${++this.keys}`, probeData()];
      await (latest = latest.then(() => client.query({ name: "probe", text: this.contender.publishSql, values })));
    };
    // A connection's first call loads caches, which an application's pooled connections have done long ago.
    await probe();
    await this.setup.sink.latencies(1);
    return probe;
  }

  /** Single publishes with new keys to random recipients. */
  async publishSingly(load: Load, json = data()): Promise<{ done: number; rate: number }> {
    const result = await pgbench(this.db.url, this.contender.publishSql, [RECIPIENTS, KEYS, json], load);
    this.published += result.done;
    return result;
  }

  /** Checks that all that was published is in an inbox, and that none of it was sent. */
  async verifyStored(): Promise<void> {
    const { items, unsent = items } = await this.db.row(this.contender.countSql);
    assert.deepEqual({ items, unsent }, { items: this.published, unsent: this.published });
    assert.equal((await this.setup.sink.tally()).messages, 0);
  }

  /** Checks that all that was published is in an inbox, was sent once, and has left the queue. */
  async verifySent(): Promise<void> {
    await this.setup.sink.reached(this.published - this.probes);
    assert.equal((await this.settled()).items, this.published);
    assert.equal((await this.setup.sink.tally()).messages, this.published - this.probes);
    await this.contender.verify?.(this.db, this.setup.sink, this.published);
  }

  private settled() {
    const empty = async () => {
      const counts = await this.db.row(this.contender.countSql);
      return counts.unsent === 0 && counts;
    };
    return until(empty, { timeout: 120_000, what: `${this.contender.name}'s queue to empty` });
  }
}
