import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";

// Transactions that write nothing are not flushed for a while, so a crash forgets their ids.
const cluster = await startCluster({ wal_writer_delay: "10s", shared_preload_libraries: "" });

test.each([
  ["fast", { reset: false, items: 6 }],
  ["immediate", { reset: true, items: 0 }],
] as const)("a cursor misses nothing unawares after a stop in %s mode", async (mode, expected) => {
  const before = await cluster.database();
  for (let n = 0; n < 4; n++) await before.query("select pg_current_xact_id()");
  const { cursor } = await before.value("select notify.catch_up('ann')");
  await before.close();
  await cluster.restart(mode);

  const db = cluster.open(before.name);
  for (let n = 0; n < 6; n++) await db.query("select notify.publish('ann', 'note')");
  const news = await db.value("select notify.catch_up('ann', $1)", [cursor]);
  expect({ reset: news.reset, items: news.items.length }).toEqual(expected);
  expect(await db.value("select notify.catch_up('ann', $1)", [news.cursor])).toMatchObject({ reset: false });
});

test("with the clock set back, cursors still work and a crash is still noticed", async () => {
  const before = await cluster.database();
  await before.query("select notify.publish('ann', 'note') from generate_series(1, 2)");
  // A clock set back by an hour leaves the time that the statistics were reset an hour ahead.
  const [reset, ahead] = await before.column(`
    select int8send((extract(epoch from stats_reset + shift - '2000-01-01Z') * 1e6)::int8)
    from pg_stat_bgwriter, unnest('{0, 1 hour}'::interval[]) shift order by shift`);
  await before.close();
  await cluster.stop();
  const file = join(cluster.dataDirectory, "pg_stat/pgstat.stat");
  const stored = (time: Buffer) => time.swap64().toString("latin1");
  writeFileSync(file, readFileSync(file, "latin1").split(stored(reset)).join(stored(ahead)), "latin1");
  await cluster.start();

  const db = cluster.open(before.name);
  expect(await db.value("select stats_reset > now() from pg_stat_bgwriter")).toBe(true);
  const page = await db.call("feed", { recipient: "ann", page_size: 1 });
  expect((await db.call("feed", { recipient: "ann", cursor: page.next_cursor })).items).toHaveLength(1);
  expect(await db.call("catch_up", { recipient: "ann", cursor: page.as_of })).toMatchObject({ reset: false });
  expect(await db.call("mark_all_read", { recipient: "ann", as_of: page.as_of })).toBe(2);

  await db.close();
  await cluster.restart("immediate");
  await db.query("select notify.publish('ann', 'note')");
  expect(await db.call("catch_up", { recipient: "ann", cursor: page.as_of })).toMatchObject({ reset: true });
});
