import { expect, test } from "vitest";
import { startApp } from "../delivery/app.ts";
import { megabytes, startCluster } from "../harness/index.ts";
import { contentsOf } from "../lifecycle/support.ts";

const cluster = await startCluster();

test("what a savepoint or transaction rolls back leaves nothing anywhere", async () => {
  const app = await startApp(cluster);
  await app.db.query("begin; select notify.publish_many('{gone1,gone2}', 'note', send_at => now() + '1 h'); rollback");
  await app.db.query(`begin; savepoint s; select notify.publish('gone3', 'note'); rollback to s;
                      select notify.publish('kept', 'note'); commit`);
  await app.count(1);
  expect(app.reached).toEqual(["kept"]);
  const contents = await contentsOf(app.db);
  expect(contents).toMatchObject({ messages: [], outbox: [], alarms: [], waiting: [], parcels: [] });
  expect(JSON.stringify(contents)).not.toContain("gone");
  expect(await app.db.column("select recipient from notify.inbox")).toEqual(["kept"]);
});

test("publishing holds no lock that another identity needs", async () => {
  const { db } = await startApp(cluster);
  const [first, second] = [db.connect(), db.connect()];
  for (const session of [first, second]) await session.query("begin; set local lock_timeout = '50ms'");
  await first.query("select notify.publish('1', 'note', key => 'a'), notify.publish('1', 'undefined')");
  await second.query("select notify.publish('2', 'note', key => 'b'), notify.publish('2', 'undefined')");
  await first.query("select notify.publish('2', 'note', key => 'a')");
  await second.query("select notify.publish('1', 'note', key => 'b'); commit");
  await first.query("commit");
  expect(await db.value("select count(*) from notify.inbox")).toBe(6);
});

test.each([
  [
    "keyed calls in one statement",
    90_000,
    20,
    "select count(notify.publish('u' || n, 'note', '{\"n\": 1}', key => random()::text)) from generate_series(1, COUNT) n",
  ],
  [
    "calls in a loop",
    20_000,
    4,
    "do $$ begin for n in 1..COUNT loop perform notify.publish('u' || n, 'note', jsonb_build_object('text', repeat('x', 500))); end loop; end $$",
  ],
])("a caller's memory stays flat over %s, %i of them", { timeout: 180_000 }, async (_, count, allowed, sql) => {
  const { db } = await startApp(cluster);
  const pid = await db.value("select pg_backend_pid()");
  await db.query(`begin; ${sql.replace("COUNT", "10000")}`);
  const warm = megabytes(pid);
  await db.query(sql.replace("COUNT", `${count}`));
  expect(megabytes(pid) - warm).toBeLessThan(allowed);
  await db.query("rollback");
});

test("a pooled connection keeps not even a few bytes of each publish", { timeout: 180_000 }, async () => {
  const { db } = await startApp(await startCluster({ "easy_ping.sending": "off" }));
  const pid = await db.value("select pg_backend_pid()");
  const sizes = [];
  for (let round = 0; round < 5; round++) {
    await db.query("select count(notify.publish('u' || n, 'note')) from generate_series(1, 10000) n");
    sizes.push(megabytes(pid));
  }
  expect(sizes[4] - sizes[1]).toBeLessThan(0.3);
});
