import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startApp } from "../delivery/app.ts";
import { capMemory, cpuSeconds, megabytes, run, startCluster, unprivileged, until } from "../harness/index.ts";

const cluster = await startCluster({ "easy_ping.max_workers": 8, max_worker_processes: 12, autovacuum: "off" });

test("with no work, or work that must wait, it uses under 1% of a core and writes no log line or WAL", async () => {
  await cluster.database({ extension: false });
  const gone = await startApp(cluster);
  await gone.settle();
  await gone.db.close();
  await cluster.admin.query(`drop database ${gone.db.name}`);

  const apps = await Promise.all([{}, { rate: 0.001 }, {}, {}, {}].map((config) => startApp(cluster, config)));
  const [, limited, paused, failing, external] = apps;
  await paused.db.call("pause", { provider: "main" });
  failing.sink.reply = () => 401;
  await external.db.query(`select notify.set_provider('main', 'external', '{"channel": "webhook"}')`);
  for (const app of [limited, paused, failing, external]) await app.fanOut(200);
  for (const app of apps) await app.settle();

  const pids = [await cluster.launcherPid(), ...(await Promise.all(apps.map((app) => app.db.workerPid())))];
  const transactions = () => cluster.admin.value("select pg_snapshot_xmax(pg_current_snapshot())::text");
  await sleep(1500);
  const [before, logged, written] = [pids.map(cpuSeconds), cluster.log(), await transactions()];
  await sleep(6000);
  for (const [index, pid] of pids.entries()) expect(cpuSeconds(pid) - before[index]).toBeLessThanOrEqual(0.061);
  expect(cluster.log().slice(logged.length)).toBe("");
  expect(await transactions()).toBe(written);
  expect(limited.reached).toHaveLength(1);
});

test(
  "the worker's memory is flat, it holds no transaction during a send, and autovacuum hears of its work",
  { timeout: 180_000 },
  async () => {
    const app = await startApp(cluster);
    let answered = 0;
    app.sink.reply = () => (app.sink.requests.pop(), [422, 500][++answered % 50] ?? 200);
    const send = async (count: number) => {
      const goal = answered + count;
      await app.fanOut(count, { data: { text: "x".repeat(1000) } });
      await until(() => answered >= goal, { timeout: 80_000 });
      await app.settle();
      return megabytes(await app.db.workerPid());
    };
    const warm = await send(10_000);
    // A leak of one message for each delivery would be 30 MB.
    expect((await send(30_000)) - warm).toBeLessThan(15);

    app.sink.reply = () => "hang";
    await app.publish();
    await app.sink.received(1);
    await until(() =>
      app.db.value(
        "select backend_xmin is null and xact_start is null from pg_stat_activity where datname = current_database() and backend_type = 'easy_ping worker'",
      ),
    );
    await until(() => app.db.value("select n_tup_del > 0 from pg_stat_all_tables where relname = 'parcels'"));
  },
);

test("many large digests that fall due at once are taken a few at a time", { timeout: 180_000 }, async () => {
  const app = await startApp(cluster);
  await app.db.call("set_route", { kind: "note", channel: "webhook", digest: "daily 09:00" });
  await app.db.query(`select notify.publish_many(array(select 'u' || generate_series(1, 200)), 'note')
                      from generate_series(1, 500)`);
  await until(() => app.db.value("select not exists (table notify_private.outbox)"), { timeout: 80_000 });
  const worker = await app.db.workerPid();
  let most = 0;
  const sampling = setInterval(() => (most = Math.max(most, megabytes(worker))), 20);
  await app.db.query("select notify.set_clock(now() + interval '1 day')");
  await app.sink.received(200, 80_000).finally(() => clearInterval(sampling));
  expect(app.sink.requests.map(({ json }) => json.data.data.count)).toEqual(Array(200).fill(500));
  // All 100,000 deliveries at once would not fit.
  expect(most).toBeLessThan(120);
});

test.each([
  ["a low soft limit on open files is raised", "200:4000", 600],
  ["a low hard limit leaves Postgres half of the files", "400:400", 150],
])("%s, whatever the concurrency", async (_, limits, expected) => {
  const own = await startCluster();
  // Workers inherit the postmaster's limits.
  const postmaster = parseInt(await own.admin.value("select pg_read_file('postmaster.pid')"));
  await run("prlimit", [`--pid=${postmaster}`, `--nofile=${limits}`], unprivileged);
  const app = await startApp(own, { concurrency: 600 });
  const worker = await app.db.workerPid();
  const { promise: answer, resolve: release } = Promise.withResolvers<number>();
  app.sink.reply = () => answer;
  await app.fanOut(1500);
  await app.sink.received(expected);
  await app.delivery(await app.db.call("publish", { recipient: "clock", kind: "tick" }));
  expect(app.reached).toHaveLength(expected);
  release(200);
  await app.count(1500);
  expect([app.reached.length, await app.db.workerPid()]).toEqual([1500, worker]);
  expect(own.log()).not.toContain("open files");
});

test("memory that runs out on either of the worker's threads ends only the worker, and loses nothing", async () => {
  const own = await startCluster();
  const app = await startApp(own, { concurrency: 4000 });
  const bystander = await app.db.value("select pg_backend_pid()");
  app.sink.reply = () => sleep(300, 200);
  let sent = 0;
  const hasFailed = (line: string) => own.log().includes(line);
  for (let room = 0; !hasFailed("could not allocate") || !hasFailed("out of memory while sending"); room += 4) {
    expect(room).toBeLessThan(64);
    await app.settle();
    await capMemory(await app.db.workerPid(), room << 20);
    sent += await app.fanOut(4000);
    await app.count(sent, "status = 'sent'", 60_000);
    await app.db.query("select pg_terminate_backend($1, 5000)", [await app.db.workerPid()]);
  }
  expect(await app.db.value("select pg_backend_pid()")).toBe(bystander);
});
