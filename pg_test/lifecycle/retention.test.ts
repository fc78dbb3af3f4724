import { expect, test } from "vitest";
import { type Database, startCluster, until } from "../harness/index.ts";
import { mark, publish, publishSeries, titles } from "../inbox/support.ts";
import { configure, populate } from "./support.ts";

const cluster = await startCluster();

const day = (n: number) => new Date(Date.UTC(2030, 0, 1) + n * 86_400_000);
const count = (db: Database, rows: string) => db.value(`select count(*) from notify_private.${rows}`);

async function setUp(retention?: string) {
  const db = await cluster.database();
  await db.setClock(day(0));
  if (retention) await db.call("configure", { name: "inbox_retention", value: retention });
  return db;
}

/** Moves the clock, and waits until a sweep has taken a row that has run out by then. */
async function sweepOn(db: Database, n: number) {
  await until(async () => (await count(db, "outbox")) === 0);
  await db.query("insert into notify_private.forgotten values (0, 0, $1)", [day(n)]);
  await db.setClock(day(n));
  await until(async () => (await count(db, "forgotten where person = 0")) === 0);
}

test("by default the inbox stays, while the log, captures and unlisted content go after 90 days", async () => {
  const db = await setUp();
  await configure(db);
  await db.call("set_recipient", { recipient: "alice", email: "alice@example.com" });
  const unlisted = { kind: "now", data: { text: "mail only" }, channels: ["email"] };
  await publish(db, "", { kind: "now", data: { text: "listed" } });
  await publish(db, "", unlisted);
  await publish(db, "", { ...unlisted, key: "k" });
  await publish(db, "", { ...unlisted, data: { text: "next year" }, send_at: day(365) });

  await sweepOn(db, 89);
  expect([await count(db, "log"), await count(db, "captures"), await count(db, "paces")]).toEqual([3, 3, 0]);
  expect(await count(db, "items where data is not null")).toBe(4);
  await sweepOn(db, 91);
  expect([await count(db, "log"), await count(db, "captures"), await count(db, "items")]).toEqual([0, 0, 3]);
  expect(await db.column("select data ->> 'text' from notify_private.items order by id")).toEqual([
    "listed",
    null,
    "next year",
  ]);
  expect(await publish(db, "", { ...unlisted, key: "k" })).toBeNull();

  await db.setClock(day(366));
  await until(() => db.value("select title = 'Mail: next year' from notify.captured"));
  await sweepOn(db, 367);
  expect([await count(db, "log"), await count(db, "items where data is not null")]).toEqual([1, 2]);
});

test("inbox_retention erases old items, and their tombstones turn retries away for 400 days", async () => {
  const db = await setUp("30 days");
  await mark(db, "archive", [await publish(db, "archived")]);
  await publish(db, "keyed", { key: "k", revision: 1 });
  await publish(db, "imported", { created_at: day(-20) });
  await publish(db, "scheduled", { send_at: day(20) });
  await publish(db, "thread", { key: "t", revision: 1 });
  await db.query("select notify.withdraw('alice', 'note', 'w', 5)");
  await sweepOn(db, 29);
  await publish(db, "thread goes on", { key: "t", revision: 2, realert: true });
  expect(await titles(db)).toEqual(["scheduled", "thread goes on", "keyed"]);
  await sweepOn(db, 31);
  expect([await titles(db), await titles(db, { archived: true })]).toEqual([["scheduled", "thread goes on"], []]);

  await sweepOn(db, 399);
  expect(await publish(db, "keyed", { key: "k", revision: 1 })).toBeNull();
  expect(await publish(db, "stale", { key: "w", revision: 4 })).toBeNull();
  await sweepOn(db, 800);
  expect(await count(db, "items")).toBe(0);
});

test("a large sweep passes over a locked row, and comes back for it", async () => {
  const db = await setUp("30 days");
  const ids = await publishSeries(db, 1800, "send_at => case when n <= 600 then '2040-01-01'::timestamptz end");
  const holder = db.connect();
  await holder.query("begin");
  await mark(holder, "mark_read", ids.slice(700, 701));
  await sweepOn(db, 31);
  await until(async () => (await count(db, "items")) === 601);
  await holder.query("commit");
  await until(() => count(db, "sweeps where rests_until is not null"));
  await sweepOn(db, 32);
  await until(async () => (await count(db, "items")) === 600);
});

test("attachments stay while a delivery needs them, and items while one waits", async () => {
  const db = await setUp("1 hour");
  await configure(db);
  await populate(db, "alice");
  await sweepOn(db, 0.5);
  expect([await count(db, "attachments"), await count(db, "items where kind = 'later'")]).toEqual([1, 1]);
  await db.setClock(day(1.1));
  await until(() => db.value("select status = 'sent' from notify.deliveries where kind = 'later'"));
  await sweepOn(db, 1.2);
  expect([await count(db, "attachments"), await count(db, "items where kind = 'later'")]).toEqual([0, 0]);
});

test("a signal's content goes within minutes, unless it was also sent", async () => {
  const db = await setUp();
  await configure(db);
  await publish(db, "only live", { channels: ["live"] });
  await publish(db, "also mailed", { channels: ["live", "email"] });
  await publish(db, "tomorrow", { channels: ["live"], send_at: day(1) });
  await sweepOn(db, 0.01);
  expect(await db.column("select title from notify_private.items order by id")).toEqual(["also mailed", "tomorrow"]);
});

test("a message whose last two holders deleted it at once is swept", async () => {
  const db = await setUp();
  await db.query("select notify.publish_many('{alice,bob}', 'note'), notify.publish_many('{cy,di}', 'note')");
  const sessions = { alice: db.connect(), bob: db.connect() };
  for (const [name, session] of Object.entries(sessions)) {
    await session.query(`begin; select notify.delete('${name}', array_agg(id)) from notify.inbox`);
  }
  for (const session of Object.values(sessions)) await session.query("commit");
  await sweepOn(db, 1);
  expect(await db.column("select recipient from notify.inbox where data is not null order by 1")).toEqual(["cy", "di"]);
  expect(await count(db, "messages")).toBe(1);
});

test("with nothing due, a sweep writes nothing, however many rows it has to keep", async () => {
  const db = await setUp("30 days");
  await db.query("select notify.publish_many('{alice,bob}', 'note') from generate_series(1, 600)");
  await sweepOn(db, 1);
  await until(async () => (await count(db, "sweeps where rests_until is not null")) === 2);
  await db.setClock(day(1.02));
  await db.query("begin; select notify.run()");
  expect(await db.value("select pg_current_xact_id_if_assigned()")).toBeNull();
});
