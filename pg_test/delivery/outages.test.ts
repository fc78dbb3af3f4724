import { expect, test } from "vitest";
import { startCluster, startSink } from "../harness/index.ts";
import { recipients, startApp } from "./app.ts";

const cluster = await startCluster();

test.each([503, 401, "reset"] as const)("a provider that answers %s for six hours loses no mail", async (reply) => {
  const app = await startApp(cluster, { concurrency: 10 });
  app.sink.reply = () => reply;
  await app.fanOut(100);
  await app.settle();
  for (let turn = 0; turn < 12; turn++) {
    await app.publish(`late${turn}`);
    await app.pass("30 minutes");
  }
  await app.count(112, "status = 'pending'");
  expect(app.sink.requests.length).toBeLessThan(60);

  const failed = app.sink.requests.length;
  app.sink.reply = () => 200;
  await app.pass("40 minutes");
  await app.count(112);
  expect(app.reached.length - failed).toBe(112);
  expect(await app.problems()).toEqual([]);
});

test("a failing provider is probed with one message, after 30 s and then less often", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => 401;
  await app.publish();
  await app.settle();
  await app.fanOut(30);
  for (const [probes, seconds] of [30, 60, 120, 240, 300, 300].entries()) {
    await app.pass(`${seconds - 10} seconds`);
    expect(app.reached.length).toBe(probes + 1);
    await app.pass("11 seconds");
    expect(app.reached.length).toBe(probes + 2);
  }
  expect(
    cluster
      .log()
      .split("\n")
      .filter((line) => line.includes(`(database "${app.db.name}")`) && line.includes("is failing")),
  ).toHaveLength(1);
});

test("mail is held for three days from when it was due, and can be retried after that", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => 401;
  const [first, second] = [await app.publish(), await app.publish("bob")];
  const later = await app.publish("carol", { send_at: new Date(Date.now() + 86_400_000) });
  await app.settle();
  await app.pass("25 hours");
  await app.pass("46 hours");
  await app.count(3, "status = 'pending'");

  await app.pass("2 hours");
  for (const id of [first, second]) {
    expect(await app.delivery(id)).toMatchObject({
      status: "failed",
      reason: "exhausted",
      last_error: expect.stringMatching(/401/),
    });
  }
  expect(await app.delivery(later, "true")).toMatchObject({ status: "pending" });

  app.sink.reply = () => 200;
  await app.db.query(
    "select notify.resume('main'), notify.retry(array(select id from notify.deliveries where status = 'failed'))",
  );
  await app.count(3);
});

test("what expires during an outage is not sent after it", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => 401;
  const id = await app.publish("alice", { expires_at: new Date(Date.now() + 600_000) });
  await app.settle();
  app.sink.reply = () => 200;
  await app.pass("1 hour");
  expect(await app.delivery(id)).toMatchObject({ status: "skipped", reason: "expired" });
  expect(app.reached).toHaveLength(1);
});

test("an outage outlasts the worker, and correcting the provider ends it at once", async () => {
  const [app, corrected] = [await startApp(cluster, { url: { env: "EASY_PING_MISSPELT" } }), await startSink()];
  await app.publish();
  await app.settle();
  await app.db.killWorker();
  await app.publish("bob");
  await app.settle();
  expect(await app.db.column("select attempts from notify.deliveries where kind = 'note' order by recipient")).toEqual([
    1, 0,
  ]);
  expect(await app.problems()).toMatchObject([
    { name: "providers", detail: expect.stringContaining("EASY_PING_MISSPELT") },
  ]);

  await app.setProvider({ url: corrected.url });
  await app.count(2);
  expect(recipients(corrected).sort()).toEqual(["alice", "bob"]);
});
