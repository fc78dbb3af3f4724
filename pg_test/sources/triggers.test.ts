import { expect, test } from "vitest";
import { type Session, startCluster } from "../harness/index.ts";

const cluster = await startCluster();

async function withTasks() {
  const db = await cluster.database();
  await db.query("create table tasks (id int primary key, owner text, name text, cost numeric)");
  return db;
}

const OWNER = "select new.owner as recipient, 'task' as kind, new.name as title";
const define = (db: Session, query: string, events = ["insert"], source = "tasks") =>
  db.call("define_trigger", { name: "t", source, events, query });
const titles = (db: Session) => db.column("select title from notify.inbox order by title");

test("columns become arguments and data, and commit or roll back with the row", async () => {
  const db = await withTasks();
  await define(
    db,
    `select new.id as recipient, 'task' as kind, 'acme' as tenant, new.id as key, 3 as revision, new.owner as actor,
            'high' as notify_severity, '{"extra": 1, "cost": 0}'::jsonb as notify_data, new.cost, tg_op; `,
  );
  await db.query("begin; insert into tasks values (1, 'dana', 'a', 1); rollback");
  await db.query("insert into tasks values (2, 'dana', 'b', 12345678901234567890.10)");
  expect(
    await db.row("select recipient, tenant, key, revision, actor, severity, data::text from notify.inbox"),
  ).toEqual({
    recipient: "2",
    tenant: "acme",
    key: "2",
    revision: 3,
    actor: "dana",
    severity: "high",
    data: '{"cost": 12345678901234567890.10, "extra": 1, "tg_op": "INSERT"}',
  });
});

test("new and old can be selected from, and a delete can withdraw", async () => {
  const db = await withTasks();
  const query = `select coalesce(n.owner, o.owner) as recipient, 'task' as kind, coalesce(n.id, o.id) as key,
                        n.name as title, n.id is null as withdrawn from new n, old o -- either may be null`;
  await define(db, query, [" INSERT", "Delete"]);
  await db.query("insert into tasks values (1, 'alice', 'a'), (2, 'alice', 'b'); delete from tasks where id = 1");
  expect(await titles(db)).toEqual(["b"]);
});

test("one change may reach more people than one apply takes", async () => {
  const db = await withTasks();
  await define(db, "select n as recipient, 'task' as kind from generate_series(1, 2100) n");
  await db.query("insert into tasks values (1)");
  expect(await db.value("select count(distinct recipient) from notify.inbox")).toBe(2100);
});

test("it follows changes to its table, in a session that has already fired it", async () => {
  const db = await withTasks();
  await define(db, "select new.owner as recipient, 'task' as kind, new.cost::text as title");
  await db.query("insert into tasks values (1, 'alice', 'a', 1)");
  await db.query("alter table tasks drop name, alter cost type text; alter table tasks rename to jobs");
  await db.query("insert into jobs values (2, 'alice', 'two')");
  expect(await titles(db)).toEqual(["1", "two"]);
  expect(await db.value("select source from notify.triggers")).toBe("jobs");
});

test("defining again replaces it, even on another table, and removing it leaves nothing", async () => {
  const db = await withTasks();
  await db.query(`create table "Other tasks" (like tasks)`);
  const insert = (id: number) =>
    db.query(`insert into tasks values (${id}, 'a', 'first'); insert into "Other tasks" values (${id}, 'a', 'other')`);
  await define(db, OWNER);
  await define(db, OWNER);
  await insert(1);
  await define(db, OWNER, ["insert"], '"Other tasks"');
  await insert(2);
  expect([await db.call("remove_trigger", { name: "t" }), await db.call("remove_trigger", { name: "t" })]).toEqual([
    true,
    false,
  ]);
  await insert(3);
  expect(await titles(db)).toEqual(["first", "other"]);
  expect(await db.value("select count(*) from pg_trigger where tgname like 'easy_ping%'")).toBe(0);
});

test("a bad definition is refused with its cause", async () => {
  const db = await withTasks();
  await db.query("create view open_tasks as select * from tasks");
  for (const [source, events, query, message] of [
    ["tasks", ["insert"], "select new.ownr as recipient, 'k' as kind", /ownr/],
    ["tasks", ["insert"], "select new.owner, 'k' as kind", /no column named recipient/],
    ["tasks", ["insert"], `${OWNER}, 1 as notify_severty`, /notify_severty/],
    ["tasks", ["insert"], `${OWNER}, new.id, old.id`, /two columns are named "id"/],
    ["tasks", ["insert"], "delete from tasks", /syntax error/],
    ["tasks", ["truncate"], OWNER, /"truncate" is not known/],
    ["tasks", [], OWNER, /events is empty/],
    ["open_tasks", ["insert"], OWNER, /not a table/],
  ] as const) {
    await db.refuses("select notify.define_trigger('t', $1, $2, $3)", "22023", message, [source, events, query]);
  }
  expect(await db.rows("select from notify.triggers")).toEqual([]);
});

test("a row that can't be published fails its statement, naming the trigger", async () => {
  const db = await withTasks();
  await define(db, OWNER);
  await db.refuses("insert into tasks values (1, null, 'a')", "22004", /trigger "t".*recipient is null/);
});

test("health() names a trigger whose table is gone, and one doesn't block DROP EXTENSION", async () => {
  const db = await withTasks();
  await db.query("create table more (like tasks)");
  await db.call("define_trigger", { name: "kept", source: "more", events: ["insert"], query: OWNER });
  await define(db, OWNER);
  await db.query("drop table tasks");
  const problem = await db.value("select detail from notify.health() where not ok and name = 'triggers'");
  expect(problem).toMatch(/trigger t: .*dropped/);
  await db.query("drop extension easy_ping; insert into more values (1)");
  expect(await db.value("select count(*) from pg_trigger where tgname like 'easy_ping%'")).toBe(0);
});
