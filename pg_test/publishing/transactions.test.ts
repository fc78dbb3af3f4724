import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startCluster, startSink, until } from "../harness/index.ts";

const cluster = await startCluster({ max_prepared_transactions: 2 });

async function withWebhook() {
  const [db, sink] = [await cluster.database(), await startSink()];
  await db.call("set_provider", { name: "hook", type: "webhook", config: { url: sink.url } });
  await db.query("select notify.define_kind('k', channels => '{inbox,webhook}'); listen easy_ping");
  return {
    db,
    recipients: async (n) => (await sink.received(n)).map((request) => JSON.parse(request.body).data.recipient),
  };
}

test("what a savepoint or transaction rolls back leaves nothing anywhere", async () => {
  const { db, recipients } = await withWebhook();
  await db.query("begin; select notify.publish_many('{gone1,gone2}', 'k', send_at => now() + '1 h'); rollback");
  await db.query(
    "begin; savepoint s; select notify.publish('gone3', 'k'); rollback to s; select notify.publish('kept', 'k'); commit",
  );
  expect(await recipients(1)).toEqual(["kept"]);
  await until(() => db.value("select bool_and(status = 'sent') from notify.deliveries"));
  const rows =
    "select (xpath('//n/text()', query_to_xml(format('select count(*) n from %s', oid::regclass), false, false, '')))[1]::text::int";
  const used =
    await db.column(`select relname from pg_class where relnamespace = 'notify_private'::regnamespace and relkind = 'r'
                                and relname in ('items', 'messages', 'outbox', 'alarms', 'waiting', 'parcels', 'log') and (${rows}) > 0 order by 1`);
  expect(used).toEqual(["items", "log"]);
  expect(
    await db.column("select recipient from notify.inbox union all select recipient from notify.deliveries"),
  ).toEqual(["kept", "kept"]);
});

test("a prepared transaction is sent and announced once it commits", async () => {
  const { db, recipients } = await withWebhook();
  const key = await db.value("select notify.wake_key('alice')");
  await (await db.connect()).query("begin; select notify.publish('alice', 'k'); prepare transaction 'p'");
  await until(() => db.notifications.length > 0);
  db.notifications.length = 0;
  await db.query("commit prepared 'p'");
  expect(await recipients(1)).toEqual(["alice"]);
  await until(() => db.notifications.some(({ payload }) => payload === key || payload === "*"));
});

test("a transaction that began earlier and commits later is sent at once", async () => {
  const { db, recipients } = await withWebhook();
  const slow = await db.connect();
  await slow.query("begin; select notify.publish('early', 'k')");
  await db.query("select notify.publish('late', 'k')");
  await recipients(1);
  await slow.query("commit");
  expect(await recipients(2)).toEqual(["late", "early"]);
});

test("publishing holds no lock that another identity needs", async () => {
  const { db } = await withWebhook();
  const [first, second] = [await db.connect(), await db.connect()];
  for (const session of [first, second]) await session.query("begin; set local lock_timeout = '50ms'");
  await first.query("select notify.publish('1', 'k', key => 'a'), notify.publish('1', 'undefined')");
  await second.query("select notify.publish('2', 'k', key => 'b'), notify.publish('2', 'undefined')");
  await first.query("select notify.publish('2', 'k', key => 'a')");
  await second.query("select notify.publish('1', 'k', key => 'b'); commit");
  await first.query("commit");
  expect(await db.value("select count(*) from notify.inbox")).toBe(6);
});

test("a caller's memory stays flat over many calls in one transaction", async () => {
  const { db } = await withWebhook();
  const pid = await db.value("select pg_backend_pid()");
  const privateKb = () => Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  const publish = (n) =>
    db.query(
      `select count(notify.publish('u' || g, 'k', '{"n": 1}', key => random()::text)) from generate_series(1, ${n}) g`,
    );
  await db.query("begin");
  await publish(10_000);
  const before = privateKb();
  await publish(90_000);
  expect(privateKb() - before).toBeLessThan(20_000);
  await db.query("rollback");
}, 180_000);
