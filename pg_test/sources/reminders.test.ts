import { expect, test } from "vitest";
import { seeded, startCluster } from "../harness/index.ts";
import { remind, runAt, titles, withInvoices } from "./invoices.ts";

const cluster = await startCluster();

const noon = (day: number) => new Date(Date.UTC(2027, 5, day, 12)).toISOString();

test("before the date, on it, then weekly until paid", async () => {
  const db = await withInvoices(cluster);
  await remind(db, { offset_days: [0, -3], repeat_every_days: 7 });
  await db.query("insert into invoices values (1, 'alice', '2027-06-10')");
  for (let day = 2; day <= 25; day++) await runAt(db, noon(day));
  await db.query("update invoices set paid = true");
  await runAt(db, noon(31));
  expect(await db.column("select key || ' ' || title from notify.inbox order by key")).toEqual([
    "1/2027-06-07 1: -3",
    "1/2027-06-10 1: 0",
    "1/2027-06-17 1: 7",
    "1/2027-06-24 1: 14",
  ]);
});

test("a moved date is followed, a deleted row is dropped, and a rolled-back move changes nothing", async () => {
  const db = await withInvoices(cluster);
  await remind(db, { offset_days: [-1] });
  await db.query("insert into invoices select n, 'alice', '2027-06-10' from generate_series(1, 3) n");
  await runAt(db, noon(8));
  await db.query("update invoices set due = '2027-06-20' where id = 1; delete from invoices where id = 2");
  await db.query("begin; update invoices set due = '2027-06-20' where id = 3; rollback");
  await runAt(db, noon(9));
  expect(await titles(db)).toEqual(["3: -1"]);
  await runAt(db, noon(19));
  expect(await titles(db)).toEqual(["3: -1", "1: -1"]);
});

test("each recipient is reminded on their own clock and calendar", async () => {
  const db = await withInvoices(cluster);
  await db.query(`
    select notify.set_recipient('kiri', timezone => 'Pacific/Auckland'), notify.set_recipient('lou', timezone => 'America/Los_Angeles');
    create table calls as select 1 as id, unnest('{kiri,lou,nobody}'::text[]) as recipient, timestamptz '2027-06-10 03:00Z' as due`);
  await remind(db, { source: "calls", date_column: " Due", at: "8 AM", timezone: "europe/berlin" });
  const reached = async (time: string) => {
    await runAt(db, time);
    return db.column("select recipient from notify.inbox order by created_at");
  };
  expect(await reached("2027-06-09T14:59Z")).toEqual([]);
  expect(await reached("2027-06-09T15:00Z")).toEqual(["lou"]);
  expect(await reached("2027-06-09T20:00Z")).toEqual(["lou", "kiri"]);
  expect(await reached("2027-06-10T05:59Z")).toEqual(["lou", "kiri"]);
  expect(await reached("2027-06-10T06:00Z")).toEqual(["lou", "kiri", "nobody"]);
});

test("what the recipient deleted is not made again", async () => {
  const db = await withInvoices(cluster);
  await remind(db);
  await db.query("insert into invoices values (1, 'alice', '2027-06-10')");
  await runAt(db, noon(10));
  expect(await db.value("select notify.delete('alice', array(select id from notify.inbox))")).toBe(1);
  await runAt(db, noon(11));
  expect(await titles(db)).toEqual([]);
});

test("a tenant's own rule replaces the general one", async () => {
  const db = await withInvoices(cluster);
  await db.query(
    `create view shared as select 1 as id, unnest('{a,b,c}'::text[]) as tenant, 'alice' as recipient, date '2027-06-10' as due`,
  );
  await remind(db, { source: "shared" });
  await remind(db, { source: "shared", tenant: "b", offset_days: [-1] });
  await remind(db, { source: "shared", tenant: "c", enabled: false });
  await runAt(db, noon(10));
  const made = () => db.column("select tenant || ' ' || title from notify.inbox order by tenant");
  expect(await made()).toEqual(["a 1: 0", "b 1: -1"]);
  expect(await db.call("remove_reminder", { name: "r", tenant: "c" })).toBe(true);
  await db.call("run");
  expect(await made()).toEqual(["a 1: 0", "b 1: -1", "c 1: 0"]);
});

test("random rules, dates and downtime give exactly the occurrences within grace", async () => {
  const random = seeded(21);
  for (let round = 0; round < 4; round++) {
    const db = await withInvoices(cluster);
    const offsets = [random.int(-6, -1), random.int(0, 3)] as const;
    const [every, most, grace] = [random.int(1, 9), random.int(3, 8), random.int(0, 3)];
    const dues = Array.from({ length: 25 }, () => random.int(-30, 40));
    await db.setClock(noon(-100));
    await db.query(
      "insert into invoices select n - 1, 'alice', date '2027-05-31' + d from unnest($1::int[]) with ordinality u (d, n)",
      [dues],
    );
    await remind(db, { offset_days: offsets, repeat_every_days: every, until_occurrences: most, grace_days: grace });
    const all = Array.from({ length: most }, (_, n) => offsets[n] ?? offsets[1] + (n - 1) * every);
    const expected = new Set<string>();
    for (let day = 1; day < 40; day += random.int(1, 6)) {
      await runAt(db, noon(day));
      dues.forEach((due, id) =>
        all.filter((o) => due + o <= day && due + o >= day - grace).forEach((o) => expected.add(`${id}: ${o}`)),
      );
    }
    expect(expected.size).toBeGreaterThan(0);
    expect((await titles(db)).sort()).toEqual([...expected].sort());
  }
});

test("preview and catalog describe a reminder and make nothing", async () => {
  const db = await withInvoices(cluster);
  await remind(db, { offset_days: [-3, 0], repeat_every_days: 7, until_offset_days: 7, enabled: false });
  await db.query(
    "insert into invoices values (1, 'alice', '2027-06-10'), (2, 'bob', '2027-06-20'), (3, 'eve', '2027-06-03')",
  );
  expect(
    await db.rows(
      "select id, recipient, occurrence, send_at, data -> 'reminder' as facts from notify.preview_reminder('r', '2027-06-17')",
    ),
  ).toMatchObject([
    {
      id: "1",
      recipient: "alice",
      occurrence: 3,
      send_at: new Date("2027-06-17T09:00Z"),
      facts: { days_overdue: 7, days_left: 0 },
    },
    { id: "2", recipient: "bob", occurrence: 1, facts: { days_overdue: 0, days_left: 3, date: "2027-06-20" } },
  ]);
  const variables = await db.column(
    `select 'reminder.' || jsonb_object_keys(data -> 'reminder') from notify.preview_reminder('r', '2027-06-07')`,
  );
  expect((await db.column("select name from notify.reminder_catalog('unpaid')")).sort()).toEqual(
    ["due", "id", ...variables].sort(),
  );
  expect(await db.column("select name from notify.reminder_catalog('unpaid') where is_date")).toEqual(["due"]);
  await runAt(db, noon(17));
  expect(await titles(db)).toEqual([]);
});

test("a bad definition is refused with its cause", async () => {
  const db = await withInvoices(cluster);
  for (const [rest, message] of [
    ["'unpaid', 'id', 'due'", /"id" is not a date/],
    ["'invoices', 'due', 'due'", /no column named recipient/],
    ["'unpaid', 'due'", /no column named kind/],
    ["'unpaid', 'due', 'due', '{}'", /offset_days/],
    ["'unpaid', 'due', 'due', '{-2147483648}'", /offset_days/],
    ["'unpaid', 'due', 'due', repeat_every_days => 0", /repeat_every_days/],
    ["'unpaid', 'due', 'due', grace_days => -1", /grace_days/],
    ["'unpaid', 'due', 'due', at => '25:00'", /"25:00" is not a time/],
    ["'unpaid', 'due', 'due', timezone => 'Mars/Olympus'", /Mars\/Olympus/],
  ] as const) {
    await db.refuses(`select notify.define_reminder('r', ${rest})`, "22023", message);
  }
  await db.refuses("select notify.preview_reminder('r')", "42704", /no reminder named "r"/);
});
