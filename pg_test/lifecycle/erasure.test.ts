import { expect, test } from "vitest";
import { type Database, startCluster, startSink, until } from "../harness/index.ts";
import { publish, titles } from "../inbox/support.ts";
import { configure, contentsOf, populate } from "./support.ts";

const still = await startCluster({ shared_preload_libraries: "" });
const working = await startCluster();

async function tablesNaming(db: Database, text: string): Promise<string[]> {
  const contents = Object.entries(await contentsOf(db));
  return contents.filter(([, rows]) => rows.some((row) => row.includes(text))).map(([table]) => table);
}

function tablesWith(db: Database, column: string): Promise<string[]> {
  const sql = `select table_name::text from information_schema.columns join information_schema.tables using (table_schema, table_name)
               where table_schema = 'notify_private' and table_type = 'BASE TABLE' and udt_name in ('text', '_text')
                 and column_name in ($1::text, $1 || 's') order by 1`;
  return db.column(sql, [column]);
}

/** One that covers no item. Real ones need a worker, which soon removes them. */
function addWatermark(db: Database, recipient: string, tenant: string): Promise<unknown> {
  const sql = `insert into notify_private.watermarks
               values ($1, $2, false, null, null, now(), '-infinity', 0, 0, '{}', null, $3, $3, true, $3, now(), $3)`;
  return db.query(sql, [recipient, tenant, "0".repeat(32)]);
}

test("export and erasure cover every table that names a recipient, and nobody else's rows", async () => {
  const db = await still.database();
  await configure(db);
  for (const name of ["alice", "bob"]) await populate(db, name);
  await addWatermark(db, "alice", "");
  await db.query("select notify.suppress('email', 'Alice@example.com')");
  expect(await tablesNaming(db, "alice")).toEqual(expect.arrayContaining(await tablesWith(db, "recipient")));

  const { recipient, ...sections } = await db.call("export_recipient", { recipient: "alice" });
  const bobs = await db.call("export_recipient", { recipient: "bob" });
  expect(Object.keys(sections).filter((name) => sections[name].length === 0)).toEqual([]);
  expect(sections.deliveries.map(({ status }: any) => status).sort()).toEqual(["pending", "sending", "sent"]);
  expect(sections.items).toMatchObject(Array(3).fill({ recipient, data: { text: "for alice" } }));
  expect(JSON.stringify(sections)).not.toContain("bob");

  expect(await db.call("forget_recipient", { recipient })).toBe(3);
  expect(await tablesNaming(db, "alice")).toEqual([]);
  expect(await db.call("export_recipient", { recipient: "bob" })).toEqual(bobs);
});

test("what a person did goes from other inboxes, and a retry doesn't bring it back", async () => {
  const db = await still.database();
  await configure(db);
  await populate(db, "bob");
  const act = `select notify.publish_many('{bob,cy}', kind, '{"text": "alice replied"}', key => 'alice:1', actor => 'alice')
               from unnest('{now,later}'::text[]) kind`;
  await db.query(`${act}; select notify.run()`);
  expect(await db.call("forget_recipient", { recipient: "alice" })).toBe(4);
  expect(await db.column(act)).toEqual([0, 0]);
  await db.query("select notify.set_clock(now() + '2 days'); select notify.run()");
  expect(await tablesNaming(db, "alice")).toEqual([]);
  expect(await titles(db, { recipient: "bob" })).toEqual(["for bob", "for bob"]);
});

test("late publishes are turned away where the person was erased, for 30 days or until they are set again", async () => {
  const db = await still.database();
  const outcome = (recipient: string, tenant: string) =>
    db.value("select outcome from notify.apply($1)", [JSON.stringify([{ recipient, tenant, kind: "note" }])]);
  await publish(db, "kept", { tenant: "globex" });
  await db.query(
    "select notify.forget_recipient('alice', 'acme'), notify.forget_recipient('bob'), notify.forget_recipient('cy')",
  );
  expect(await titles(db, { tenant: "globex" })).toEqual(["kept"]);
  expect([await outcome("alice", "acme"), await outcome("alice", "globex"), await outcome("bob", "globex")]).toEqual([
    "forgotten",
    "created",
    "forgotten",
  ]);
  expect(await db.value("select notify.publish_many('{alice,bob,di}', 'note', tenant => 'acme')")).toBe(1);
  await db.call("set_recipient", { recipient: "bob", name: "Bob" });
  await db.query("select notify.set_clock(now() + '29 days')");
  expect([await outcome("bob", ""), await outcome("cy", "")]).toEqual(["created", "forgotten"]);
  await db.query("select notify.set_clock(now() + '31 days')");
  expect(await outcome("cy", "")).toBe("created");
});

test("erasing a tenant leaves no row of it in any table, and all of the others'", async () => {
  const db = await still.database();
  await configure(db, "acme");
  await populate(db, "alice", "acme");
  await populate(db, "bob", "globex");
  await db.query(`
    select notify.publish_many('{alice,cy}', 'now', '{"text": "all of acme"}', tenant => 'acme');
    select notify.create_remote_key('erp', 'acme');
    create view invoices as select 1 as id, 'alice' as recipient, current_date + 9 as due;
    select notify.define_reminder('due', 'invoices', 'due', 'now', '{0}', tenant => 'acme')`);
  await addWatermark(db, "alice", "acme");
  await db.role("publisher", { tenant: "acme" });
  const ofTenant = async () => (await tablesNaming(db, "acme")).filter((table) => table !== "settings");
  expect(await ofTenant()).toEqual(expect.arrayContaining(await tablesWith(db, "tenant")));

  const bobs = await db.call("export_recipient", { recipient: "bob" });
  expect(await db.call("forget_tenant", { tenant: "acme" })).toBe(5);
  expect([await ofTenant(), await tablesNaming(db, "alice")]).toEqual([[], []]);
  expect(await db.call("export_recipient", { recipient: "bob" })).toEqual(bobs);
  await db.refuses("select notify.forget_tenant('')", "22023", /tenant is empty/);
});

test("a send in flight is neither retried nor logged", async () => {
  const db = await working.database();
  const sink = await startSink(() => "hang");
  await db.call("set_provider", { name: "hook", type: "webhook", config: { url: sink.url, timeout: 2 } });
  await db.query("select notify.publish_many('{alice,bob}', 'note', channels => '{webhook}')");
  await sink.received(2);
  await db.call("forget_recipient", { recipient: "alice" });
  await until(() => db.value("select status = 'pending' from notify.deliveries where recipient = 'bob'"));
  await until(() => db.value("select count(*) = 0 from notify_private.parcels"));
  expect(await tablesNaming(db, "alice")).toEqual([]);
});

test("what the worker wrote while the erasure was uncommitted is swept", async () => {
  const db = await working.database();
  await configure(db);
  await db.call("set_route", { kind: "now", channel: "email" });
  await working.reload({ "easy_ping.sending": "off" });
  await publish(db, "", { kind: "now", data: { text: "hi" }, address: { email: "a@example.com" } });
  const eraser = db.connect();
  await eraser.query("begin; select notify.forget_recipient('alice')");
  await working.reload({ "easy_ping.sending": "on" });
  await until(() => db.value("select status = 'sent' from notify.deliveries"));
  await eraser.query("commit; select notify.set_clock(now() + '1 hour')");
  await until(async () => (await tablesNaming(db, "alice")).length === 0);
});

const LATE = `select notify.publish('alice', 'now', '{"text": "for alice"}', address => '{"email": "alice@example.com"}'),
                     notify.publish('bob', 'later', '{"text": "from alice"}', actor => 'alice')`;
const sealedIds = (db: Database) => db.value("select count(sealed) from notify_private.forgotten");

test.each([
  ["before the erasure", false],
  ["while the erasure was uncommitted", true],
])("run() erases a publish that began %s and committed after it", async (_, during) => {
  const db = await still.database();
  await configure(db);
  const publisher = db.connect();
  if (!during) await publisher.query(`begin; ${LATE}`);
  await db.query("begin; select notify.forget_recipient('alice'); select notify.run(), notify.run()");
  if (during) await publisher.query(`begin; ${LATE}`);
  await db.query("commit");
  for (let pass = 0; pass < 3; pass++) await db.call("run");
  await publisher.query("commit");
  expect(await tablesNaming(db, "alice")).toContain("items");
  await until(async () => {
    await db.call("run");
    return (await tablesNaming(db, "alice")).length === 0;
  });
  await db.call("run");
  expect(await sealedIds(db)).toBe(0);
});

test("the worker erases such a publish, unless the person has been set again", async () => {
  const db = await working.database();
  await configure(db);
  const publisher = db.connect();
  await publisher.query(`begin; ${LATE}; select notify.publish('cy', 'note')`);
  await db.query("select notify.forget_recipient('alice'), notify.forget_recipient('cy')");
  await db.call("set_recipient", { recipient: "cy", name: "Cy" });
  await publisher.query("commit");
  await until(async () => {
    await db.query("select notify.set_clock(notify_private.now() + '2 minutes')");
    return (await tablesNaming(db, "alice")).length === 0 && (await sealedIds(db)) === 0;
  });
  expect(await db.column("select recipient from notify.inbox")).toEqual(["cy"]);
});
