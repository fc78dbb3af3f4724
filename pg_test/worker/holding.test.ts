import { expect, test } from "vitest";
import { App, startApp } from "../delivery/app.ts";
import { startCluster, until } from "../harness/index.ts";

const cluster = await startCluster();

/** Shows that the worker has been through a loop since everything before. */
async function expectWakeUp(app: App) {
  const listener = app.db.connect();
  await listener.query("listen easy_ping");
  await app.db.query("select notify.publish('listener', 'note', channels => '{inbox}')");
  await until(() => listener.notifications.length > 0);
  await listener.close();
}

/** A template copy of a database that has a waiting delivery and a fan-out of 30 that was not expanded. */
async function startCopy() {
  const original = await startApp(cluster);
  await original.publish("waiting", { send_at: new Date(Date.now() + 3_600_000) });
  await original.settle();
  await cluster.reload({ "easy_ping.sending": "off" });
  await expectWakeUp(original);
  await original.fanOut(30);
  await original.db.close();
  const copy = new App(
    await cluster.database({ extension: false, options: `template ${original.db.name}` }),
    original.sink,
  );
  await cluster.admin.query(`drop database ${original.db.name} with (force)`);
  await cluster.reload({ "easy_ping.sending": "on" });
  await copy.db.setClock(new Date(Date.now() + 7_200_000));
  await expectWakeUp(copy);
  expect(copy.reached).toEqual([]);
  return copy;
}

test("without preloading, CREATE EXTENSION warns, the inbox works, health() has the fix, and mail waits for it", async () => {
  const plain = await startCluster({ shared_preload_libraries: undefined });
  const app = await startApp(plain);
  expect(app.db.notices).toMatchObject([
    { severity: "WARNING", hint: expect.stringContaining("shared_preload_libraries") },
  ]);
  await app.publish();
  expect(await app.db.column("select title from notify.inbox")).toEqual(["Note"]);
  expect(await app.problems()).toMatchObject([
    { name: "worker", hint: expect.stringContaining("shared_preload_libraries") },
  ]);
  await app.db.setClock(new Date(Date.now() + 600_000));
  expect((await app.problems())[1]).toMatchObject({
    name: "backlog",
    detail: expect.stringContaining("waited for the worker"),
  });

  await plain.restart("fast", { shared_preload_libraries: "easy_ping" });
  await app.count(1);
});

test("easy_ping.sending = off holds deliveries and claims, but not wake-ups", async () => {
  const app = await startApp(cluster);
  await app.db.query(`select notify.set_provider('own', 'external', '{"channel": "pager"}')`);
  await app.publish("bob", { channels: ["pager"] });
  await app.settle();
  await cluster.reload({ "easy_ping.sending": "off" });
  await expectWakeUp(app);
  await app.publish();
  await expectWakeUp(app);
  expect([app.reached, await app.db.rows("select * from notify.claim('pager')")]).toEqual([[], []]);
  expect(await app.problems()).toMatchObject([{ name: "sending" }]);

  await cluster.reload({ "easy_ping.sending": "on" });
  await app.sink.received(1, 10_000);
});

test("activate('send') lets a copy send its backlog", async () => {
  const copy = await startCopy();
  expect(await copy.db.call("activate", { backlog: " Send" })).toBe(0);
  await copy.count(31);
  expect(await copy.problems()).toEqual([]);
});

test("activate('cancel') drops a copy's backlog, revokes its tokens and pauses its providers", async () => {
  const copy = await startCopy();
  const token = await copy.db.call("token", { recipient: "alice" });
  const verify = () => copy.db.column("select recipient from notify.verify_token($1)", [token]);
  expect(await verify()).toEqual(["alice"]);
  expect(await copy.db.call("activate", { backlog: "cancel" })).toBe(31);
  await copy.count(31, "status = 'cancelled'");
  expect(await verify()).toEqual([]);

  await copy.delivery(await copy.publish(), "status = 'pending'");
  await copy.db.call("resume", { provider: "main" });
  await copy.count(1);
  expect(copy.reached).toEqual(["alice"]);
  await copy.db.refuses("select notify.activate('cancel')", "55000", /not a copy/);
  await copy.db.refuses("select notify.activate('drop')", "22023", /"drop" is not known/);
});
