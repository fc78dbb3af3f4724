import { join } from "node:path";
import { expect, test } from "vitest";
import { App, startApp, timed } from "../delivery/app.ts";
import { defer, pgProgram, run, startCluster, temporaryDirectory, unprivileged, until } from "../harness/index.ts";
import { follow } from "../inbox/support.ts";

const inAnHour = () => ({ send_at: new Date(Date.now() + 3_600_000) });

test("a standby reads and sends nothing, and once promoted sends what was queued, once", async () => {
  const primary = await startCluster();
  const original = await startApp(primary);
  await original.delivery(await original.publish("now"));
  const standby = await primary.standby();
  await original.publish("later", inAnHour());
  await original.settle();
  await standby.catchUp(primary);

  const app = new App(standby.open(original.db.name), original.sink);
  expect(await app.db.column("select recipient from notify.inbox")).toEqual(["now"]);
  expect(await app.problems()).toEqual([]);
  expect(await app.db.rows("select from pg_stat_activity where backend_type like 'easy_ping%'")).toEqual([]);
  expect(standby.log()).not.toMatch(/ERROR|WARNING/);

  const next = await follow(app.db);
  await primary.stop();
  await standby.promote();
  expect((await next()).reset).toBe(true);
  await app.pass("2 hours");
  await app.count(2);
  expect(app.reached).toEqual(["now", "later"]);
});

test("waiting for a synchronous standby makes the worker miss no commit", async () => {
  const primary = await startCluster();
  const app = await startApp(primary);
  const standby = await primary.standby();
  await primary.reload({ synchronous_standby_names: "*" });
  defer(() => primary.reload({ synchronous_standby_names: undefined }));
  await app.db.query("set synchronous_commit = local");
  await app.settle();
  app.sink.reply = () => "hang";
  const worker = await app.db.workerPid();
  const receiver = await standby.admin.value("select pid from pg_stat_wal_receiver");
  let waited = 0;
  for (let round = 1; round <= 6; round++) {
    process.kill(receiver, "SIGSTOP");
    try {
      await app.publish();
      await until(() => app.db.value("select wait_event = 'SyncRep' from pg_stat_activity where pid = $1", [worker]));
      await app.publish();
    } finally {
      process.kill(receiver, "SIGCONT");
    }
    waited += await timed(() => app.sink.received(2 * round));
  }
  // A missed commit waits for the worker's next look, which comes once a second.
  expect(waited).toBeLessThan(2);
});

test("pg_upgrade keeps the inbox, the keys and the queue, and sending carries on", async () => {
  const [old, upgraded] = [await startCluster(), await startCluster()];
  const original = await startApp(old);
  await original.delivery(await original.publish("now"));
  await original.publish("later", inAnHour());
  const token = await original.db.call("token", { recipient: "now" });
  await Promise.all([old.stop(), upgraded.stop()]);

  const [directory, bin] = [temporaryDirectory(), join(pgProgram("pg_upgrade"), "..")];
  const places = [
    "-b",
    bin,
    "-B",
    bin,
    "-d",
    old.dataDirectory,
    "-D",
    upgraded.dataDirectory,
    "-p",
    `${old.port}`,
    "-P",
    `${upgraded.port}`,
  ];
  await run(pgProgram("pg_upgrade"), [...places, "-U", "postgres", "--no-sync"], { ...unprivileged, cwd: directory });
  expect(original.reached).toEqual(["now"]);

  await upgraded.start();
  const app = new App(upgraded.open(original.db.name), original.sink);
  expect(await app.problems()).toEqual([]);
  expect(await app.db.column("select recipient from notify.verify_token($1)", [token])).toEqual(["now"]);
  await app.pass("2 hours");
  await app.count(2);
  expect(await app.db.value("select unread from notify.counts('later')")).toBe(1);
});
