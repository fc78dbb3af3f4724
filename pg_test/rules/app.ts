// An application with captured email, whose due work is done by the worker or by run().

import { onTestFinished } from "vitest";
import { type Database, type Row, startCluster, until } from "../harness/index.ts";

export const DRIVERS = ["run()", "the worker"] as const;
export type Driver = (typeof DRIVERS)[number];

/** A Monday. */
const START = "2027-06-07T00:00:00Z";

/** `10:00` is on the day of START, `+2 10:00` two days later, and `2027-03-27 10:00` as written. All are UTC. */
export function time(text: string): Date {
  const [, days = "0", date = START.slice(0, 10), clock] = /^(?:\+(\d+) |(\S+) )?(\S+)$/.exec(text)!;
  return new Date(new Date(`${date}T${clock}Z`).getTime() + Number(days) * 86_400_000);
}

/** The clock runs on while a test does, so times are compared to the minute. */
export function minute(at: Date): Date {
  return new Date(Math.floor(at.getTime() / 60_000) * 60_000);
}

export class App {
  private readonly seen = new Set<string>();
  readonly db: Database;
  private readonly driver: Driver;

  constructor(db: Database, driver: Driver) {
    this.db = db;
    this.driver = driver;
  }

  publish(text: string, more: Row = {}): Promise<string> {
    return this.db.call("publish", { recipient: "alice", kind: "reply", data: { text }, key: text, ...more });
  }

  route(args: Row): Promise<unknown> {
    return this.db.call("set_route", { kind: "reply", channel: "email", ...args });
  }

  prefer(args: Row): Promise<unknown> {
    return this.db.call("set_preference", { recipient: "alice", ...args });
  }

  person(args: Row): Promise<unknown> {
    return this.db.call("set_recipient", { recipient: "alice", ...args });
  }

  read(id: string): Promise<unknown> {
    return this.db.call("mark_read", { recipient: "alice", ids: [id] });
  }

  /** Waits until all that is due has been done. */
  async settle(): Promise<void> {
    if (this.driver === "run()") return void (await this.db.call("run"));
    await until(() =>
      this.db.value(`
        select not exists (table notify_private.outbox) and not exists (table notify_private.reviews) and not exists (
          select from notify.deliveries, notify_private.installation
          where status = 'sending' or next_attempt_at <= clock_timestamp() + clock_offset)`),
    );
  }

  /** The messages captured since the last look. */
  async messages(): Promise<Row[]> {
    await this.settle();
    const all = await this.db.rows("select * from notify.captured order by created_at, title");
    return all.filter(({ id }) => !this.seen.has(id) && this.seen.add(id));
  }

  /** Their titles. That of a digest lists its items in brackets. */
  async sent(): Promise<string[]> {
    return (await this.messages()).map(({ title }) => title).sort();
  }

  /** Does what is due, moves the clock, and returns the titles sent since the last look. */
  async at(text: string): Promise<string[]> {
    await this.settle();
    await this.db.setClock(time(text));
    return this.sent();
  }

  /** What became of a notification's deliveries: the reason, or else the status. */
  async fate(id: string, channel = "email"): Promise<string> {
    await this.settle();
    const sql = "select coalesce(reason, status) from notify.deliveries where notification_id = $1 and channel = $2";
    return (await this.db.column(sql, [id, channel])).sort().join();
  }
}

/** Starts a cluster for a file. Through run(), a test is one transaction that is rolled back, so the worker sees none of it. */
export async function setUp() {
  const cluster = await startCluster();
  const shared = await cluster.database();
  const startApp = async (driver: Driver = "run()") => {
    const db = driver === "run()" ? shared : await cluster.database();
    if (driver === "run()") {
      await db.query("begin");
      onTestFinished(async () => void (await db.query("rollback")));
    }
    await furnish(db);
    return new App(db, driver);
  };
  return { cluster, startApp };
}

async function furnish(db: Database): Promise<void> {
  await db.setClock(START);
  await db.query(`
    select notify.set_provider('mail', 'capture');
    select notify.set_recipient('alice', email => 'alice@example.com');
    select notify.set_recipient('bob', email => 'bob@example.com');
    select notify.define_kind('reply', '{inbox,email}', '{{ text }}', category => 'social');
    select notify.define_kind('news', '{inbox,email}', '{{ text }}');
    select notify.define_kind('invoice', '{inbox,email}', '{{ text }}', required => true);
    select notify.define_kind('alarm', '{inbox,email}', '{{ text }}', priority => 'urgent');
    select notify.set_template('digest', title => '[{% for item in items %}{{ item.title }}{{ "" if loop.last else " " }}{% endfor %}]')`);
}
