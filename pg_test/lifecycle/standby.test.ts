import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { counts, feed, follow, publish, titles } from "../inbox/support.ts";

test("a standby answers every read, even past a transaction that is still open", async () => {
  const cluster = await startCluster();
  const db = await cluster.database();
  const gateway = await db.role("gateway");
  const standby = await cluster.standby();
  const replica = standby.open(db.name);
  const next = await follow(replica.connect(gateway.user));

  const slow = db.connect();
  await slow.query("begin");
  // More subtransactions than a snapshot lists.
  for (let i = 0; i < 70; i++) await slow.query("savepoint s; select notify.publish('bob', 'note')");
  await publish(slow, "slow");
  await publish(db, "quick");
  await standby.catchUp(cluster);
  expect((await next()).items).toEqual(["quick"]);
  const { as_of } = await feed(replica);
  await slow.query("commit");
  await standby.catchUp(cluster);
  expect((await next()).items).toEqual(["slow"]);
  expect(await next(db)).toMatchObject({ reset: false, items: [] });

  expect(await db.call("mark_all_read", { recipient: "alice", as_of })).toBe(1);
  await standby.catchUp(cluster);
  expect(await titles(replica, { unread: true })).toEqual(["slow"]);
  expect(await counts(replica)).toEqual({ unseen: 1, unread: 1, open: 0 });
  expect(
    await replica.column("select title from notify.inbox where recipient = 'alice' order by created_at desc"),
  ).toEqual(["quick", "slow"]);
  for (const name of ["inbox_version", "wake_key", "export_recipient"]) {
    expect(await replica.call(name, { recipient: "alice" })).toEqual(await db.call(name, { recipient: "alice" }));
  }
  expect(standby.log()).not.toMatch(/ERROR/);
});
