import { expect, test } from "vitest";
import { Resend } from "../fakes/index.ts";
import { startApp, timed } from "../delivery/app.ts";
import { type Database, startCluster, startSmtp } from "../harness/index.ts";

const cluster = await startCluster();

const interruptions: Record<string, (db: Database) => Promise<unknown>> = {
  "terminating the worker": (db) => db.killWorker(),
  "killing the worker": (db) => db.killWorker("SIGKILL"),
  "an immediate restart": () => cluster.restart("immediate"),
  "killing the server": () => cluster.restart("kill"),
};

test.each(Object.keys(interruptions))(
  "%s in mid-send loses nothing, and the retry has the same key and body",
  async (name) => {
    const [app, smtp] = [await startApp(cluster), await startSmtp()];
    await app.db.sendMailTo(smtp);
    await app.db.query(`select notify.set_recipient('alice', email => 'alice@example.com');
                      select notify.define_kind('note', channels => '{email,webhook}', title => 'Note {{ n }}')`);
    app.sink.reply = () => (app.sink.requests.length > 1 ? 200 : "hang");
    smtp.onMessage = () => (smtp.messages.length > 1 ? "accept" : "hang");
    await app.publish("alice", { key: "k", revision: 1, data: { n: 1 } });
    await Promise.all([app.sink.received(1), smtp.received(1)]);
    await app.db.query("select notify.define_kind('note', channels => '{email,webhook}', title => 'Edited {{ n }}')");
    await app.publish("alice", { key: "k", revision: 2, data: { n: 2 } });

    await interruptions[name](app.db);
    await app.count(2, "status = 'sent' and attempts = 2", 15_000);
    const [first, second] = app.sink.requests;
    expect([second.headers["webhook-id"], second.body]).toEqual([first.headers["webhook-id"], first.body]);
    expect(smtp.messages[1].raw).toBe(smtp.messages[0].raw);
  },
);

test("a service that deduplicates holds one email after the worker dies before its reply", async () => {
  const [app, resend] = [await startApp(cluster), await new Resend().start()];
  await app.db.call("set_provider", { name: "mail", type: "resend", config: resend.config });
  await app.db.query("select notify.define_kind('note', channels => '{email}', title => 'Note')");
  // The lock keeps the worker from recording the reply.
  const locker = app.db.connect();
  await locker.query("begin; lock notify_private.log in share mode");
  await app.fanOut(30, { address: { email: "u@example.com" } });
  await resend.received(30);
  await app.db.killWorker();
  await locker.query("rollback");
  await app.count(30);
  expect([resend.requests.length, resend.accepted.length]).toEqual([2, 30]);
});

test.each(["terminating the worker", "an immediate restart"])(
  "what is published just before %s is sent with no further publish",
  async (name) => {
    const app = await startApp(cluster);
    await app.settle();
    const pid = await app.db.workerPid();
    const locker = app.db.connect();
    await locker.query("begin; lock notify_private.parcels");
    await app.publish();
    await (name === "terminating the worker" ? cluster.kill(pid) : cluster.restart("immediate"));
    await locker.close();
    await app.sink.received(1, 15_000);
  },
);

test("a terminated launcher comes back, and neither doubles a worker nor misses a new database", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => "hang";
  await app.publish();
  await app.sink.received(1);
  const worker = await app.db.workerPid();
  await cluster.kill(await cluster.launcherPid());
  const other = await startApp(cluster);
  await other.delivery(await other.publish());
  expect(await app.db.workerPid()).toBe(worker);
  expect(app.reached).toHaveLength(1);

  app.sink.reply = () => 200;
  await app.db.killWorker();
  await app.count(1);
});

test("reloads and cancels leave sends alone, a fast shutdown is prompt, and the sends resume", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => "hang";
  await app.fanOut(50);
  await app.sink.received(50);
  const pid = await app.db.workerPid();
  for (let n = 0; n < 100; n++) await app.db.query("select pg_reload_conf(), pg_cancel_backend($1)", [pid]);
  await app.delivery(await app.db.call("publish", { recipient: "bob", kind: "tick" }));
  expect([await app.db.workerPid(), app.reached.length]).toEqual([pid, 50]);

  const before = cluster.log().length;
  app.sink.reply = () => 200;
  expect(await timed(() => cluster.stop("fast"))).toBeLessThan(5);
  await cluster.start();
  await app.count(50);
  expect(cluster.log().slice(before)).not.toMatch(/not properly shut down|interrupted/);
});
