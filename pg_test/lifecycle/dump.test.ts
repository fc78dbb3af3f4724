import { expect, test } from "vitest";
import { type Database, startCluster, startSmtp, until } from "../harness/index.ts";
import { feed, follow, publish, publishSeries, titles } from "../inbox/support.ts";
import { configure, contentsOf, LEFT_OUT, populate } from "./support.ts";

// With no worker, the tables hold still.
const still = await startCluster({ shared_preload_libraries: "" });
const other = await startCluster();

/** For tables that only a fault or a large backlog would fill. */
async function fillEmptyTables(db: Database) {
  const samples = {
    text: "x",
    uuid: "00000000-0000-0000-0000-000000000001",
    timestamptz: "2100-01-01",
    bool: "f",
    jsonb: "{}",
  };
  for (const [table, rows] of Object.entries(await contentsOf(db))) {
    const types = await db.column(
      "select typname from pg_attribute join pg_type t on t.oid = atttypid where attrelid = $1::regclass and attnum > 0 order by attnum",
      [`notify_private.${table}`],
    );
    const values = types.map((type) => `'${type.startsWith("_") ? "{}" : (samples[type as never] ?? 1)}'`);
    if (rows.length === 0) await db.query(`insert into notify_private.${table} values (${values.join(", ")})`);
  }
}

test("every table and sequence is registered for dumps", async () => {
  const db = await still.database();
  const unregistered = await db.column(`
    select relname from pg_class c join pg_depend d on (classid, objid, deptype) = ('pg_class'::regclass, c.oid, 'e')
    join pg_extension e on e.oid = refobjid and extname = 'easy_ping'
    where relkind in ('r', 'p', 'S') and c.oid <> all (extconfig) order by 1`);
  expect(unregistered).toEqual(LEFT_OUT);
  const seeded = Object.entries(await contentsOf(db)).filter(([, rows]) => rows.length > 0);
  expect(
    seeded.map(([table]) => table),
    "a restore would collide with these rows",
  ).toEqual(LEFT_OUT);
});

test("the owner's dump and a parallel restore bring back every row, link and grant", async () => {
  await still.admin.query("create role keeper login");
  const db = await still.database({ options: "owner keeper" });
  await configure(db);
  await populate(db, "alice");
  await db.query("select notify.publish_many('{bob,cy}', 'now', '{\"text\": \"all\"}'), notify.forget_recipient('cy')");
  await db.query(
    "create view people as select 'di' as recipient; select notify.use_directory('people'); alter view people owner to keeper",
  );
  const publisher = await db.role("publisher", { tenant: "acme" });
  const link = new URL(await db.value("select unsubscribe_url from notify.captured"));
  await fillEmptyTables(db);

  const copy = await still.database({ extension: false, options: "owner keeper" });
  await copy.restore(await db.dump({ user: "keeper" }), { args: ["-j", "4"] });
  const [before, after] = [await contentsOf(db), await contentsOf(copy)];
  for (const table of LEFT_OUT) after[table] = before[table]!;
  expect(after).toEqual(before);

  await copy.call("unsubscribe", { token: link.searchParams.get("token") });
  expect(
    await copy.value("select enabled from notify.preferences('alice') where kind = 'now' and channel = 'email'"),
  ).toBe(false);
  expect(await copy.call("wake_key", { recipient: "alice" })).toBe(await db.call("wake_key", { recipient: "alice" }));
  expect(await publish(copy, "still forgotten", { recipient: "cy" })).toBeNull();
  expect(await publish(copy, "a duplicate", { kind: "now", key: "alice" })).toBeNull();
  const restored = copy.connect(publisher.user);
  await restored.refuses("select notify.publish('alice', 'note')", "42501", /bound to tenant/);
  expect(before.items!.join()).not.toContain(await publish(restored, "new", { tenant: "acme" }));
  await copy.dump({ user: "keeper" });
});

test("a copy in another cluster, without the roles, sends nothing until it is activated", async () => {
  const [db, smtp] = [await still.database(), await startSmtp()];
  await db.role("app");
  await db.sendMailTo(smtp);
  await db.call("set_recipient", { recipient: "alice", email: "alice@example.com" });
  const next = await follow(db);
  await publishSeries(db, 3, "channels => '{inbox,email}'");
  const { as_of } = await feed(db);

  const copy = await other.database({ extension: false });
  await copy.restore(await db.dump(), { args: ["-j", "2", "--no-acl"] });
  expect((await next(copy)).reset).toBe(true);
  await copy.refuses("select notify.mark_all_read('alice', $1)", "22023", /before a restore/, [as_of]);

  // Its wake-up shows that the worker has been here since.
  await copy.query("listen easy_ping");
  await publish(copy, "4");
  await until(() => copy.notifications.length);
  expect((await next(copy)).items).toEqual(["4"]);
  expect(await titles(copy)).toEqual(["4", "3", "2", "1"]);
  expect((await copy.column("select hint from notify.health() where not ok")).join()).toContain("activate");
  expect(await copy.value("select count(*) from notify_private.outbox where channel = 'email'")).toBe(3);
  expect(smtp.messages).toEqual([]);

  await copy.query("select notify.activate('send')");
  expect((await smtp.received(3)).map(({ subject }) => subject).sort()).toEqual(["1", "2", "3"]);
});
