import { expect, test } from "vitest";
import { startCluster, until } from "../harness/index.ts";
import { blocked, counts, feed, mark, publish, publishSeries, rowsOf, titles, titlesOf } from "./support.ts";

const cluster = await startCluster();

test("each mark changes its own columns once, and a repeat writes nothing", async () => {
  const db = await cluster.database();
  const id = await publish(db, "task", { status: "open" });
  const state = () =>
    db.row("select e.*, i.ctid::text from notify_private.entries e join notify_private.items i using (id)");
  for (const [name, columns] of [
    ["mark_delivered", ["delivered_at"]],
    ["mark_read", ["seen_at", "read_at"]],
    ["mark_unread", ["read_at"]],
    ["archive", ["archived_at"]],
    ["dismiss", ["status", "resolved_at"]],
    ["unarchive", ["archived_at"]],
    ["delete", ["data", "title"]],
  ] as const) {
    const before = await state();
    expect(await mark(db, name, [id, id])).toBe(1);
    const after = await state();
    const changed = Object.keys(after).filter((key) => JSON.stringify(after[key]) !== JSON.stringify(before[key]));
    expect(changed.filter((key) => key !== "updated_at").sort(), name).toEqual([...columns, "ctid", "version"].sort());
    expect(await mark(db, name, [id])).toBe(1);
    expect(await state()).toEqual(after);
  }
  expect(await mark(db, "mark_read", [id])).toBe(0);
});

test("only an open item can be resolved, and only once", async () => {
  const db = await cluster.database();
  const ids = [await publish(db, "notice"), await publish(db, "task", { status: "open" })];
  await mark(db, "mark_read", ids);
  expect(await counts(db)).toEqual({ unseen: 0, unread: 0, open: 1 });
  await mark(db, "resolve", ids);
  await mark(db, "dismiss", ids);
  expect(await db.column("select status from notify.inbox order by id")).toEqual(["notice", "resolved"]);
  expect((await counts(db)).open).toBe(0);
});

test("a snooze ends with a time in the past or an archive, and brings an item back from the archive", async () => {
  const db = await cluster.database();
  const ids = [await publish(db, "one")];
  await mark(db, "snooze", ids, { until: "infinity" });
  expect(await titles(db)).toEqual([]);
  await mark(db, "snooze", ids, { until: "2000-01-01" });
  expect(await titles(db)).toEqual(["one"]);
  await mark(db, "snooze", ids, { until: "2100-01-01" });
  await mark(db, "archive", ids);
  expect(await titles(db, { archived: true })).toEqual(["one"]);
  await mark(db, "snooze", ids, { until: "2100-01-01" });
  await db.setClock("2100-01-02");
  expect(await titles(db)).toEqual(["one"]);
});

test("deleting erases the content, shared content with its last holder, and a retry stays deleted", async () => {
  const db = await cluster.database();
  const announce = `select notify.publish_many('{alice,bob}', 'note', '{"title": "secret"}', key => 'k', revision => 1)`;
  await db.query(announce);
  const remove = (recipient: string) =>
    db.query("select notify.delete($1, array_agg(id)) from notify.inbox where recipient = $1", [recipient]);
  await remove("alice");
  expect(await db.column("select title from notify.inbox")).toEqual(["secret"]);
  await remove("bob");
  expect(await db.value("select count(*) from notify_private.messages")).toBe(0);
  expect(await db.value(announce)).toBe(0);
  expect(await db.value("select count(*) from notify.inbox")).toBe(0);
});

test("counts agree with the list after two tabs read one item and another is archived", async () => {
  const db = await cluster.database();
  const ids = await publishSeries(db, 3);
  const [first, second] = [db.connect(), db.connect()];
  await first.query("begin");
  await mark(first, "mark_read", ids.slice(0, 1));
  const racing = mark(second, "mark_read", ids.slice(0, 1));
  await blocked(db);
  await first.query("commit");
  expect(await racing).toBe(1);
  await mark(db, "archive", ids.slice(1, 2));
  expect((await counts(db)).unread).toBe(1);
  expect(await titles(db, { unread: true })).toEqual(["3"]);
  expect(await db.column("select version from notify.inbox order by id")).toEqual([2, 1]);
});

test("mark all reads beyond the page, and leaves alone whatever came after as_of", async () => {
  const db = await cluster.database();
  await db.setClock("2030-01-01T00:00Z");
  const slow = db.connect();
  await slow.query("begin");
  await publish(slow, "began earlier");
  await publishSeries(db, 120);
  await publish(db, "scheduled", { send_at: "2030-01-01T01:00Z" });
  await publish(db, "old", { key: "k", revision: 1 });
  const { as_of } = await feed(db);
  await slow.query("commit");
  await publish(db, "backdated", { created_at: "2020-01-01" });
  await publish(db, "realerted", { key: "k", revision: 2, realert: true });
  await db.setClock("2030-01-01T02:00Z");

  expect(await db.call("mark_all_seen", { recipient: "alice", as_of })).toBe(120);
  expect(await db.call("mark_all_read", { recipient: "alice", as_of })).toBe(120);
  expect(await counts(db)).toEqual({ unseen: 4, unread: 4, open: 0 });
  expect(await db.call("mark_all_read", { recipient: "alice" })).toBe(4);
  expect(await db.call("delete_read", { recipient: "alice", as_of })).toBe(120);
  expect((await titles(db)).sort()).toEqual(["backdated", "began earlier", "realerted", "scheduled"]);
});

test("as_of works within one transaction, as an application's tests use it", async () => {
  const db = await cluster.database();
  await db.query("begin");
  await publish(db, "before");
  const { as_of } = await feed(db);
  await db.query("savepoint s");
  await publish(db, "after");
  expect(await db.call("mark_all_read", { recipient: "alice", as_of })).toBe(1);
  expect(await titles(db, { unread: true })).toEqual(["after"]);
});

test("mark all spares an item that is realerted while it waits for the lock", async () => {
  const db = await cluster.database();
  await publish(db, "old", { key: "k", revision: 1 });
  const producer = db.connect();
  await producer.query("begin");
  await publish(producer, "new", { key: "k", revision: 2, realert: true });
  const marking = db.connect().call("mark_all_read", { recipient: "alice" });
  await blocked(db);
  await producer.query("commit");
  expect(await marking).toBe(0);
});

test("publishers in opposite orders wait for nobody while bulk marks are open", async () => {
  const db = await cluster.database();
  const ids = await publishSeries(db, 50);
  const [a, b, first, second] = [db.connect(), db.connect(), db.connect(), db.connect()];
  for (const session of [a, b]) await session.query("begin; set local lock_timeout = '1ms'");
  await first.query("begin");
  await mark(first, "mark_read", ids.slice(0, 30));
  const overlapping = mark(second, "mark_read", ids.slice(20).reverse());
  await blocked(db);
  for (const [session, recipient] of [
    [a, "alice"],
    [b, "bob"],
    [a, "bob"],
    [b, "alice"],
  ] as const) {
    await publish(session, "new", { recipient });
  }
  for (const session of [a, b, first]) await session.query("commit");
  expect(await overlapping).toBe(30);
  expect((await counts(db)).unread).toBe(2);
});

test("marks in any order, and revisions of the same items, never deadlock", async () => {
  const db = await cluster.database();
  const ids = await publishSeries(db, 60, "key => n::text, revision => 1, subject => 's'");
  const repeat = async (step: (session: ReturnType<typeof db.connect>, round: number) => Promise<unknown>) => {
    const session = db.connect();
    for (let round = 2; round < 30; round++) await step(session, round);
  };
  const revise = (revision: number) =>
    ids.map((_, n) => ({ recipient: "alice", kind: "note", key: n + 1, revision, subject: "s" }));
  await Promise.all([
    repeat((session) => mark(session, "mark_unread", ids)),
    repeat((session) => mark(session, "mark_read", [...ids].reverse())),
    repeat((session) => session.call("mark_all_read", { recipient: "alice" })),
    repeat((session, round) => session.query("select notify.apply($1)", [JSON.stringify(revise(round))])),
    repeat((session) => session.call("revise", { kind: "note", subject: "s", data: {} })),
  ]);
  expect(await db.column("select distinct revision from notify.inbox")).toEqual([29]);
});

test("take_undelivered gives each item once, oldest first, even to two callers at once", async () => {
  const db = await cluster.database();
  await mark(db, "mark_delivered", (await publishSeries(db, 4)).slice(0, 1));
  const first = db.connect();
  await first.query("begin");
  const taken = await rowsOf(first, "take_undelivered");
  const racing = rowsOf(db.connect(), "take_undelivered");
  await blocked(db);
  await first.query("commit");
  expect(titlesOf(taken)).toEqual(["2", "3", "4"]);
  expect(taken).toEqual(await db.rows("select * from notify.inbox where title > '1' order by id"));
  expect(await racing).toEqual([]);
});

test("every change wakes the recipient's listeners, the end of a snooze included", async () => {
  const db = await cluster.database();
  const [key, listener] = [await db.call("wake_key", { recipient: "alice" }), db.connect()];
  await listener.query("listen easy_ping");
  const wakes = async (change: () => Promise<unknown>) => {
    listener.notifications.length = 0;
    await change();
    await until(() => listener.notifications.some(({ payload }) => payload === "*" || payload?.includes(key)));
  };
  let ids: string[] = [];
  await wakes(async () => (ids = await publishSeries(db, 1, "status => 'open'")));
  await wakes(() => rowsOf(db, "take_undelivered"));
  await wakes(() => db.call("mark_all_seen", { recipient: "alice" }));
  for (const name of ["mark_read", "mark_unread", "archive", "unarchive", "resolve"])
    await wakes(() => mark(db, name, ids));
  await wakes(() => db.query("select notify.snooze('alice', $1, now() + '1.5 s')", [ids]));
  await wakes(() => Promise.resolve());
  expect(await titles(db)).toEqual(["1"]);
  await wakes(() => mark(db, "delete", ids));
});
