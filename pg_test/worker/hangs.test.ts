import { expect, test } from "vitest";
import { startApp } from "../delivery/app.ts";
import { type Database, startCluster } from "../harness/index.ts";
import { remind, runAt, withInvoices } from "../sources/invoices.ts";

const working = await startCluster();
const still = await startCluster({ shared_preload_libraries: "" });

/** `answers()` never does while `stuck` has a row, and `tries` counts those calls. */
const STUCK = `
  create table stuck (); create sequence tries;
  create function answers() returns boolean language sql as
    'select count(*) = 0 from (select nextval(''tries''), pg_sleep(600) from stuck) s';`;
const tries = (db: Database) => db.value("select last_value from tries");

test("a directory that hangs twice is left alone for a while, and its mail goes once it answers", async () => {
  const app = await startApp(working);
  await app.db.query(`${STUCK}
    create view people as select 'alice' as recipient where (select answers());
    select notify.use_directory('people');
    insert into stuck default values`);
  await app.db.query("select notify.publish('alice', 'note', tenant => n::text) from generate_series(1, 3) n");
  await app.count(3, "status = 'pending' and last_error like '%took over 10 seconds'", 45_000);
  expect(await tries(app.db)).toBe(2);
  await app.db.query("delete from stuck; select notify.set_clock(now() + '2 minutes')");
  await app.count(3);
}, 90_000);

test("a reminder's source that hangs twice is not asked about each of its unsent items", async () => {
  const db = await withInvoices(still);
  await db.query(`${STUCK}
    create view slow as select * from unpaid where (select answers());
    select notify.set_provider('mail', 'capture'), notify.set_recipient('alice', email => 'a@example.com');
    select notify.define_kind('due', '{email}', '{{ id }}'), notify.set_route('due', 'email', delay => '1 hour');
    insert into invoices select n, 'alice', date '2027-06-10' + n from generate_series(0, 1) n`);
  await remind(db, { source: "slow", offset_days: [-1, 0], grace_days: 0 });
  await runAt(db, "2027-06-10T09:00Z");
  await db.query("insert into stuck default values");
  await runAt(db, "2027-06-10T10:01Z");
  expect(await tries(db)).toBe(2);
  expect(await db.column("select title from notify.captured order by 1")).toEqual(["0", "1"]);
}, 90_000);
