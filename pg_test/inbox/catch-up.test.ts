import { expect, test } from "vitest";
import { seeded, startCluster } from "../harness/index.ts";
import { follow, mark, publish, publishSeries } from "./support.ts";

const cluster = await startCluster();
const NOTHING = { reset: false, items: [], signals: [] };

test("a transaction that began earlier and committed later is caught, once", async () => {
  const db = await cluster.database();
  await publish(db, "before the start");
  const next = await follow(db);
  const slow = db.connect();
  await slow.query("begin; savepoint s");
  await publish(slow, "slow");
  await publish(db, "quick");
  expect(await next()).toMatchObject({ items: ["quick"], counts: { unseen: 2, unread: 2, open: 0 } });
  await slow.query("prepare transaction 'p'");
  expect(await next()).toMatchObject(NOTHING);
  await slow.query("commit prepared 'p'");
  expect(await next()).toMatchObject({ items: ["slow"] });
  expect(await next()).toMatchObject(NOTHING);
});

test("under any interleaving, exactly the committed items arrive, each once", async () => {
  const db = await cluster.database();
  const random = seeded(2);
  const next = await follow(db);
  const writers = Array.from({ length: 5 }, () => ({ session: db.connect(), open: [] as string[] }));
  const [committed, arrived] = [[] as string[], [] as string[]];
  for (let step = 0; step < 500; step++) {
    const { session, open } = random.pick(writers);
    const action = random.pick(["publish", "publish", "catch up", "end"]);
    if (action === "publish") {
      if (open.length === 0) await session.query("begin");
      await publish(session, `${step}`);
      open.push(`${step}`);
    } else if (action === "catch up") {
      arrived.push(...(await next()).items);
      expect([...arrived].sort()).toEqual([...committed].sort());
    } else if (open.length > 0) {
      const commits = random.chance(0.8);
      await session.query(commits ? "commit" : "rollback");
      committed.push(...open.splice(0).filter(() => commits));
    }
  }
  expect(arrived.length).toBeGreaterThan(100);
});

test("an item is new when its time comes, a snooze ends or it is realerted, and not when it is merely changed", async () => {
  const db = await cluster.database();
  await db.setClock("2030-01-01T00:00Z");
  const id = await publish(db, "first", { key: "k", revision: 1 });
  const next = await follow(db);
  await publish(db, "scheduled", { send_at: "2030-01-02T00:00Z" });
  await publish(db, "revised", { key: "k", revision: 2 });
  await mark(db, "mark_read", [await publish(db, "read already")]);
  await mark(db, "snooze", [id], { until: "2030-01-03T00:00Z" });
  expect(await next()).toMatchObject(NOTHING);
  await db.setClock("2030-01-04T00:00Z");
  expect((await next()).items).toEqual(["revised", "scheduled"]);
  await publish(db, "realerted", { key: "k", revision: 3, realert: true });
  await publish(db, "next year", { key: "y", revision: 1, send_at: "2031-01-01" });
  expect((await next()).items).toEqual(["realerted"]);
  await publish(db, "brought forward", { key: "y", revision: 2 });
  expect((await next()).items).toEqual(["brought forward"]);
});

test("a signal is given for a minute, and is in no inbox unless it asks to be", async () => {
  const db = await cluster.database();
  await db.setClock("2030-01-01T00:00Z");
  const [prompt, late] = [await follow(db), await follow(db)];
  await publish(db, "typing", { channels: ["live"], created_at: "2020-01-01" });
  await publish(db, "both", { channels: ["inbox", "live"] });
  expect(await prompt()).toMatchObject({ items: ["both"], signals: ["typing", "both"], counts: { unread: 1 } });
  expect(await prompt()).toMatchObject(NOTHING);
  await db.setClock("2030-01-01T00:02Z");
  expect(await late()).toMatchObject({ items: ["both"], signals: [] });
});

test("too many items, or too many bytes, ask for a refetch", async () => {
  const db = await cluster.database();
  const next = await follow(db);
  await publishSeries(db, 500);
  expect(await next()).toMatchObject({ reset: false, items: { length: 500 } });
  await publishSeries(db, 501);
  expect(await next()).toMatchObject({ reset: true, items: [], counts: { unread: 1001 } });
  for (let i = 0; i < 20; i++) await publish(db, "", { data: { text: "x".repeat(60_000) } });
  expect(await next()).toMatchObject({ reset: true, items: [] });
  expect(await next()).toMatchObject(NOTHING);
});

test("a cursor is short and URL-safe, and one from elsewhere asks for a refetch", async () => {
  const [db, other] = [await cluster.database(), await cluster.database()];
  const { cursor } = await other.call("catch_up", { recipient: "alice" });
  expect(cursor).toMatch(/^[\w-]{10,40}$/);
  expect((await db.call("catch_up", { recipient: "alice", cursor })).reset).toBe(true);
  await db.refuses("select notify.mark_all_read('alice', $1)", "22023", /before a restore/, [cursor]);
  await db.refuses("select notify.catch_up('alice', 'what?')", "22023", /cursor is not valid/);
});
