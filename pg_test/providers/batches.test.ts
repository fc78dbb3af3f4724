// Providers that take many messages in one request.

import { expect, test } from "vitest";
import { type Fake, Remote, Resend } from "../fakes/index.ts";
import { startCluster, until } from "../harness/index.ts";
import { startApp } from "./setup.ts";

const cluster = await startCluster();

async function start(fake: Fake, count: number, config = {}) {
  const app = await startApp(cluster, fake, config);
  const recipients = Array.from({ length: count }, (_, n) => `p${n}`);
  await app.db.query("select notify.set_recipient(p, email => p || '@example.com') from unnest($1::text[]) p", [
    recipients,
  ]);
  const data = { title: "Hi", body: "Hi", url: "/" };
  const all = (condition: string) =>
    until(() => app.db.value(`select count(*) = $1 from notify.deliveries where ${condition}`, [count]));
  return {
    app,
    all,
    publish: (more = {}) => app.db.call("publish_many", { recipients, kind: "note", data, ...more }),
    async settled() {
      await all("status in ('sent', 'failed')");
      return app.db.rows("table notify.deliveries");
    },
  };
}

test("Resend gets a fan-out a hundred at a time, and bad addresses fail alone", async () => {
  const resend = await new Resend().start();
  resend.unknown.add("p3@example.com").add("p120@example.com");
  const { publish, settled } = await start(resend, 250);
  await publish();
  const deliveries = await settled();
  expect(resend.requests.map(({ json }) => json.length).sort((a, b) => a - b)).toEqual([50, 100, 100]);
  const ids = new Map(resend.accepted.map(({ id, to }) => [to[0], id]));
  expect(ids.size).toBe(248);
  for (const { recipient, status, provider_message_id } of deliveries) {
    const id = ids.get(`${recipient}@example.com`);
    expect([status, provider_message_id]).toEqual(id ? ["sent", id] : ["failed", null]);
  }
});

test("a batch whose reply was lost is repeated under its key, so nobody gets two", async () => {
  const resend = await new Resend().start();
  resend.repliesToLose = 1;
  const { app, all, publish, settled } = await start(resend, 20);
  await publish();
  await all("status = 'pending' and last_error is not null");
  await app.later();
  expect((await settled()).filter(({ status }) => status === "sent")).toHaveLength(20);
  expect(resend.requests).toHaveLength(2);
  expect(resend.accepted).toHaveLength(20);
});

test.each([
  { count: 20, arrived: true },
  { count: 2, arrived: true },
  { count: 20, arrived: false },
])(
  "a batch of $count that loses a member before its retry reaches the rest once (arrived: $arrived)",
  async (given) => {
    const resend = await new Resend().start();
    if (given.arrived) resend.repliesToLose = 1;
    else resend.mood = "garbling";
    const { app, all, publish } = await start(resend, given.count);
    await publish({ key: "k" });
    await all("status = 'pending' and last_error is not null");
    resend.mood = "fine";
    await app.db.call("withdraw", { recipient: "p1", kind: "note", key: "k" });
    await app.later();
    await all("status = case when recipient = 'p1' then 'cancelled' else 'sent' end");
    const others = resend.accepted.map(({ to }) => to[0]).filter((to) => to !== "p1@example.com");
    expect([others.length, new Set(others).size]).toEqual([given.count - 1, given.count - 1]);
  },
);

test.each([
  ["gets another address", "select notify.set_recipient('p1', email => 'new@example.com')"],
  ["is held back", "update notify_private.waiting set retry_at = now() + interval '1 hour' where recipient = 'p1'"],
])("a member that %s is not taken for sent with its batch", async (_, change) => {
  const resend = await new Resend().start();
  if (change.includes("new@")) resend.repliesToLose = 1;
  else resend.mood = "garbling";
  const { app, all, publish, settled } = await start(resend, 3);
  await publish();
  await all("status = 'pending' and last_error is not null");
  resend.mood = "fine";
  await app.db.query(change);
  await app.later();
  await all("status = 'sent' or recipient = 'p1'");
  await app.later(120);
  await settled();
  const address = await app.db.value("select email from notify.recipients where recipient = 'p1'");
  expect(resend.accepted.filter(({ to }) => to[0] === address)).toHaveLength(1);
});

test("a batch that was refused for its sender goes once that is corrected", async () => {
  const resend = await new Resend().start();
  const { app, all, publish } = await start(resend, 3, { from: "hi@unverified.test" });
  await publish();
  await all("status = 'pending' and last_error ~ 'not verified'");
  await app.setProvider();
  await all("status = 'sent'");
  expect(resend.accepted).toHaveLength(3);
});

test("emails with attachments go one at a time, as the batch endpoint takes none", async () => {
  const resend = await new Resend().start();
  const { publish } = await start(resend, 3);
  await publish({ attachments: JSON.stringify([{ filename: "a.txt", content: "aGk=" }]) });
  await resend.received(3);
  expect(resend.requests.map(({ path }) => path)).toEqual(["/emails", "/emails", "/emails"]);
});

test("a spent quota holds the mail", async () => {
  const resend = await new Resend().start();
  resend.quotaSpent = true;
  const { app, all, publish } = await start(resend, 3);
  await publish();
  await all("status = 'pending' and last_error ~ 'daily_quota_exceeded'");
  resend.quotaSpent = false;
  await app.later(24 * 60);
  expect(await resend.received(3)).toHaveLength(3);
});

test("a mutation that the remote database refuses does not take its batch with it", async () => {
  const remote = await new Remote().start();
  remote.unknown.add("p4");
  const { publish, settled } = await start(remote, 10);
  await publish();
  const failed = (await settled()).filter(({ status }) => status === "failed");
  expect(failed).toMatchObject([{ recipient: "p4", reason: "rejected" }]);
  expect(remote.requests[0].json).toHaveLength(10);
  expect(remote.accepted).toEqual(remote.requests[0].json.filter(({ recipient }) => recipient !== "p4"));
});

test("the members of a refused batch go singly within the provider's rate", async () => {
  const remote = await new Remote().start();
  remote.unknown.add("p4");
  const { publish, settled } = await start(remote, 10, { rate: 5 });
  const started = Date.now();
  await publish();
  await settled();
  expect(remote.requests).toHaveLength(11);
  expect(Date.now() - started).toBeGreaterThan(1900);
});

test.each([true, false])("a member that someone has locked holds up only its batch (arrived: %s)", async (arrived) => {
  const resend = await new Resend().start();
  if (arrived) resend.repliesToLose = 1;
  else resend.mood = "garbling";
  const { app, all, publish } = await start(resend, 3);
  await publish();
  await all("status = 'pending' and last_error is not null");
  resend.mood = "fine";
  const holder = app.db.connect();
  await holder.query("begin; select notify.cancel(array[id]) from notify.deliveries where recipient = 'p1'");
  await app.later();
  await publish({ recipients: ["p0"], key: "other" });
  await until(() => app.db.value("select count(*) > 0 from notify.deliveries where status = 'sent'"));
  await holder.query("rollback");
  await app.later();
  await until(() => app.db.value("select bool_and(status = 'sent') from notify.deliveries"));
  expect(resend.accepted).toHaveLength(4);
});

test("a batch that fails over to an external sender is claimed no faster than it is asked for", async () => {
  const resend = await new Resend().start();
  resend.mood = "revoked";
  const { app, all, publish } = await start(resend, 5);
  await publish();
  await all("status = 'pending' and last_error is not null");
  await app.db.query(`select notify.set_provider('own', 'external', '{"channel": "email", "rank": 5}')`);
  await all("provider = 'own'");
  const claim = (most: number) => app.db.value("select count(*) from notify.claim('email', $1)", [most]);
  expect([await claim(1), await claim(2), await claim(9)]).toEqual([1, 2, 2]);
});
