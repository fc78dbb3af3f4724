import { type Cluster, type Database, type Row, type Sink, startSink, until } from "../harness/index.ts";

/** A database whose kind `note` goes to the inbox and to a sink, through a webhook provider called `main`. */
export class App {
  readonly db: Database;
  readonly sink: Sink;

  constructor(db: Database, sink: Sink) {
    this.db = db;
    this.sink = sink;
  }

  /** Who the sink's requests were for, in order. */
  get reached(): string[] {
    return recipients(this.sink);
  }

  setProvider(config: Row = {}, more: Row = {}): Promise<string> {
    return this.db.call("set_provider", {
      name: "main",
      type: "webhook",
      config: { url: this.sink.url, ...config },
      ...more,
    });
  }

  publish(recipient = "alice", more: Row = {}): Promise<string> {
    return this.db.call("publish", { recipient, kind: "note", ...more });
  }

  /** One call, to `u1`, `u2` and so on. */
  fanOut(count: number, { prefix = "u", ...more }: Row = {}): Promise<number> {
    const recipients = Array.from({ length: count }, (_, n) => `${prefix}${n + 1}`);
    return this.db.call("publish_many", { recipients, kind: "note", ...more });
  }

  /** Waits until a notification has a delivery that meets an SQL condition, and adds the seconds that it must wait. */
  delivery(id: string, condition = "status not in ('pending', 'sending')"): Promise<Row> {
    const sql = `select *, extract(epoch from next_attempt_at - updated_at)::float as wait
                 from notify.deliveries where notification_id = $1 and ${condition}`;
    return until(async () => (await this.db.rows(sql, [id]))[0], { what: condition });
  }

  /** Waits until exactly `count` deliveries meet an SQL condition. */
  async count(count: number, condition = "status = 'sent'", timeout?: number): Promise<void> {
    const sql = `select count(*) = $1 from notify.deliveries where kind <> 'tick' and ${condition}`;
    await until(() => this.db.value(sql, [count]), { what: `${count} deliveries where ${condition}`, timeout });
  }

  /** Waits until the worker has done all that it can for now: a marker has passed through, and nothing is on its way. */
  async settle(): Promise<void> {
    await this.delivery(await this.db.call("publish", { recipient: "clock", kind: "tick" }));
    await this.count(
      0,
      "status = 'sending' and provider in (select name from notify.providers where type <> 'external')",
    );
  }

  /** Moves the clock on, and settles. */
  async pass(interval: string): Promise<void> {
    await this.db.query("select notify.set_clock(notify_private.now() + $1::interval)", [interval]);
    await this.settle();
  }

  /** The rows of health() that are not ok. */
  problems(): Promise<Row[]> {
    return this.db.rows("select name, detail, hint from notify.health() where not ok");
  }
}

export async function startApp(cluster: Cluster, config: Row = {}, database?: Database): Promise<App> {
  const app = new App(database ?? (await cluster.database()), await startSink());
  await app.setProvider(config);
  await app.db.query(`
    select notify.define_kind('note', channels => '{inbox,webhook}', title => 'Note');
    select notify.set_provider('ticks', 'capture', '{"channel": "ticks"}');
    select notify.define_kind('tick', channels => '{ticks}', title => 'Tick')`);
  return app;
}

export function recipients(sink: Sink): string[] {
  return sink.requests.map((request) => request.json.data.recipient);
}

/** The seconds that `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
