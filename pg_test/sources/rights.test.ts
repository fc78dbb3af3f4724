// A source's SQL has its definer's rights, whoever sets it off.

import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { faults, remind, runAt, titles, withInvoices } from "./invoices.ts";

const cluster = await startCluster();

async function withApp() {
  const db = await withInvoices(cluster);
  const app = await db.role("app");
  await db.query(`create schema authorization ${app.user}; grant select, trigger on invoices to ${app.user}`);
  const trigger = (title: string, source = "invoices") =>
    `select notify.define_trigger('t', '${source}', '{insert}', $q$ select 'alice' as recipient, 'k' as kind, ${title} as title $q$)`;
  return { db, app, trigger };
}

test("a trigger runs as its definer for a superuser, and for a writer with no access at all", async () => {
  const { db, app, trigger } = await withApp();
  const writer = await db.role();
  await db.query(`grant insert on invoices to ${writer.user}`);
  await app.query("create table words as select 'mine' as word");
  await app.query(trigger("current_user || ' ' || (select word from words)"));
  await db.query("create temp table words as select 'shadow' as word; insert into invoices values (1)");
  await writer.query("insert into invoices values (2)");
  expect(await titles(db)).toEqual([`${app.user} mine`, `${app.user} mine`]);
});

test("a query can't change role, or leave settings behind", async () => {
  const { db, app, trigger } = await withApp();
  await app.query(trigger("set_config('role', 'none', false)"));
  expect((await db.error("insert into invoices values (1)")).code).toBe("42501");
  await app.query(trigger("set_config('search_path', 'planted', false)"));
  await db.query("insert into invoices values (1)");
  expect(await db.value("show search_path")).not.toContain("planted");
});

test("defining, replacing and previewing need the rights that plain SQL would", async () => {
  const { db, app, trigger } = await withApp();
  await db.query("create table secrets (word text)");
  await app.refuses(trigger("'x'", "secrets"), "42501", /may not put triggers on public.secrets/);
  await app.refuses(trigger("(select word from secrets)"), "42501", /permission denied for table secrets/);
  await app.refuses(
    "select notify.define_reminder('r', 'unpaid', 'due', 'due')",
    "42501",
    /permission denied for view unpaid/,
  );
  await db.query(trigger("'x'", "secrets"));
  await app.refuses(trigger("'x'"), "42501", /secrets/);
  await app.refuses("select notify.remove_trigger('t')", "42501", /secrets/);
  await remind(db);
  await app.refuses("select notify.preview_reminder('r')", "42501", /may not read public.unpaid/);
});

test("a reminder runs as its definer, and a policy that would hide rows is a fault", async () => {
  const { db, app } = await withApp();
  await db.query("insert into invoices values (1, 'alice', '2027-06-10'), (2, 'alice', '2027-06-20')");
  await app.query(
    "create view mine as select id, customer as recipient, due, current_user::text as title from invoices",
  );
  await remind(app, { source: "mine", kind: "k" });
  await runAt(db, "2027-06-10T12:00Z");
  await db.query("alter table invoices enable row level security");
  await runAt(db, "2027-06-20T12:00Z");
  expect(await titles(db)).toEqual([app.user]);
  await expect.poll(() => faults(db)).toMatch(/reminder r: .*row-level security/);
});

test("a view's owner gains nothing when a superuser defines the reminder", async () => {
  const { db, app } = await withApp();
  await app.query(
    "create view mine as select 1 as id, 'alice' as recipient, date '2027-06-10' as due, current_user::text as title",
  );
  await remind(db, { source: `${app.user}.mine`, kind: "k" });
  await runAt(db, "2027-06-10T12:00Z");
  expect(await titles(db)).toEqual([app.user]);
});

test("a definer who has lost access publishes nothing more", async () => {
  const { db, app, trigger } = await withApp();
  await app.query(trigger("'x'"));
  await db.call("remove_access", { role: app.user });
  await db.refuses("insert into invoices values (1)", "42501", /trigger "t"/);
});
