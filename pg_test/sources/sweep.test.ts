// The worker's side of reminders: timing, faults, cancelling and cost.

import { expect, test } from "vitest";
import { startCluster, until } from "../harness/index.ts";
import { faults, remind, runAt, titles, withInvoices } from "./invoices.ts";

const cluster = await startCluster();

test("the worker makes a reminder at its time, and finds a row added later", async () => {
  const db = await withInvoices(cluster);
  await db.query("insert into invoices values (1, 'alice', '2027-06-10')");
  await remind(db);
  await db.setClock("2027-06-10T08:59:59Z");
  const made = await until(() => db.value("select created_at from notify.inbox"));
  expect(made >= new Date("2027-06-10T09:00:00Z")).toBe(true);
  await db.query("insert into invoices values (2, 'alice', '2027-06-10')");
  await until(async () => (await titles(db)).length === 2, { timeout: 40_000 });
});

test("unsent deliveries stop when the row leaves the view or its date moves", async () => {
  const db = await withInvoices(cluster);
  await db.query(`
    select notify.set_provider('mail', 'capture', '{"channel": "email"}'), notify.set_recipient('alice', email => 'a@example.com');
    select notify.define_kind('due', channels => '{inbox,email}', title => '{{ id }}'), notify.set_route('due', 'email', delay => '1 hour');
    insert into invoices select n, 'alice', '2027-06-10' from generate_series(1, 4) n`);
  await remind(db);
  await runAt(db, "2027-06-10T09:00Z");
  await db.query(`update invoices set paid = true where id = 1; update invoices set due = '2027-06-20' where id = 2;
                  update invoices set customer = 'bob' where id = 3`);
  await runAt(db, "2027-06-10T10:01Z");
  await expect
    .poll(() =>
      db.column("select status from notify.deliveries where recipient = 'alice' and channel = 'email' order by status"),
    )
    .toEqual(["cancelled", "cancelled", "cancelled", "sent"]);
  expect(await db.column("select title from notify.captured")).toEqual(["4"]);
});

test("a broken reminder or row stops no other, and shows in health() until it is mended", async () => {
  const db = await withInvoices(cluster);
  await db.query(`insert into invoices select n, nullif('alice', case when n = 5 then 'alice' end), '2027-06-10' from generate_series(1, 9) n;
                  create view doomed as select * from unpaid`);
  await remind(db, { name: "a", source: "doomed" });
  await remind(db);
  await db.query("drop view doomed");
  await db.setClock("2027-06-10T12:00Z");
  await expect
    .poll(() => faults(db))
    .toMatch(/reminder a: .*doomed does not exist[^]*reminder r: row 5: .*recipient is null/);
  expect(await titles(db)).toHaveLength(8);
  await db.query(
    "update invoices set customer = 'bob' where id = 5; create view doomed as select * from unpaid where false",
  );
  await runAt(db, "2027-06-10T13:00Z");
  await expect.poll(() => faults(db)).not.toMatch(/reminder/);
  expect(await titles(db)).toHaveLength(9);
});

test("large rows are read a few at a time, and one that is too large is passed over", async () => {
  const db = await withInvoices(cluster);
  await db.query(`
    select notify.set_provider('mail', 'capture', '{"channel": "email"}'), notify.set_recipient('alice', email => 'a@example.com');
    select notify.define_kind('due', channels => '{inbox,email}', title => '{{ id }}'), notify.set_route('due', 'email', delay => '1 hour');
    alter table invoices add scan text default '';
    create view scanned as select id, customer as recipient, due, scan from invoices where not paid;
    insert into invoices select n, 'alice', '2027-06-10' from generate_series(1, 9) n;
    update invoices set scan = repeat('x', 17 << 20) where id = 5`);
  await remind(db, { source: "scanned" });
  await db.setClock("2027-06-10T12:00Z");
  await expect.poll(() => faults(db), { timeout: 40_000 }).toMatch(/row 5 is over the limit of 16 MiB/);
  expect((await titles(db)).sort().join("")).toBe("12346789");

  await db.query(`
    update invoices set scan = repeat('x', 17 << 20) where id = 2;
    update invoices set paid = true where id in (1, 9)`);
  await runAt(db, "2027-06-10T14:00Z");
  const sent = () => db.column("select title from notify.captured order by 1");
  await expect.poll(sent, { timeout: 40_000 }).toEqual([..."234678"]);
});

test("a source that is locked or never answers holds up no delivery", async () => {
  const db = await withInvoices(cluster);
  await db.query(`
    select notify.set_provider('mail', 'capture', '{"channel": "email"}'), notify.set_recipient('alice', email => 'a@example.com');
    create view slow as select * from unpaid where pg_sleep(id)::text = '';
    create table locked as select * from unpaid;
    insert into invoices values (600, 'alice', '2027-06-10')`);
  await remind(db, { name: "locked", source: "locked" });
  await remind(db, { name: "slow", source: "slow" });
  await db.connect().query("begin; lock locked");
  await db.setClock("2027-06-10T12:00Z");
  await expect.poll(() => faults(db), { timeout: 40_000 }).toMatch(/reminder locked: [^]*reminder slow: /);
  await db.call("publish", {
    recipient: "alice",
    kind: "due",
    data: { id: 1, reminder: { offset: 0 } },
    channels: ["email"],
  });
  await expect.poll(() => db.column("select title from notify.captured"), { timeout: 4000 }).toEqual(["1: 0"]);
});

test("a sweep reads the rows that are due, and one with nothing to do writes nothing", async () => {
  const db = await withInvoices(cluster);
  await db.query(
    `insert into invoices select n, 'p' || n, date '2027-06-10' - 500 + n % 1000 from generate_series(1, 50000) n; analyze invoices`,
  );
  await db.setClock("2027-06-10T12:00Z");
  await db.query("begin");
  await remind(db, { offset_days: [-3, 0], repeat_every_days: 100, grace_days: 0 });
  await db.call("run");
  expect(await db.value("select count(*) from notify.inbox")).toBe(7 * 50);
  const read = "select seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables where relname = 'invoices'";
  expect(await db.value(read)).toBeLessThan(10 * 7 * 50);
  await db.query("commit");
  await db.query("begin; select notify.run()");
  expect(await db.value("select pg_current_xact_id_if_assigned()")).toBeNull();
});

test("more rows on one day than a page of keys holds are each seen once", async () => {
  const db = await withInvoices(cluster);
  await db.query(
    "insert into invoices select n, 'p' || n % 50, '2027-06-10' from generate_series(1, 20500) n; analyze invoices",
  );
  await remind(db);
  const counts =
    "select count(*) as rows, count(distinct id) as ids from notify.preview_reminder('r', '2027-06-10', max_rows => 30000)";
  expect(await db.row(counts)).toEqual({ rows: 20500, ids: 20500 });
});
