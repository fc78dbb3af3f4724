import { expect, test } from "vitest";
import { startApp } from "../delivery/app.ts";
import { type Database, startCluster, until } from "../harness/index.ts";

const cluster = await startCluster({ log_lock_waits: "on", deadlock_timeout: "1ms" });

async function listen(db: Database) {
  const session = db.connect();
  await session.query("listen easy_ping");
  const keys = () => session.notifications.flatMap(({ payload }) => payload!.split(","));
  const hears = async (recipient: string, timeout?: number) => {
    const key = recipient === "*" ? "*" : await db.call("wake_key", { recipient });
    await until(() => keys().includes(key), { what: `a wake-up for ${recipient}`, timeout });
  };
  return { session, keys, hears, forget: () => void session.notifications.splice(0) };
}

/** Its worker is running, so that wake-ups name recipients. */
async function start() {
  const app = await startApp(cluster);
  await app.settle();
  return { app, db: app.db, ...(await listen(app.db)) };
}

test("a commit wakes its recipients in one NOTIFY, by keys that don't give them away, and a rollback wakes nobody", async () => {
  const { db, session, hears } = await start();
  await db.query("begin; select notify.publish('carol', 'note'); rollback");
  await db.query("select notify.publish(name, 'note') from unnest('{alice,bob,alice}'::text[]) name");
  await hears("bob");
  const keys = await db.value("select notify.wake_key('alice') || ',' || notify.wake_key('bob')");
  expect(session.notifications.map(({ payload }) => payload)).toEqual([keys]);
  expect(keys).not.toContain(await (await cluster.database()).call("wake_key", { recipient: "alice" }));
});

test("a large fan-out wakes everyone", async () => {
  const { app, keys, hears } = await start();
  await app.fanOut(400);
  await hears("u400");
  expect(keys()).toHaveLength(400);
  await app.fanOut(401);
  await hears("*");
});

test("an item wakes its recipient when it shows, comes back from a snooze and expires", async () => {
  const { app, db, hears, forget } = await start();
  const soon = (seconds: number) => new Date(Date.now() + seconds * 1000);
  const id = await app.publish("alice", { send_at: soon(1.5), expires_at: soon(7200) });
  const wakesAfter = async (change: () => Promise<unknown>, shown: number) => {
    await app.settle();
    forget();
    await change();
    await hears("alice", 4000);
    expect(await db.value("select count(*) from notify.inbox")).toBe(shown);
  };
  await wakesAfter(async () => {}, 1);
  await wakesAfter(() => db.call("snooze", { recipient: "alice", ids: [id], until: soon(3600) }), 0);
  await wakesAfter(() => app.pass("61 minutes"), 1);
  await wakesAfter(() => app.pass("1 hour"), 0);
});

test("a prepared transaction is sent and announced once it commits, even across a restart", async () => {
  const { app, db } = await start();
  for (const restart of [false, true]) {
    await db.query(`begin; select notify.publish('${restart}', 'note'); prepare transaction 'p'`);
    if (restart) await cluster.restart();
    await app.settle();
    const { keys, session } = await listen(db);
    await db.query("commit prepared 'p'");
    await until(() => app.reached.includes(`${restart}`), { timeout: 10_000 });
    const key = await db.call("wake_key", { recipient: `${restart}` });
    await until(() => keys().includes(key) || keys().includes("*"));
    await session.close();
  }
});

test("a transaction that began earlier and commits later is still sent", async () => {
  const { app, db } = await start();
  const early = db.connect();
  await early.query("begin; select notify.publish('early', 'note')");
  await app.delivery(await app.publish("late"));
  await early.query("commit");
  await app.sink.received(2, 3000);
});

test("32 publishers never wait on the notification lock, and their wake-ups are coalesced", async () => {
  const { db, session, hears } = await start();
  await db.query("select notify.define_kind('like', title => 'Like')");
  const publishers = Array.from({ length: 32 }, () => db.connect());
  const pids = await Promise.all(publishers.map((publisher) => publisher.value("select pg_backend_pid()")));
  await Promise.all(
    publishers.map(async (publisher, n) => {
      const data = { text: "🎉".repeat(n === 0 ? 5000 : 1) };
      for (let turn = 0; turn < 30; turn++) await publisher.call("publish", { recipient: `u${n}`, kind: "like", data });
    }),
  );
  for (const n of pids.keys()) await hears(`u${n}`);
  expect(await db.value("select count(*) from notify.inbox")).toBe(960);
  expect(new Set(session.notifications.map(({ processId }) => processId))).toEqual(new Set([await db.workerPid()]));
  expect(session.notifications.length).toBeLessThan(960);
  expect(cluster.log()).not.toMatch(/waiting for \w+ on object 0 of class 1262/);
});
