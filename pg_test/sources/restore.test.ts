import { expect, test } from "vitest";
import { startCluster, until } from "../harness/index.ts";
import { remind, runAt, withInvoices } from "./invoices.ts";

const cluster = await startCluster();

async function original() {
  const db = await withInvoices(cluster);
  await db.query(`
    create table events (id int, who text) partition by hash (id);
    create table even partition of events for values with (modulus 2, remainder 0);
    create table odd (who text, id int);
    alter table events attach partition odd for values with (modulus 2, remainder 1);
    insert into events select n, 'old' from generate_series(1, 20000) n;
    select notify.define_trigger('t', 'events', '{insert}', $$ select new.who as recipient, 'event' as kind $$);
    insert into invoices values (1, 'alice', '2027-06-10'), (2, 'bob', '2027-06-20')`);
  await remind(db);
  await runAt(db, "2027-06-10T12:00Z");
  return db;
}

const RECIPIENTS = "select recipient from notify.inbox order by recipient";

test("a parallel restore fires nothing, and both kinds of source then carry on", async () => {
  const copy = await cluster.database({ extension: false });
  await copy.restore(await (await original()).dump(), { args: ["-j", "4"] });
  expect(await copy.column(RECIPIENTS)).toEqual(["alice"]);
  await copy.query("insert into events select n, 'new' from generate_series(1, 4) n");
  await copy.setClock("2027-06-10T13:00Z");
  await copy.query("select notify.activate('send'); select notify.run()");
  await copy.setClock("2027-06-20T12:00Z");
  await until(async () => (await copy.column(RECIPIENTS)).includes("bob"));
  expect(await copy.column(RECIPIENTS)).toEqual(["alice", "bob", "new", "new", "new", "new"]);
});

test("rows restored into a table that already has the trigger are not news", async () => {
  const db = await original();
  await db.restore(await db.dump({ args: ["--data-only", "-t", "odd"] }));
  expect(await db.value("select count(*) from events")).toBeGreaterThan(20000);
  expect(await db.column(RECIPIENTS)).toEqual(["alice"]);
});
