import { expect, test } from "vitest";
import { startCluster, startSmtp, until } from "../harness/index.ts";
import { contentsOf } from "../lifecycle/support.ts";
import { startApp } from "./app.ts";

const cluster = await startCluster();

test("a publish commits with its transaction, shows in the inbox and is emailed", async () => {
  const [db, smtp] = [await cluster.database(), await startSmtp()];
  await db.sendMailTo(smtp);
  await db.query(`select notify.set_recipient('alice', email => 'alice@example.com');
                  select notify.define_kind('reply', channels => '{inbox,email}', title => '{{ author }} replied')`);

  await db.query(`begin; select notify.publish('alice', 'reply', '{"author": "Eve"}'); rollback`);
  await db.query(`begin; select notify.publish('alice', 'reply', '{"author": "Dana"}', key => '7'); commit`);

  expect(await db.column("select title from notify.inbox where recipient = 'alice'")).toEqual(["Dana replied"]);
  expect((await smtp.received(1))[0].subject).toBe("Dana replied");
  await until(() => db.value("select status = 'sent' from notify.deliveries"));
  expect(await db.rows("select channel, provider, attempts from notify.deliveries")).toEqual([
    { channel: "email", provider: "mail", attempts: 1 },
  ]);
  expect(await db.rows("select * from notify.health() where not ok")).toEqual([]);
});

test("a fan-out reaches each recipient once, and leaves nothing queued", async () => {
  const app = await startApp(cluster);
  expect(await app.fanOut(6000, { key: "k" })).toBe(6000);
  await app.count(6000, "status = 'sent'", 60_000);
  expect([app.reached.length, new Set(app.reached).size]).toEqual([6000, 6000]);
  expect(await contentsOf(app.db)).toMatchObject({ outbox: [], waiting: [], parcels: [] });
});
