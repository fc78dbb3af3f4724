// Rows are written without the executor, so all that it would have seen to is checked here.

import { expect, test } from "vitest";
import { type Database, seeded, startCluster, until } from "../harness/index.ts";

const cluster = await startCluster({ wal_level: "logical" });
const PUBLISH = "select notify.publish($1, 'note', key => $2)";
const count = (db: Database) => db.value("select count(*) from notify.inbox");

async function checkIndexes(db: Database) {
  const checked = await db.rows(`create extension if not exists amcheck;
    select bt_index_parent_check(oid, heapallindexed => true) from pg_class
    where relnamespace = 'notify_private'::regnamespace and relkind = 'i'`);
  expect(checked.length).toBeGreaterThan(10);
}

test("indexes stay whole through races, savepoints, rebuilds and a crash", async () => {
  const db = await cluster.database();
  const random = seeded(3);
  const committed = new Set<string>();
  let busy = true;
  const publishers = Array.from({ length: 4 }, async () => {
    const session = db.connect();
    while (busy) {
      const [key, undone] = [`k${random.int(0, 3) + Math.floor(committed.size / 4)}`, random.chance(0.3)];
      const recipients = ["a", "b", "c", "d", "e"].filter(() => random.chance(0.6));
      await session.query(`begin; savepoint s;
        select notify.publish_many('{${recipients}}', 'note', key => '${key}', subject => '${key}');
        ${undone ? "rollback to s;" : ""} commit`);
      if (!undone) recipients.forEach((recipient) => committed.add(`${recipient} ${key}`));
    }
  });
  const rebuild = async () => {
    for (const statement of [
      "create index concurrently extra on notify_private.items (upper(key)) where recipient > 'b'",
      "reindex table concurrently notify_private.items",
      "vacuum notify_private.items",
      "reindex index concurrently notify_private.items_identity",
      "drop index concurrently notify_private.extra",
      "create index concurrently extra on notify_private.items (kind, lower(recipient))",
    ]) {
      const before = committed.size;
      await until(() => committed.size > before + 100);
      await db.query(statement);
    }
  };
  await Promise.all([...publishers, rebuild().finally(() => (busy = false))]);

  for (const crashed of [false, true]) {
    if (crashed) await cluster.restart("immediate");
    await checkIndexes(db);
    expect((await db.column("select recipient || ' ' || key from notify.inbox")).sort()).toEqual([...committed].sort());
  }
});

test("the identity's index may be replaced by one of another name", async () => {
  const db = await cluster.database();
  await db.query(PUBLISH, ["alice", "k"]);
  await db.query("create unique index twin on notify_private.items (identity, recipient) where identity is not null");
  await db.query("drop index notify_private.items_identity");
  expect(await db.value(PUBLISH, ["alice", "k"])).toBeNull();
  expect(await db.value("select notify.publish_many('{adam,alice,bob}', 'note', key => 'k')")).toBe(2);
});

test("a DBA's own unique index is enforced", async () => {
  const db = await cluster.database();
  await db.query("create unique index items_identity_key on notify_private.items (key)");
  await db.query(PUBLISH, ["alice", "k"]);
  expect(await db.error(PUBLISH, ["bob", "k"])).toMatchObject({ code: "23505" });
  await db.query(PUBLISH, ["bob", "other"]);
  await checkIndexes(db);
});

test.each(["sql as 'select upper($1)'", "plpgsql as 'begin return upper($1); end'"])(
  "a function in a DBA's index ignores the publisher's search path: %s",
  async (definition) => {
    const db = await cluster.database();
    const app = await db.role("app");
    await db.query(`create function shout(text) returns text immutable language ${definition};
      create index on notify_private.items (shout(recipient));
      create schema own authorization ${app.user}`);
    await app.query(`create function own.upper(text) returns text immutable language plpgsql
      as $$ begin raise 'ran as %', current_user; end $$; set search_path = own, pg_catalog`);
    for (const key of ["a", "b", "c"]) await app.query(PUBLISH, ["alice", key]);
    expect(await count(db)).toBe(3);
    await checkIndexes(db);
  },
);

test("a row trigger, such as pg_repack adds, sees every row", async () => {
  const db = await cluster.database();
  await db.query(PUBLISH, ["early", "k"]);
  await db.query(`create table seen (recipient text);
    create function note() returns trigger language plpgsql
      as 'begin insert into public.seen values (new.recipient); return null; end';
    create trigger copy after insert on notify_private.items for each row execute function note()`);
  await db.query("select notify.publish('alice', 'note')");
  expect(await db.value("select notify.publish_many('{bob,early,fay}', 'note', key => 'k')")).toBe(2);
  expect(await db.column("table seen order by 1")).toEqual(["alice", "bob", "fay"]);
});

test("logical decoding sees committed rows and no others", async () => {
  const db = await cluster.database();
  await db.query("select pg_create_logical_replication_slot('slot', 'test_decoding', temporary => true)");
  await db.query("select notify.publish('plain', 'note'), notify.publish('keyed', 'note', key => 'k')");
  await db.query("select notify.publish_many('{first,keyed,last}', 'note', key => 'k')");
  await db.query("begin; savepoint s; select notify.publish('undone', 'note', key => 'k'); rollback to s; commit");
  const decoded = await db.column(`select substring(data from 'recipient\\[text\\]:''(\\w+)')
    from pg_logical_slot_get_changes('slot', null, null) where data like 'table notify_private.items: INSERT%'`);
  expect(decoded).toEqual(["plain", "keyed", "first", "last"]);
  await db.query("select pg_drop_replication_slot('slot')");
});

test("every table can be changed under a publication of all tables", async () => {
  const db = await cluster.database();
  await db.query("create publication everything for all tables");
  const tables = await db.column("select tablename from pg_publication_tables where schemaname = 'notify_private'");
  expect(tables).toContain("alarms");
  for (const table of tables) await db.query(`delete from notify_private.${table} where false`);
});

test("a read-only transaction and a standby refuse to publish", async () => {
  const db = await cluster.database();
  await db.query(PUBLISH, ["alice", "k"]);
  const [standby, reader] = [(await cluster.standby()).open(db.name), db.connect()];
  await reader.query("set default_transaction_read_only = on");
  for (const session of [reader, standby]) {
    for (const key of [null, "k", "new"]) expect((await session.error(PUBLISH, ["alice", key])).code).toBe("25006");
  }
  expect(await count(standby)).toBe(1);
});
