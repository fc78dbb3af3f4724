import { expect, test } from "vitest";
import { type Row, type Session, startCluster, until } from "../harness/index.ts";
import { startApp } from "./app.ts";

const cluster = await startCluster();

async function startExternal(config: Row = {}) {
  const app = await startApp(cluster);
  await app.db.call("set_provider", {
    name: "main",
    type: "external",
    config: { channel: "webhook", timeout: 60, ...config },
  });
  await app.db.query(
    "select notify.define_kind('note', channels => '{inbox,webhook}', title => 'Note {{ n | default(0) }}')",
  );
  return app;
}

const claim = (session: Session, n = 10) => session.rows("select * from notify.claim('webhook', $1)", [n]);
const complete = (session: Session, { id, lease }: Row, more = {}) => session.call("complete", { id, lease, ...more });

test("claim hands out rendered messages once, and complete logs them", async () => {
  const app = await startExternal();
  const id = await app.publish("alice", { data: { n: 7 } });
  await app.settle();
  const sender = await app.db.role("app");
  const [message] = await claim(sender);
  expect(message).toMatchObject({
    notification_id: id,
    recipient: "alice",
    title: "Note 7",
    data: { n: 7 },
    attempt: 1,
  });
  expect(await app.delivery(id, "true")).toMatchObject({ id: message.id, status: "sending" });
  expect(await claim(sender)).toEqual([]);

  expect(await complete(sender, message, { provider_message_id: "m-1" })).toBe(true);
  expect(await complete(sender, message, { outcome: "rejected" })).toBe(false);
  expect(await app.delivery(id)).toMatchObject({ status: "sent", provider: "main", provider_message_id: "m-1" });
});

test("a lease that runs out goes to the next sender under the same key, and its first holder is fenced off", async () => {
  const app = await startExternal();
  const id = await app.publish();
  await app.settle();
  const [first] = await claim(app.db);
  await app.db.query("select notify.define_kind('note', channels => '{inbox,webhook}', title => 'Edited')");
  await app.pass("50 seconds");
  expect(await claim(app.db)).toEqual([]);
  await app.pass("11 seconds");
  const [second] = await claim(app.db);
  expect(second).toMatchObject({ id: first.id, idempotency_key: first.idempotency_key, title: "Note 0", attempt: 2 });

  expect(await complete(app.db, first, { outcome: "rejected" })).toBe(false);
  expect(await complete(app.db, second)).toBe(true);
  expect(await app.delivery(id)).toMatchObject({ status: "sent", attempts: 2 });
});

test("a lease that keeps running out while other mail goes uses up its attempts", async () => {
  const app = await startExternal();
  const id = await app.publish("poison");
  for (let attempt = 1; attempt <= 5; attempt++) {
    await app.publish("bob");
    await app.settle();
    const claimed = await claim(app.db);
    expect(claimed).toMatchObject([{ notification_id: id, attempt }, { recipient: "bob" }]);
    await complete(app.db, claimed[1]);
    await app.pass("61 seconds");
  }
  expect(await claim(app.db)).toEqual([]);
  expect(await app.delivery(id)).toMatchObject({ status: "failed", reason: "exhausted", attempts: 5 });
});

test("a sender that completes nothing has its mail held for three days", async () => {
  const app = await startExternal();
  const id = await app.publish();
  for (let attempt = 1; attempt <= 7; attempt++) {
    await app.pass("61 seconds");
    expect(await claim(app.db)).toMatchObject([{ attempt }]);
  }
  await app.pass("3 days");
  expect(await claim(app.db)).toEqual([]);
  expect(await app.delivery(id)).toMatchObject({ reason: "exhausted" });
});

test("concurrency limits the leases of all senders together, and is unlimited unless set", async () => {
  const app = await startExternal({ concurrency: 3 });
  await app.fanOut(200);
  await app.settle();
  const other = app.db.connect();
  await other.query("begin");
  const theirs = await claim(other, 2);
  const meanwhile = await claim(app.db);
  await other.query("commit");
  expect([...theirs, ...meanwhile, ...(await claim(app.db))]).toHaveLength(3);
  await complete(other, theirs[0]);
  expect(await claim(app.db)).toHaveLength(1);
  await app.db.query(`select notify.set_provider('main', 'external', '{"channel": "webhook"}')`);
  expect(await claim(app.db, 1000)).toHaveLength(196);
});

test.each([
  [0.01, 1],
  [20, 20],
])("at a rate of %d, claims get %d after any rest, and no more until their turn", async (rate, burst) => {
  const app = await startExternal({ rate, timeout: 600 });
  await app.fanOut(200);
  for (const rest of ["1 hour", "200 seconds"]) {
    await app.pass(rest);
    const start = Date.now();
    expect(await claim(app.db, 100)).toHaveLength(burst);
    const more = await claim(app.db.connect(), 100);
    expect(more.length).toBeLessThanOrEqual(((Date.now() - start) / 1000) * rate);
  }
});

test("two claims at once let no more through a throttle than one would", async () => {
  const app = await startExternal();
  await app.db.call("set_route", { kind: "note", throttle_count: 1, throttle_window: "1 hour" });
  for (let n = 0; n < 2; n++) await app.publish();
  await app.settle();
  const other = app.db.connect();
  await other.query("begin");
  expect(await claim(other, 1)).toHaveLength(1);
  const racing = claim(app.db, 1);
  await other.query("select pg_sleep(0.3); commit");
  expect([...(await racing), ...(await claim(app.db))]).toEqual([]);
  await app.count(1, "reason = 'throttled'");
});

test("a removed provider's record of failures is swept", async () => {
  const app = await startExternal();
  await app.publish();
  await app.settle();
  await complete(app.db, (await claim(app.db))[0], { outcome: "provider_fault" });
  const records = () => app.db.value("select notify.run(); select count(*) from notify_private.lanes");
  expect(await records()).toBe(1);
  await app.db.call("remove_provider", { name: "main" });
  await expect.poll(records).toBe(0);
});

test("a claim passes over what another's open transaction has, and a rollback gives that back", async () => {
  const app = await startExternal();
  await app.fanOut(6);
  await app.settle();
  const other = app.db.connect();
  await other.query("begin");
  const [theirs, ours] = [await claim(other, 3), await claim(app.db, 2)];
  expect(new Set([...theirs, ...ours].map((message) => message.id)).size).toBe(5);
  await other.query("rollback");
  expect(await claim(app.db)).toHaveLength(4);
});

test("a claim fills up past messages that are no longer wanted", async () => {
  const app = await startExternal();
  await app.db.query(
    "select notify.set_recipient('u' || n, addresses => jsonb_build_object('webhook', 'room' || n)) from generate_series(1, 9) n",
  );
  for (let n = 1; n <= 9; n++) await app.publish(`u${n}`);
  await app.settle();
  await app.db.query("select notify.suppress('webhook', 'room' || n) from generate_series(1, 5) n");
  expect((await claim(app.db, 2)).map((message) => message.address)).toEqual(
    Array(2).fill(expect.stringMatching(/room[6-9]/)),
  );
});

test("claims go round the tenants", async () => {
  const app = await startExternal();
  for (const tenant of ["", "acme", "globex"]) await app.fanOut(30, { tenant });
  await app.settle();
  const tenants = [];
  for (let turn = 0; turn < 3; turn++) tenants.push((await claim(app.db, 5))[0].tenant);
  expect(tenants.sort()).toEqual(["", "acme", "globex"]);
});

test("senders that race complete each message exactly once", async () => {
  const app = await startExternal();
  await app.fanOut(300);
  const sent: string[] = [];
  const send = async (session: Session) => {
    const messages = await claim(session, 7);
    for (const message of messages) if (await complete(session, message)) sent.push(message.recipient);
    return messages.length === 0 && sent.length >= 300;
  };
  await Promise.all(
    [1, 2, 3]
      .map(() => app.db.connect())
      .map((session) =>
        until(async () => {
          for (let turn = 0; turn < 20; turn++) if (await send(session)) return true;
        }),
      ),
  );
  expect([sent.length, new Set(sent).size]).toEqual([300, 300]);
  await app.count(300, "status = 'sent' and attempts = 1");
});

test.each([
  ["retry", {}, "20 seconds", "20 seconds"],
  ["throttled", { retry_after: "2 minutes" }, "100 seconds", "30 seconds"],
  ["provider_fault", {}, "20 seconds", "11 seconds"],
])("after the outcome %s a message waits, and then can be claimed again", async (outcome, more, tooSoon, enough) => {
  const app = await startExternal();
  const id = await app.publish();
  await app.settle();
  await complete(app.db, (await claim(app.db))[0], { outcome, error: "not now", ...more });
  await app.pass(tooSoon);
  expect(await claim(app.db)).toEqual([]);
  await app.pass(enough);
  expect(await claim(app.db)).toMatchObject([{ notification_id: id }]);
});

test("a bad address is suppressed, and kept out of the log", async () => {
  const app = await startExternal();
  await app.db.call("set_recipient", { recipient: "alice", addresses: { webhook: "room-17" } });
  const id = await app.publish();
  await app.settle();
  await complete(app.db, (await claim(app.db))[0], {
    outcome: " Bad_Address",
    error: "no room-17 for alice@example.com",
  });
  const { reason, last_error } = await app.delivery(id);
  expect(reason).toBe("rejected");
  expect(last_error).toMatch(/^no \S+ for [^@]+$/);
  expect(last_error).not.toContain("room-17");
  expect(await app.delivery(await app.publish())).toMatchObject({ reason: "suppressed" });
});

test("a failing external provider fails over, and gets its mail back", async () => {
  const app = await startExternal();
  await app.db.query(`select notify.set_provider('spare', 'capture', '{"channel": "webhook", "rank": 1}')`);
  const id = await app.publish();
  await app.settle();
  await complete(app.db, (await claim(app.db))[0], { outcome: "provider_fault" });
  expect(await app.delivery(id)).toMatchObject({ status: "sent", provider: "spare" });

  await app.pass("31 seconds");
  await app.publish("bob");
  await app.settle();
  const claimed = await claim(app.db);
  expect(claimed).toHaveLength(1);
  await complete(app.db, claimed[0]);
  expect(await app.problems()).toEqual([]);
});

test("mistakes are named", async () => {
  const { db } = await startExternal();
  await db.refuses("select notify.claim('pager')", "42704", /channel "pager" has no external provider/);
  await db.refuses("select notify.claim('webhook', 1001)", "22023", /n is 1001/);
  await db.refuses("select notify.complete(gen_random_uuid(), gen_random_uuid(), 'done')", "22023", /outcome "done"/);
});
