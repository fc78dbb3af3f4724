// What a change to a kind or a route does to deliveries that are already waiting.

import { expect, test } from "vitest";
import { DRIVERS, setUp } from "./app.ts";

const { startApp } = await setUp();

test.each(DRIVERS)("a change reads no waiting delivery, and %s then decides on the kind's again", async (driver) => {
  const app = await startApp(driver);
  await app.db.query(`
    select notify.set_route(kind, 'email', delay => '1 day') from unnest('{reply,news}'::text[]) kind;
    select notify.publish_many(array(select 'u' || generate_series(1, 1200)), kind, '{"text": "hi"}',
                               address => '{"email": "all@example.com"}')
    from unnest('{news,reply}'::text[]) kind`);
  await app.settle();
  const rowsRead = `select seq_tup_read + idx_tup_fetch from pg_stat_xact_all_tables
                    where relid = 'notify_private.waiting'::regclass`;
  const results = await app.db.query(`
    ${rowsRead};
    select notify.remove_route('reply', 'email'), notify.set_route('reply', 'sms', enabled => false);
    select notify.define_kind('alarm', required => true), notify.remove_kind('invoice');
    ${rowsRead}`);
  const [before, , , after] = [results].flat();
  expect(after!.rows).toEqual(before!.rows);
  await app.settle();
  expect(await app.db.rows("select distinct kind, status from notify.deliveries order by 1")).toEqual([
    { kind: "news", status: "pending" },
    { kind: "reply", status: "sent" },
  ]);
});

test("a kind's new wording leaves its waiting deliveries untouched, and its new priority does not", async () => {
  const app = await startApp();
  await app.route({ digest: "daily" });
  await app.publish("one");
  await app.settle();
  const place = () => app.db.value("select ctid::text from notify_private.waiting");
  const before = await place();
  const kind = { kind: "reply", channels: ["email"], title: "New", category: "social" };
  expect(await app.db.call("define_kind", kind)).toBe(true);
  await app.settle();
  expect(await place()).toBe(before);
  await app.db.call("define_kind", { ...kind, priority: "urgent" });
  expect(await app.sent()).toEqual(["New"]);
});
