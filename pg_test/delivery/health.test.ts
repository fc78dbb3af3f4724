import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { startApp } from "./app.ts";

const cluster = await startCluster();

const problem = (name: string, detail: RegExp, hint: RegExp) => ({
  name,
  detail: expect.stringMatching(detail),
  hint: expect.stringMatching(hint),
});

test("a new installation is well", async () => {
  const db = await cluster.database();
  expect(await db.column("select name from notify.health() where ok and hint is null")).toEqual([
    "worker",
    "active",
    "sending",
    "providers",
    "channels",
    "backlog",
    "directory",
    "kinds",
    "triggers",
    "reminders",
  ]);
});

test("a revoked key, and the backlog behind it", async () => {
  const app = await startApp(cluster);
  app.sink.reply = () => 401;
  await app.fanOut(3);
  await app.settle();
  const revoked = problem("providers", /"main" has been failing since .*401/, /notify.set_provider/);
  expect(await app.problems()).toEqual([revoked]);
  await app.pass("6 minutes");
  expect(await app.problems()).toEqual([
    revoked,
    problem("backlog", /^3 deliveries have waited for provider "main"/, /rate/),
  ]);
});

test("a paused provider, whose hint runs as printed", async () => {
  const app = await startApp(cluster);
  await app.setProvider({}, { name: "o'neil", tenant: "acme" });
  await app.db.call("pause", { provider: "o'neil", tenant: "acme" });
  const problems = await app.problems();
  expect(problems).toEqual([problem("providers", /is paused/, /^Call notify.resume/)]);
  await app.db.query(problems[0].hint.replace(/^Call(.*)\.$/, "select $1"));
  expect(await app.problems()).toEqual([]);
});

test("a channel with no provider, and a kind that nobody defined", async () => {
  const app = await startApp(cluster);
  await app.db.query(
    "select notify.define_kind('code', channels => '{sms}', title => 'Hi'); select notify.publish('alice', 'nite')",
  );
  expect(await app.problems()).toEqual([
    problem("channels", /"sms".*code/, /set_provider/),
    problem("kinds", /nite/, /define_kind/),
  ]);
  await app.db.query(
    "select notify.set_provider('text', 'capture', '{\"channel\": \"sms\"}'), notify.define_kind('nite')",
  );
  expect(await app.problems()).toEqual([]);
});

test("a directory that can't be read, whose mail waits until it can", async () => {
  const app = await startApp(cluster);
  await app.db.query(`create table people (recipient text, email text); select notify.use_directory('people');
                      alter table people rename recipient to id`);
  const id = await app.publish();
  await app.delivery(id, "last_error is not null");
  expect(await app.problems()).toEqual([problem("directory", /no column "recipient"/, /use_directory/)]);
  await app.db.query("alter table people rename id to recipient");
  await app.pass("1 minute");
  expect(await app.delivery(id)).toMatchObject({ status: "sent" });
  expect(await app.problems()).toEqual([]);
});

test("a reminder whose source is broken", async () => {
  const app = await startApp(cluster);
  await app.db.query(`create table bills (id int, recipient text, due date);
                      select notify.define_reminder('bill', 'bills', 'due', 'note', '{0}'); alter table bills drop due`);
  await app.pass("1 day");
  await expect
    .poll(() => app.problems(), { timeout: 15_000 })
    .toEqual([problem("reminders", /bill/, /define it again/)]);
});
