import { expect, test } from "vitest";
import { Twilio } from "../fakes/index.ts";
import { startCluster, startSmtp } from "../harness/index.ts";
import { startApp } from "./app.ts";

const cluster = await startCluster();

test("a message that fails while others go is retried after 30 s, 2, 8 and 32 minutes, then given up", async () => {
  const app = await startApp(cluster);
  app.sink.reply = (request) => (request.json.data.recipient === "alice" ? 500 : 200);
  const id = await app.publish();
  for (const [index, seconds] of [30, 120, 480, 1920].entries()) {
    const { wait } = await app.delivery(id, `status = 'pending' and attempts = ${index + 1}`);
    expect(Math.abs(wait - seconds)).toBeLessThanOrEqual(seconds / 6);
    await app.delivery(await app.publish("bob"));
    await app.pass(`${wait - 10} seconds`);
    expect(await app.delivery(id, "true")).toMatchObject({ attempts: index + 1 });
    await app.pass("11 seconds");
  }
  expect(await app.delivery(id)).toMatchObject({
    status: "failed",
    reason: "exhausted",
    attempts: 5,
    last_error: expect.stringMatching(/500/),
  });
  expect(await app.problems()).toEqual([]);
});

test("attempts don't run out while nothing else gets through", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => 503;
  const id = await app.publish();
  await app.settle();
  for (let hour = 0; hour < 8; hour++) await app.pass("1 hour");
  expect(await app.delivery(id, "true")).toMatchObject({ status: "pending", attempts: 9 });

  app.sink.reply = () => 200;
  await app.pass("1 hour");
  expect(await app.delivery(id)).toMatchObject({ status: "sent" });
});

const alice = { recipient: "alice" };

test.each([
  ["set_preference", { ...alice, channel: "webhook", enabled: false }, ["opted_out"]],
  ["withdraw", { ...alice, kind: "note", key: "k" }, ["withdrawn"]],
  ["cancel", undefined, ["withdrawn"]],
  // Erasure takes the log too.
  ["forget_recipient", alice, []],
])("%s between two attempts stops the second", async (name, args, reasons) => {
  const app = await startApp(cluster);
  app.sink.reply = () => 500;
  const { id } = await app.delivery(await app.publish("alice", { key: "k" }), "status = 'pending' and attempts = 1");
  await app.db.call(name, args ?? { ids: [id] });
  await app.pass("1 hour");
  expect(await app.db.column("select reason from notify.deliveries where kind = 'note'")).toEqual(reasons);
  expect(app.reached).toEqual(["alice"]);
});

test("Retry-After holds the whole provider for that long, and uses no attempt", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => ({ status: 429, headers: { "retry-after": "30" } });
  const id = await app.publish();
  await app.settle();
  app.sink.reply = () => 200;
  await app.publish("bob");
  await app.pass("20 seconds");
  expect(app.reached).toEqual(["alice"]);

  await app.pass("11 seconds");
  await app.count(2);
  expect(await app.delivery(id)).toMatchObject({ attempts: 1 });
});

test("a short Retry-After ends by the real clock, with nothing else to wake the worker", async () => {
  const app = await startApp(cluster);
  const times: number[] = [];
  app.sink.reply = () => (times.push(Date.now()) > 1 ? 200 : { status: 429, headers: { "retry-after": "1" } });
  await app.delivery(await app.publish());
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
  expect(times[1] - times[0]).toBeLessThan(4000);
});

test("a channel that fails is retried alone, and the others don't wait for it", async () => {
  const [app, smtp, twilio] = [await startApp(cluster), await startSmtp(), await new Twilio().start()];
  smtp.onMessage = () => (smtp.messages.length > 2 ? "accept" : "451 try later");
  await app.db.sendMailTo(smtp);
  await app.db.call("set_provider", { name: "text", type: "twilio", config: twilio.config });
  await app.db.query(`select notify.set_recipient('alice', email => 'alice@example.com', phone => '+14155550100');
                      select notify.define_kind('note', channels => '{inbox,email,sms,webhook}', title => 'Note')`);
  await app.publish();
  await app.count(2);
  await app.settle();
  await app.pass("1 minute");
  await app.pass("3 minutes");

  expect(
    await app.db.rows("select channel, status, attempts from notify.deliveries where kind = 'note' order by 1"),
  ).toEqual([
    { channel: "email", status: "sent", attempts: 3 },
    { channel: "sms", status: "sent", attempts: 1 },
    { channel: "webhook", status: "sent", attempts: 1 },
  ]);
  expect([twilio.accepted.length, app.reached.length, await app.db.value("select count(*) from notify.inbox")]).toEqual(
    [1, 1, 1],
  );
});

test("a digest is not sent again in part while someone has locked one of its deliveries", async () => {
  const app = await startApp(cluster);
  await app.db.call("set_preference", { recipient: "alice", channel: "webhook", digest: "hourly" });
  const ids = [await app.publish(), await app.publish()];
  await app.settle();
  app.sink.reply = () => 500;
  await app.pass("1 hour");
  await app.count(2, "status = 'pending' and attempts = 1");
  app.sink.reply = () => 200;
  const holder = app.db.connect();
  await holder.query(
    `begin; select notify.cancel(array[id]) from notify.deliveries where notification_id = '${ids[0]}'`,
  );
  await app.pass("1 minute");
  await holder.query("rollback");
  await app.count(2);
  const [first, ...again] = app.sink.requests.map(({ json, headers }) => [json, headers["webhook-id"]]);
  expect(again).toEqual([first]);
});
