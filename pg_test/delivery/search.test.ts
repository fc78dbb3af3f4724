import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";

const db = await (await startCluster()).database();

// Half are logged and half wait, and one in each half differs from all the others.
await db.query(`
  select notify.set_provider('own', 'external', '{"channel": "pager"}');
  select notify.define_kind('note', channels => '{pager,ended}', title => 'Note');
  select notify.set_provider('kept', 'capture', '{"channel": "ended"}');
  select notify.publish('alice', 'note', subject => 'invoice:7', rule => 'overdue');
  select notify.publish_many(array(select 'u' || generate_series(1, 5000)), 'note', subject => 'news', rule => 'weekly');
  select notify.run()`);
await db.query(`select notify.complete(id, lease, provider_message_id => 'm-7') from notify.claim('pager', 1);
                select notify.cancel(array(select id from notify.deliveries where recipient = 'u9'));
                analyze`);
const notification = await db.value("select distinct notification_id from notify.deliveries where recipient = 'alice'");
const delivery = await db.value("select id from notify.deliveries where provider_message_id = 'm-7'");

test.each([
  ["recipient", "alice", 2],
  ["subject", "invoice:7", 2],
  ["rule", "overdue", 2],
  ["status", "cancelled", 1],
  ["provider_message_id", "m-7", 1],
  ["notification_id", notification, 2],
  ["id", delivery, 1],
])("a search of the log by %s reads a few pages", async (column, value, rows) => {
  const sql = `explain (analyze, buffers, format json) select * from notify.deliveries where ${column} = $1`;
  const [{ Plan: plan }] = await db.value(sql, [value]);
  expect(plan["Actual Rows"]).toBe(rows);
  expect(plan["Shared Hit Blocks"] + plan["Shared Read Blocks"]).toBeLessThan(40);
});
