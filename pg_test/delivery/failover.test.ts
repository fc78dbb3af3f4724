import { expect, test } from "vitest";
import { startCluster, startSink } from "../harness/index.ts";
import { type App, recipients, startApp } from "./app.ts";

const cluster = await startCluster();

async function addProvider(app: App, name: string, config = {}, tenant = "") {
  const sink = await startSink();
  await app.setProvider({ url: sink.url, ...config }, { name, tenant });
  return sink;
}

test("mail fails over by rank under the same key, and comes back when a probe gets through", async () => {
  const app = await startApp(cluster);
  const [last, second] = [
    await addProvider(app, "a last resort", { rank: 9 }),
    await addProvider(app, "second", { rank: 1 }),
  ];
  app.sink.reply = () => 401;
  expect(await app.delivery(await app.publish())).toMatchObject({ status: "sent", provider: "second" });
  expect(second.requests[0].headers["webhook-id"]).toBe(app.sink.requests[0].headers["webhook-id"]);
  await app.fanOut(50);
  await app.count(51);
  expect(app.reached).toEqual(["alice"]);

  await app.pass("31 seconds");
  expect(await app.delivery(await app.publish("failed probe"))).toMatchObject({ status: "sent", provider: "second" });
  app.sink.reply = () => 200;
  await app.pass("61 seconds");
  for (const recipient of ["probe", "next"]) {
    expect(await app.delivery(await app.publish(recipient))).toMatchObject({ status: "sent", provider: "main" });
  }
  expect(last.requests).toEqual([]);
  expect(await app.problems()).toEqual([]);
});

test("a waiting backlog moves to a provider that is added, or stays behind one that is only throttled", async () => {
  const app = await startApp(cluster);
  await app.db.call("pause", { provider: "main" });
  await app.fanOut(40);
  await app.count(40, "status = 'pending'");
  const spare = await addProvider(app, "spare", { rank: 1 });
  await app.count(40, "status = 'sent' and provider = 'spare'");

  app.sink.reply = () => ({ status: 429, headers: { "retry-after": "60" } });
  await app.db.call("resume", { provider: "main" });
  await app.publish();
  await app.settle();
  expect(spare.requests).toHaveLength(40);
});

test("a tenant's own provider replaces the shared one, even while it fails", async () => {
  const app = await startApp(cluster);
  const own = await addProvider(app, "main", { rank: 5 }, "acme");
  await app.publish("a", { tenant: "acme" });
  await app.publish("b", { tenant: "globex" });
  await app.count(2);
  expect([recipients(own), app.reached]).toEqual([["a"], ["b"]]);

  own.reply = () => 401;
  await app.publish("c", { tenant: "acme" });
  await app.settle();
  await app.delivery(await app.publish("d"));
  expect(app.reached).toEqual(["b", "d"]);
  expect(await app.problems()).toMatchObject([
    { detail: expect.stringContaining('of tenant "acme"'), hint: expect.stringContaining("tenant => 'acme'") },
  ]);

  await app.db.call("remove_provider", { name: "main", tenant: "acme" });
  await app.count(4);
  expect(app.reached).toEqual(["b", "d", "c"]);
});

test("a tenant's waiting mail moves to a provider of its own", async () => {
  const app = await startApp(cluster);
  await app.db.call("pause", { provider: "main" });
  await app.publish("a", { tenant: "acme" });
  await app.publish("b", { tenant: "globex" });
  await app.settle();
  const own = await addProvider(app, "own", {}, "acme");
  await app.count(1, "status = 'sent'", 10_000);
  expect(recipients(own)).toEqual(["a"]);
});

test("mail that waits for a channel's last provider is skipped when that is removed", async () => {
  const app = await startApp(cluster);
  await app.db.call("pause", { provider: "main" });
  const id = await app.publish();
  await app.settle();
  await app.db.call("remove_provider", { name: "main" });
  expect(await app.delivery(id)).toMatchObject({ status: "skipped", reason: "channel_unavailable" });
});
