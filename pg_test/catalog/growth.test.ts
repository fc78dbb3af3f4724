import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { furnished, subscription } from "./support.ts";

const cluster = await startCluster({ autovacuum: false });
const still = await startCluster({ shared_preload_libraries: "" });

test("plans made while the tables were empty still read only one person's rows once they have grown", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.set_provider('push', 'web_push', '{"subject": "ops@acme.test"}'), notify.pause('push');
                  select notify.define_kind('both', '{email,push}'); analyze`);
  const blocks = `select sum(pg_stat_get_xact_blocks_fetched(oid))::int from pg_class
                  where relnamespace = 'notify_private'::regnamespace and relname ~ '^(recipients|preferences|devices|followers|suppressions)'`;
  const blocksRead = async () => {
    await db.query("begin");
    const before = await db.value(blocks);
    await db.call("add_device", {
      recipient: "alice",
      type: "web_push",
      subscription: subscription(1),
      tenant: "acme",
    });
    await db.query(`select notify.follow('alice', 'mine', 'acme'), notify.preferences('alice', 'acme');
                    select notify.publish_topic('mine', 'both', tenant => 'acme'), notify.publish_topic('*', 'both', tenant => 'tiny');
                    select notify.run()`);
    const after = await db.value(blocks);
    await db.query("rollback");
    return after - before;
  };
  await blocksRead();
  await db.connect().query(`
    create temp table crowd as select n::text as id, repeat('x', 400) || n as long from generate_series(1, 20000) n;
    insert into notify_private.recipients (recipient, tenant) select long, 'acme' from crowd;
    insert into notify_private.followers select 'acme', 'theirs', long from crowd;
    insert into notify_private.preferences select long, 'acme', '', '', '' from crowd;
    insert into notify_private.suppressions select 'email', long, null, 'manual', now() from crowd;
    insert into notify_private.devices select gen_random_uuid(), now(), now(), now(), 1, true, long, 'acme', 'fcm', long, '{}' from crowd`);
  const read = await blocksRead();
  expect(read).toBeGreaterThan(0);
  expect(read).toBeLessThan(300);
});

test("publishing reads preferences only while someone has the inbox switched off", async () => {
  const db = await furnished(still);
  const scans = `select idx_scan from pg_stat_xact_all_tables where relid = 'notify_private.preferences'::regclass`;
  const looksUp = async () => {
    await db.query("select notify.run(); select notify.publish('cy', 'reply')");
    const [before, , after] = [await db.query(`${scans}; select notify.publish('cy', 'reply'); ${scans}`)].flat();
    return after!.rows[0]!.idx_scan > before!.rows[0]!.idx_scan;
  };
  const mute = (recipient: string) =>
    `select notify.set_preference('${recipient}', channel => 'inbox', enabled => false)`;
  await db.query(mute("alice"));
  expect(await looksUp()).toBe(true);

  const other = db.connect();
  await other.query(`begin; ${mute("bob")}`);
  await db.call("remove_preference", { recipient: "alice", channel: "inbox" });
  await db.call("run");
  await other.query("commit");
  await db.call("publish", { recipient: "bob", kind: "reply" });
  expect(await db.rows("select from notify.inbox where recipient = 'bob'")).toEqual([]);

  await db.call("forget_recipient", { recipient: "bob" });
  expect(await looksUp()).toBe(false);
});
