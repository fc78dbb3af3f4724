import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";

// Transactions that write nothing are not flushed for a while, so a crash forgets their ids.
const cluster = await startCluster({ wal_writer_delay: "10s", shared_preload_libraries: "" });

test.each([
  ["fast", { reset: false, items: 6 }],
  ["immediate", { reset: true, items: 0 }],
] as const)("a cursor misses nothing unawares after a %s stop", async (mode, expected) => {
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
