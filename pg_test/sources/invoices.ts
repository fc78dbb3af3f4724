// A table of invoices with a reminder on it.

import type { Cluster, Database, Row, Session } from "../harness/index.ts";

export async function withInvoices(cluster: Cluster): Promise<Database> {
  const db = await cluster.database();
  await db.setClock("2027-06-01T00:00:00Z");
  await db.query(`
    create table invoices (id int primary key, customer text, due date, paid boolean default false);
    create index on invoices (due);
    create view unpaid as select id, customer as recipient, due from invoices where not paid;
    select notify.define_kind('due', title => '{{ id }}: {{ reminder.offset }}')`);
  return db;
}

export function remind(db: Session, args: Row = {}): Promise<unknown> {
  return db.call("define_reminder", { name: "r", source: "unpaid", date_column: "due", kind: "due", ...args });
}

/** Moves the clock, and does the work that is due then. */
export async function runAt(db: Database, time: string): Promise<void> {
  await db.setClock(time);
  await db.call("run");
}

export function titles(db: Session): Promise<string[]> {
  return db.column("select title from notify.inbox order by created_at, title");
}

export async function faults(db: Session): Promise<string> {
  return (await db.column("select detail from notify.health() where not ok")).join("\n");
}
