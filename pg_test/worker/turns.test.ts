import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startApp } from "../delivery/app.ts";
import { type Cluster, startCluster, until } from "../harness/index.ts";

const seated = (cluster: Cluster) =>
  cluster.admin.column("select datname from pg_stat_activity where backend_type = 'easy_ping worker'");

test("twenty databases share two workers, though two of them never run out of work", async () => {
  const cluster = await startCluster();
  const template = await cluster.database({ name: "blank" });
  await template.close();
  const apps = [];
  while (apps.length < 20)
    apps.push(
      await startApp(
        cluster,
        { concurrency: 2 },
        await cluster.database({ extension: false, options: "template blank" }),
      ),
    );
  const [busy, quiet] = [apps.slice(0, 2), apps.slice(2)];
  for (const app of busy) {
    app.sink.reply = () => sleep(100, 200);
    await app.fanOut(2000);
  }
  for (const app of busy) await app.sink.received(1);

  for (const app of quiet) {
    await app.publish("now");
    await app.publish("soon", { send_at: new Date(Date.now() + 2000) });
  }
  let most = 0;
  await until(
    async () => (
      (most = Math.max(most, (await seated(cluster)).length)),
      quiet.every((app) => app.reached.length >= 2)
    ),
  );
  expect(most).toBeLessThanOrEqual(2);
  expect(cluster.log()).not.toContain("WARNING");
  for (const app of quiet) expect(app.reached.sort()).toEqual(["now", "soon"]);
  for (const app of busy) {
    await app.sink.received(app.reached.length + 2);
    expect(new Set(app.reached).size).toBe(app.reached.length);
  }
  await cluster.stop("immediate");
});

async function startPair() {
  const cluster = await startCluster({ "easy_ping.max_workers": 1 });
  const [app, other] = [await startApp(cluster), await startApp(cluster)];
  const giveWay = () => until(async () => (await other.settle(), (await seated(cluster)).join() === other.db.name));
  return { cluster, app, other, giveWay };
}

test("a database with no worker is visited when sending is switched back on", async () => {
  const { cluster, app, other } = await startPair();
  await cluster.reload({ "easy_ping.sending": "off" });
  await app.publish();
  await app.db.workerPid();
  await until(async () => (await other.publish(), (await seated(cluster)).join() === other.db.name));
  await cluster.reload({ "easy_ping.sending": "on" });
  await app.sink.received(1, 10_000);
});

test("work that was locked when its worker left is found without a wake-up", async () => {
  const { app, giveWay } = await startPair();
  const id = await app.publish("alice", { send_at: new Date(Date.now() + 3_600_000) });
  await app.settle();
  const locker = app.db.connect();
  await locker.query("begin; select notify.cancel(array(select id from notify.deliveries))");
  await app.pass("2 hours");
  await giveWay();
  await locker.query("rollback");
  await app.sink.received(1, 10_000);
  expect(await app.delivery(id)).toMatchObject({ status: "sent" });
});

test("a database whose schema doesn't match the library says so, gives up its worker, and recovers", async () => {
  const { cluster, app, giveWay } = await startPair();
  const setVersion = (version: string) =>
    app.db.query("update pg_extension set extversion = $1 where extname = 'easy_ping'", [version]);
  const version = await app.db.value("select extversion from pg_extension where extname = 'easy_ping'");
  await app.publish("alice", { send_at: new Date(Date.now() + 3_600_000) });
  await setVersion("0.0.1");
  await cluster.restart();
  const mismatch = /library is version \S+, but the schema is version 0.0.1/;
  await app.db.refuses("select notify.publish('bob', 'note')", "55000", mismatch);
  await app.db.refuses("select notify.health()", "55000", mismatch);
  await until(() => cluster.log().includes("WARNING:  easy_ping: the easy_ping library is version"));
  await giveWay();

  await setVersion(version);
  await app.pass("2 hours");
  await app.count(1);
});

test("with no background process to spare, health() and the log say so", async () => {
  const cluster = await startCluster({ max_worker_processes: 1, max_logical_replication_workers: 0 });
  const app = await startApp(cluster);
  await app.publish();
  await expect
    .poll(() => app.problems(), { timeout: 10_000 })
    .toMatchObject([{ name: "worker", hint: expect.stringContaining("max_worker_processes") }]);
  await until(() => cluster.log().includes("max_worker_processes"), { timeout: 5000 });

  await cluster.restart("fast", { max_worker_processes: 0 });
  expect(await app.problems()).toMatchObject([{ name: "worker" }]);
  await cluster.restart("fast", { max_worker_processes: 2 });
  const other = await startApp(cluster);
  await other.delivery(await other.publish());
  await app.count(1);
});
