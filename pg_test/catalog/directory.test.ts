import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { type Database, startCluster, until } from "../harness/index.ts";
import { furnished, sent, tried } from "./support.ts";

const cluster = await startCluster();

const details = async (db: Database, recipient: string, tenant = "") => {
  await db.call("define_kind", { kind: "who", title: "{{ recipient | tojson }}" });
  return JSON.parse(
    await db.value("select title from notify.preview('who', recipient => $1, tenant => $2)", [recipient, tenant]),
  );
};

async function appRole(db: Database) {
  const app = await db.role("app");
  await db.query(`grant create on schema public to ${app.user}`);
  return app;
}

test("details come from the view, under what set_recipient says, and a bad value counts as none", async () => {
  const db = await furnished(cluster);
  await db.query(`
    create view "My people" (recipient, tenant, email, name, timezone, locale, traits, unrelated) as values
      ('alice', null, 'old@example.com', 'Alice', 'europe/berlin', 'pt_br', '{"plan": "pro"}'::json, 1),
      ('alice', 'acme', null, 'Dr A', 'Mars', null, '[]', 1),
      ('bob', 'acme', 'not an address', repeat('b', 100000), null, 'Klingon!', null, 1);
    select notify.use_directory('"My people"')`);
  const alice = {
    id: "alice",
    email: "alice@example.com",
    name: "Alice",
    timezone: "Europe/Berlin",
    locale: "pt-BR",
    traits: { plan: "pro" },
  };
  expect(await details(db, "alice", "other")).toEqual(alice);
  expect(await details(db, "alice", "acme")).toEqual({ ...alice, name: "Dr A" });
  expect(await details(db, "bob", "acme")).toEqual({
    id: "bob",
    email: null,
    name: null,
    timezone: null,
    locale: null,
    traits: {},
  });
});

test.each([
  ["integer", "n", "7"],
  ["bigint", "n", "7"],
  ["varchar(20)", "n", "7"],
  ["uuid", "lpad(n::text, 32, '0')", "00000000-0000-0000-0000-000000000007"],
])(
  "a recipient column of type %s is read by its index, and ids that don't fit it are nobody",
  async (type, id, seven) => {
    const db = await furnished(cluster);
    await db.query(`
    create table users as select (${id})::${type} as id, n || '@example.com' as email from generate_series(1, 20000) n;
    alter table users add primary key (id); analyze users;
    create view people as select id as recipient, email from users; select notify.use_directory('people')`);
    const session = db.connect();
    const strangers = ["007", "x''); --", "99999999999999999999", "4000000000", randomUUID()];
    const publish = `select notify.publish_many(array['${[seven, ...strangers].join("', '")}'], 'news')`;
    const query = "select address, seq_scan from notify.captured, pg_stat_xact_user_tables where relname = 'users'";
    expect(await tried(session, publish, query)).toEqual([{ address: "7@example.com", seq_scan: 0 }]);
  },
);

test("topic members come from the view and from follow, in one tenant alone", async () => {
  const db = await furnished(cluster);
  await db.query(`
    create view roles (topic, recipient, tenant) as values
      ('admins', 1, 10), ('admins', 1, 10), ('admins', 2, 20), ('admins', 3, null), ('staff', 4, 10), ('admins', null, 10);
    create view people (recipient, tenant) as values (5, 10), (6, null);
    select notify.use_directory('people', 'roles'), notify.follow('1', 'admins', '10'), notify.follow('9', 'admins', '10')`);
  const reached = async (topic: string, tenant: string) => {
    const publish = `select notify.publish_topic('${topic}', 'like', tenant => '${tenant}')`;
    return (
      await tried(db, publish, "select string_agg(recipient, ' ' order by recipient) as all from notify.inbox")
    )[0]?.all;
  };
  expect([await reached("admins", "10"), await reached("admins", ""), await reached("admins", "acme")]).toEqual([
    "1 9",
    "3",
    null,
  ]);
  expect([await reached("*", "10"), await reached("*", "")]).toEqual(["1 4 5 9", "3 6 alice"]);
});

test("a view that can't serve is refused when it is set", async () => {
  const db = await furnished(cluster);
  const app = await appRole(db);
  await db.query(`create view nameless as select 1 as id; create view dated as select now() as recipient;
                  create view people as select 1 as recipient; create temp view brief as select 1 as recipient;
                  create table guarded (recipient text); alter table guarded enable row level security;
                  grant select on guarded to ${app.user}`);
  await db.refuses("select notify.use_directory('nameless')", "22023", /no column "recipient"/);
  await db.refuses("select notify.use_directory('dated')", "22023", /has type timestamp/);
  await db.refuses("select notify.use_directory('people', 'people')", "22023", /no column "topic"/);
  await db.refuses("select notify.use_directory('brief')", "22023", /temporary/);
  await app.refuses("select notify.use_directory('people')", "42501", /permission denied for view people/);
  await app.refuses("select notify.use_directory('guarded')", "42501", /row-level security/);
  expect(await db.rows("table notify.directory")).toEqual([]);
});

test("the view runs as the role that supplied it, even when a superuser registers or reads it", async () => {
  const db = await furnished(cluster);
  const app = await appRole(db);
  await app.query(`create table names as select current_user::text as name;
                   create function name_of() returns text language sql as 'select current_user || name from names';
                   create view people as select 'alice' as recipient, name_of() as name`);
  await db.query("create temp table names as select 'planted' as name; grant select on names to public");
  for (const registrar of [app, db]) {
    await registrar.query("select notify.use_directory('people')");
    expect((await details(db, "alice")).name).toBe(app.user + app.user);
  }
  await app.query(
    `create or replace function name_of() returns text language sql as $$select set_config('role', 'none', false)$$`,
  );
  await expect(details(db, "alice")).rejects.toThrow(/cannot set parameter "role"/);
});

test("a lookup that fails holds the mail until it works, and doesn't stop publishing", async () => {
  const db = await furnished(cluster);
  const create = "create view people as select 'bob' as recipient, 'bob@example.com' as email";
  await db.query(`${create}; select notify.use_directory('people'); drop view people`);
  await db.call("set_template", { kind: "reply", title: "For {{ recipient.name }}", locale: "de" });
  await db.call("publish", { recipient: "bob", kind: "reply" });
  expect(await db.column("select title from notify.inbox")).toEqual(["Reply"]);
  const held = await until(() =>
    db.row("select status, last_error from notify.deliveries where last_error is not null"),
  );
  expect(held).toEqual({ status: "pending", last_error: expect.stringContaining("public.people does not exist") });

  await db.query(create);
  await db.query("select notify.set_clock(now() + interval '1 hour')");
  await expect
    .poll(() => db.column("select address from notify.captured"), { timeout: 20_000 })
    .toEqual(["bob@example.com"]);
});

test("a table that a migration has locked does not hold up the worker", async () => {
  const db = await furnished(cluster);
  await db.query("create table people (recipient text); select notify.use_directory('people')");
  const migration = db.connect();
  await migration.query("begin; lock people");
  await db.call("publish", { recipient: "alice", kind: "news" });
  await expect
    .poll(() => db.column("select last_error from notify.deliveries"), { timeout: 20_000 })
    .toEqual([expect.stringContaining("lock")]);
  await migration.query("commit");
  expect(await sent(db, "news")).toHaveLength(1);
});

test("phone numbers and other addresses are normalised, and merge by name", async () => {
  const db = await furnished(cluster);
  await db.query(`
    select notify.set_provider(name, 'capture', jsonb_build_object('channel', name)) from unnest('{sms,slack}'::text[]) name;
    select notify.define_kind('alert', '{sms,slack}'), notify.set_recipient('bob', addresses => '{"fax": "1"}');
    create view people as select 'bob' as recipient, '+1 (415) 555-0100' as phone, '{"Slack": "U1", "x": 7}'::jsonb as addresses;
    select notify.use_directory('people')`);
  expect((await sent(db, "alert", { to: "bob" })).map((message) => message.address).sort()).toEqual([
    "+14155550100",
    "U1",
  ]);
});
