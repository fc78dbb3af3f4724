// The lists come from the catalog, so a new function or view fails here until it is given a level.

import { expect, test } from "vitest";
import { type Session, startCluster } from "../harness/index.ts";

const cluster = await startCluster();
const db = await cluster.database();

const words = (text: string) => text.trim().split(/\s+/);

const PUBLISHING = words("publish publish_many publish_topic withdraw revise withdraw_all apply adopt");
const READING = words(`
  feed counts inbox_version take_undelivered mark_delivered mark_seen mark_read mark_unread archive unarchive resolve
  dismiss delete snooze mark_all_seen mark_all_read delete_read preferences set_preference remove_preference`);
const SERVING = words(`
  catch_up wake_key verify_token add_device remove_device push_key unsubscribe unsubscribe_info receive_callback apply_remote`);
const ADMIN_ONLY = words(`
  set_provider remove_provider providers pause resume configure remove_setting settings activate
  grant_access remove_access grants create_remote_key remove_remote_key remote_keys`);

const uses = await db.rows(`
  select proname as name, format('select notify.%I(%s)', proname,
           (select string_agg('null::' || type::regtype, ', ') from unnest(proargtypes) type)) as sql
  from pg_proc where pronamespace = 'notify'::regnamespace
  union all
  select relname, format('select * from notify.%I', relname) from pg_class where relnamespace = 'notify'::regnamespace`);
const everything = uses.map(({ name }) => name);
const APP = everything.filter((name) => !ADMIN_ONLY.includes(name));

/** What gets past Postgres' privileges, be it only to have its null arguments refused. */
async function usable(session: Session): Promise<Set<string>> {
  const names = new Set<string>();
  for (const { name, sql } of uses) {
    await session.query("begin");
    const error = await session.query(sql).then(
      () => undefined,
      (error) => error,
    );
    await session.query("rollback");
    expect(error?.code ?? "", `${sql}: ${error?.message}`).not.toMatch(/^XX|^42[^57]/);
    if (!/^permission denied/.test(error?.message)) names.add(name);
  }
  return names;
}

test.each([
  [undefined, []],
  ["publisher", PUBLISHING],
  ["recipient", [...READING, "my_inbox"]],
  ["gateway", [...READING, ...SERVING]],
  ["app", APP],
  ["admin", everything],
])("the level %s can use exactly its functions and views", async (level, expected) => {
  const session = await db.role(level);
  expect(await usable(session)).toEqual(new Set(expected));
  expect(await db.value("select has_schema_privilege($1, 'notify_private', 'usage')", [session.user])).toBe(false);
  const tables = await db.column(
    `select relname from pg_class where relkind in ('r', 'v') and case relnamespace
       when 'notify_private'::regnamespace then has_table_privilege($1, oid, 'select, insert, update, delete, truncate, trigger')
       when 'notify'::regnamespace then has_table_privilege($1, oid, 'insert, update, delete, trigger') end`,
    [session.user],
  );
  expect(tables).toEqual([]);
});

test("every name in a level exists", async () => {
  const listed = await db.column("select distinct name from notify_private.levels");
  expect([...listed, ...ADMIN_ONLY].filter((name) => !everything.includes(name))).toEqual([]);
});

test("levels add up, and go one at a time or all at once", async () => {
  const session = await db.role("publisher");
  await db.call("grant_access", { role: session.user, level: " Recipient" });
  expect(await usable(session)).toEqual(new Set([...PUBLISHING, ...READING, "my_inbox"]));
  expect(await db.call("remove_access", { role: session.user, level: "recipient" })).toBe(true);
  expect(await usable(session)).toEqual(new Set(PUBLISHING));
  expect(await db.call("remove_access", { role: session.user })).toBe(true);
  await db.query(`drop role ${session.user}`);
});

test("the database's owner has app, and can read the private tables but not change them", async () => {
  const { user } = await db.role();
  const owner = (await cluster.database({ options: `owner ${user}` })).connect(user);
  expect(await usable(owner)).toEqual(new Set(APP));
  await owner.query("select notify.publish('alice', 'note')");
  expect(await owner.value("select count(*) from notify_private.items")).toBe(1);
  expect((await owner.error("delete from notify_private.items")).code).toBe("42501");
});

test("the installer's default privileges give nobody anything", async () => {
  const fresh = await cluster.database({ extension: false });
  const { user } = await fresh.role();
  for (const things of ["tables", "functions", "sequences", "schemas"]) {
    await fresh.query(`alter default privileges grant all on ${things} to public, ${user}`);
  }
  await fresh.query("create extension easy_ping");
  const granted = await fresh.column(
    `with ours as (select oid from pg_namespace where nspname in ('notify', 'notify_private'))
     select oid::regnamespace::text from ours where has_schema_privilege($1, oid, 'usage, create')
     union all select proname from pg_proc where pronamespace in (table ours) and has_function_privilege($1, oid, 'execute')
     union all select relname from pg_class
     where relnamespace in (table ours) and relkind <> 'i' and has_table_privilege($1, oid, 'select, insert, update, delete, trigger')`,
    [user],
  );
  expect(granted).toEqual([]);
});

test("a grant that can't be honoured is refused", async () => {
  const { user } = await db.role();
  await db.refuses("select notify.grant_access('nobody', 'app')", "42704", /role "nobody"/);
  await db.refuses("select notify.grant_access('public', 'app')", "42704", /role "public"/);
  await db.refuses("select notify.grant_access($1, 'reader')", "22023", /level "reader"/, [user]);
  await db.refuses("select notify.grant_access($1, 'gateway', tenant => 't')", "22023", /can't be bound/, [user]);
});
