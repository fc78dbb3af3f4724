import { expect, test } from "vitest";
import { startCluster, startSmtp, until } from "../harness/index.ts";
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

test("a standby sends nothing until it is promoted, and then sends once, with no restart", async () => {
  const [cluster, smtp] = [await startCluster(), await startSmtp()];
  const db = await cluster.database();
  await db.call("set_provider", { name: "mail", type: "smtp", config: { url: smtp.url, from: "hi@acme.test" } });
  await db.call("define_kind", { kind: "note", channels: ["inbox", "email"], title: "{{ title }}" });
  await db.call("set_route", { kind: "note", channel: "email", delay: "1 hour" });
  await publish(db, "later", { address: { email: "alice@example.com" } });
  await until(() => db.value("select status = 'pending' from notify.deliveries"));
  const standby = await cluster.standby();
  const replica = standby.open(db.name);
  const next = await follow(replica);
  expect(await titles(replica)).toEqual(["later"]);

  await cluster.stop();
  expect(standby.log()).not.toMatch(/ERROR/);
  expect(smtp.messages).toEqual([]);
  await standby.promote();
  expect((await next()).reset).toBe(true);
  await replica.query("select notify.set_clock(now() + '2 hours')");
  await until(() => replica.value("select status = 'sent' from notify.deliveries"));
  expect(smtp.messages.map(({ subject }) => subject)).toEqual(["later"]);
});
