import { expect, test } from "vitest";
import { startCluster, startSmtp } from "../harness/index.ts";
import { type App, startApp } from "./app.ts";

const cluster = await startCluster();

test("pause holds mail for as long as it lasts, and resume sends it", async () => {
  const app = await startApp(cluster);
  await app.db.call("pause", { provider: "main" });
  await app.fanOut(30);
  await app.publish();
  await app.settle();
  await app.pass("5 days");
  await app.count(31, "status = 'pending' and attempts = 0");

  await app.db.call("resume", { provider: "main" });
  await app.count(31);
  await app.db.refuses("select notify.pause('mian')", "42704", /provider "mian" does not exist/);
});

test("retry sends what failed again, hastens what waits, and leaves what was sent", async () => {
  const app = await startApp(cluster);
  app.sink.reply = (request) => ({ rejected: 422, waiting: 500 })[request.json.data.recipient as string] ?? 200;
  for (const recipient of ["rejected", "waiting", "sent"]) await app.publish(recipient);
  await app.settle();
  await app.count(1, "reason = 'rejected'");

  app.sink.reply = () => 200;
  expect(await app.db.value("select notify.retry(array(select id from notify.deliveries))")).toBe(2);
  await app.count(3, "status = 'sent'", 10_000);
  expect(app.reached.slice(3).sort()).toEqual(["rejected", "waiting"]);
  await app.db.refuses("select notify.retry(null)", "22004", /ids/);
});

const changesOfMind: Record<string, [(app: App) => Promise<unknown>, string[]]> = {
  "opting out": [
    (app) => app.db.call("set_preference", { recipient: "alice", channel: "webhook", enabled: false }),
    ["skipped opted_out"],
  ],
  cancel: [
    (app) => app.db.query("select notify.cancel(array(select id from notify.deliveries))"),
    ["cancelled withdrawn"],
  ],
  withdraw: [(app) => app.db.call("withdraw", { recipient: "alice", kind: "note", key: "k" }), ["cancelled withdrawn"]],
  "erasing the recipient": [(app) => app.db.call("forget_recipient", { recipient: "alice" }), []],
};

test.each(Object.keys(changesOfMind))("%s stops a delayed message, a digest and a retry", async (name) => {
  const [change, logged] = changesOfMind[name];
  for (const route of [{ delay: "10 minutes" }, { digest: "daily 09:00" }, undefined]) {
    const app = await startApp(cluster);
    await app.db.setClock("2030-01-01T12:00Z");
    if (route) await app.db.call("set_route", { kind: "note", channel: "webhook", ...route });
    app.sink.reply = () => 500;
    await app.publish("alice", { key: "k" });
    await app.settle();
    await change(app);
    await app.pass("2 days");
    expect(app.reached).toHaveLength(route ? 0 : 1);
    expect(await app.db.column("select status || ' ' || reason from notify.deliveries where kind = 'note'")).toEqual(
      logged,
    );
  }
});

test("a suppressed address is skipped until the suppression ends or is lifted", async () => {
  const [app, smtp] = [await startApp(cluster), await startSmtp()];
  await app.db.sendMailTo(smtp);
  await app.db.query(`select notify.define_kind('note', channels => '{email}', title => 'Note');
                      select notify.set_recipient(name, email => name || '@example.com') from unnest('{alice,bob}'::text[]) name;
                      select notify.suppress('email', ' Alice@Example.com', now() + interval '1 day'), notify.suppress('email', 'bob@example.com')`);
  const outcome = async (recipient: string) => (await app.delivery(await app.publish(recipient))).reason ?? "sent";
  expect([await outcome("alice"), await outcome("bob"), await outcome("carol")]).toEqual([
    "suppressed",
    "suppressed",
    "no_address",
  ]);
  await app.pass("25 hours");
  expect([await outcome("alice"), await outcome("bob")]).toEqual(["sent", "suppressed"]);
  await app.db.call("unsuppress", { channel: "email", address: "bob@example.com" });
  expect(await outcome("bob")).toBe("sent");
});
