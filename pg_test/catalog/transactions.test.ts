import { expect, test } from "vitest";
import { type Session, startCluster } from "../harness/index.ts";
import { furnished, subscription } from "./support.ts";

const cluster = await startCluster();

const EMAIL = "from notify.preview('reply', channel => 'email')";
const WEB_PUSH = `select notify.set_provider('push', 'web_push', '{"subject": "ops@acme.test"}')`;

// For each cached table: a change, and a question whose answer it turns from false to true.
test.each([
  ["a kind", "select notify.define_kind('reply', title => 'New')", `select title = 'New' ${EMAIL}`],
  ["a template", "select notify.set_template('reply', 'email', 'New')", `select title = 'New' ${EMAIL}`],
  [
    "a route",
    "select notify.set_route('news', enabled => false, tenant => 'acme')",
    "select locked from notify.preferences('alice', 'acme') where kind = 'news'",
  ],
  ["a provider", WEB_PUSH, "select notify.push_key() is not null"],
  ["a setting", "select notify.configure('public_url', 'https://n.test')", `select body like '%n.test%' ${EMAIL}`],
  [
    "a directory",
    "create view people as select 'alice' as recipient, 'Al' as name; select notify.use_directory('people')",
    "select title = 'Al' from notify.preview('name', recipient => 'alice')",
  ],
])("%s holds at once in its transaction, for others at commit, and not after a rollback", async (_, change, probe) => {
  const db = await furnished(cluster);
  await db.call("define_kind", { kind: "name", title: "{{ recipient.name }}" });
  const other = db.connect();
  const seen = async (...sessions: Session[]) => Promise.all(sessions.map((session) => session.value(probe)));
  expect(await seen(db, other)).toEqual([false, false]);

  await db.query(`begin; ${change}`);
  expect(await seen(db, other)).toEqual([true, false]);
  await db.query("rollback");
  expect(await seen(db, other)).toEqual([false, false]);

  await db.query(`begin; savepoint s; ${change}`);
  expect(await seen(db)).toEqual([true]);
  await db.query("rollback to s");
  expect(await seen(db)).toEqual([false]);

  await other.query("begin");
  await db.query(`${change}; commit`);
  expect(await seen(db, other)).toEqual([true, true]);
});

test("a migration can be run again, and then changes nothing", async () => {
  const db = await furnished(cluster);
  await db.query("create view people as select 1 as recipient");
  const calls = [
    `define_kind('k', '{email}', 'Hi', schema => '{"type": "object"}')`,
    "set_template('k', 'email', 'Hello', locale => 'en')",
    "set_route('k', delay => '1 day', topics => '{admins}')",
    "configure('log_retention', '30 days')",
    `set_recipient('bob', name => 'Bob', traits => '{"plan": "pro"}')`,
    "use_directory('people')",
    "follow('bob', 'admins')",
    "suppress('email', 'bob@example.com')",
  ];
  const removals = [
    "remove_template('k', 'email', 'en')",
    "remove_route('k')",
    "remove_kind('k')",
    "remove_setting('log_retention')",
    "remove_recipient('bob')",
    "remove_directory()",
    "unfollow('bob', 'admins')",
    "unsuppress('email', 'bob@example.com')",
    "remove_provider('mail')",
  ];
  for (const call of [...calls, ...removals]) {
    const twice = [await db.value(`select notify.${call}`), await db.value(`select notify.${call}`)];
    expect(twice, call).toEqual([true, false]);
  }
});

test("a dump keeps the configuration working, and its tokens", async () => {
  const db = await furnished(cluster);
  await db.query(`create view people as select 7 as recipient, 'Sev' as name; select notify.use_directory('people');
                  select notify.set_template('reply', title => '{{ recipient.name }}'); ${WEB_PUSH}`);
  await db.call("add_device", { recipient: "alice", type: "web_push", subscription: subscription(1) });
  const token = await db.call("token", { recipient: "alice" });
  const copy = await cluster.database({ extension: false });
  await copy.restore(await db.dump());
  expect(await copy.value("select title from notify.preview('reply', recipient => '7')")).toBe("Sev");
  expect(await copy.call("push_key")).toBe(await db.call("push_key"));
  expect(await copy.value("select recipient from notify.verify_token($1)", [token])).toBe("alice");
});
