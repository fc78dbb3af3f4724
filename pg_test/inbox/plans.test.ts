// Work is measured in buffers touched, which doesn't depend on how busy the machine is.

import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { feed } from "./support.ts";

const db = await (await startCluster()).database();
await db.call("define_kind", { kind: "like", collapse: true });

// A session that first ran on empty tables must not keep plans that only suit those.
await db.query(`select notify.publish('a', 'like', subject => 's');
                select notify.feed('a'), notify.feed('a', unread => true), notify.counts('a'), notify.counts('a', 5),
                       notify.mark_read('a', '{}'), notify.catch_up('a', notify.catch_up('a') ->> 'cursor')`);
await db.query(`
  alter table notify_private.items set (autovacuum_enabled = false);
  select notify.publish(case n % 3 when 0 then 'unread' when 1 then 'read' else 'u' || n % 300 end, 'note', key => n::text)
  from generate_series(1, 30000) n;
  select notify.publish_many(array(select 'u' || n from generate_series(1, 300) n), 'note') from generate_series(1, 20);
  select notify.publish('read', 'note', channels => '{}') from generate_series(1, 2000);
  select notify.mark_all_read('read');
  select notify.publish('read', 'like', subject => 's' || n % 2) from generate_series(1, 4) n;
  select notify.mark_unread('read', array(select id from notify.inbox where recipient = 'read' order by id limit 20))`);

async function explain(sql: string) {
  await db.query(sql);
  const [{ Plan }] = await db.value(`explain (analyze, buffers, format json) ${sql}`);
  return { buffers: Plan["Shared Hit Blocks"] + Plan["Shared Read Blocks"], text: JSON.stringify(Plan) };
}

const buffers = async (sql: string) => (await explain(sql)).buffers;

async function expectBoundedWork() {
  const small = await buffers("select notify.feed('u2')");
  let cursor = null;
  for (let page = 0; page < 10; page++) {
    cursor = (await feed(db, { recipient: "unread", page_size: 998, cursor })).next_cursor;
  }
  const id = await db.value("select id from notify.inbox where recipient = 'unread' limit 1");
  for (const call of [
    "feed('unread')",
    `feed('unread', cursor => '${cursor}')`,
    "feed('unread', unread => true)",
    `feed('unread', unread => true, cursor => '${cursor}')`,
    "feed('unread', status => 'open')",
    "feed('read')",
    "feed('read', unread => true)",
    "counts('read')",
    "counts('unread', 50)",
    "counts('unread', audience => 'operator')",
    "catch_up('read', notify.catch_up('read') ->> 'cursor')",
    `mark_seen('unread', '{${id}}')`,
  ]) {
    // Until a vacuum, the 10,000 that were read still have entries in the index of unread items.
    expect(await buffers(`select notify.${call}`), call).toBeLessThan(2 * small + (call.includes("'read'") ? 1000 : 0));
  }
}

test("pages, counts and marks cost no more in a large inbox, before the table has statistics", expectBoundedWork);

test("and after", async () => {
  await db.query("vacuum analyze");
  await expectBoundedWork();
});

test("an exact count reads only its index", async () => {
  await db.query("vacuum analyze");
  expect(await buffers("select notify.counts('unread')")).toBeLessThan(10_000 / 50);
});

test.each([
  "notify.inbox where recipient = 'u2'",
  "notify.inbox where recipient = 'unread'",
  "notify.inbox where recipient = 'unread' and tenant = ''",
  "notify.inbox where recipient = 'unread' and created_at < (select min(created_at) + '0.1 s' from notify.inbox where recipient = 'u2')",
  "notify.my_inbox",
])("the plain query on %s follows the index, with no sort", async (source) => {
  await db.query("analyze; set easy_ping.recipient = 'unread'");
  const plan = await explain(`select title, body, url, read_at from ${source} order by created_at desc limit 20`);
  expect(plan.text).toContain("items_feed");
  expect(plan.text).not.toContain("Sort");
  expect(plan.buffers).toBeLessThan(300);
});
