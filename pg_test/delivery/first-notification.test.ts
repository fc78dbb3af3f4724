import { expect, test } from "vitest";
import { startCluster, startSink, startSmtp, until } from "../harness/index.ts";

const cluster = await startCluster();

test("a publish commits with its transaction, shows in the inbox and is emailed", async () => {
  const [db, smtp] = [await cluster.database(), await startSmtp()];
  await db.call("set_provider", { name: "mail", type: "smtp", config: { url: smtp.url, from: "Acme <hi@acme.test>" } });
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
  const [db, sink] = [await cluster.database(), await startSink()];
  await db.call("set_provider", { name: "hook", type: "webhook", config: { url: sink.url } });
  await db.query("select notify.define_kind('news', channels => '{inbox,webhook}', title => 'News')");
  expect(
    await db.value("select notify.publish_many(array(select 'u' || generate_series(1, 6000)), 'news', key => 'k')"),
  ).toBe(6000);

  await until(() => db.value("select count(*) = 6000 from notify.deliveries where status = 'sent'"), {
    timeout: 60_000,
  });
  expect(new Set(sink.requests.map((request) => JSON.parse(request.body).data.recipient)).size).toBe(6000);
  expect(sink.requests.length).toBe(6000);
  expect(
    await db.value(`select (select count(*) from notify_private.outbox) + (select count(*) from notify_private.waiting)
                              + (select count(*) from notify_private.parcels)`),
  ).toBe(0);
});
