import { expect, test } from "vitest";
import { type Database, startCluster } from "../harness/index.ts";

const cluster = await startCluster({ shared_preload_libraries: "", autovacuum: false });
const COUNT = 10_000;

/** Each recipient's message waits in a line, is revised, and is then sent. */
async function backlog(db: Database, count: number, key: string) {
  const runOut = async () => {
    while ((await db.call("run")) > 0);
  };
  await db.call("pause", { provider: "main" });
  await db.query("select notify.publish_many(array(select 'u' || generate_series(1, $1)), 'note', key => $2)", [
    count,
    key,
  ]);
  await runOut();
  await db.query(`select notify.revise('note', $1, '{"n": 2}')`, [key]);
  await db.call("resume", { provider: "main" });
  await runOut();
}

/** How many pages of each table and index this session has read. */
async function pagesRead(db: Database) {
  await db.query("select pg_stat_force_next_flush()");
  return db.rows(`select relname, pg_stat_get_blocks_fetched(oid)::int as pages from pg_class
                  where relnamespace = 'notify_private'::regnamespace and relkind in ('r', 'i') order by 1`);
}

test.each([
  ["were new", 0, "select"],
  ["were new and vacuumed", 0, "vacuum analyze"],
  ["had been emptied and vacuumed", COUNT, "vacuum analyze"],
])("plans made when the queues %s read a backlog in proportion to its size", async (_, earlier, vacuum) => {
  const db = await cluster.database();
  await db.query(`select notify.set_provider('main', 'capture', '{"channel": "mail"}');
                  select notify.define_kind('note', '{inbox,mail}', title => 'Note')`);
  if (earlier > 0) await backlog(db, earlier, "earlier");
  await db.query(vacuum);
  await backlog(db, 3, "small");

  const before = await pagesRead(db);
  await backlog(db, COUNT, "large");
  const each = (await pagesRead(db)).map(({ relname, pages }, n) => [relname, (pages - before[n]!.pages) / COUNT]);
  expect(await db.value("select count(*)::int from notify.captured")).toBe(earlier + 3 + COUNT);
  expect(each.filter(([, pages]) => pages > 25)).toEqual([]);
});

test("a repeated fan-out does not read its recipients' other tombstones", async () => {
  const db = await cluster.database();
  const repeat = "select notify.publish_many('{alice,bob}', 'note', key => 'repeated')";
  await db.query(`${repeat}; ${repeat}`);
  await db.query(`select notify.withdraw('alice', 'note', n::text, revision => 1) from generate_series(1, ${COUNT}) n`);
  expect(await db.value("select count(*)::int from notify_private.items where box = 'w'")).toBe(COUNT);

  const total = async () => (await pagesRead(db)).reduce((sum, { pages }) => sum + pages, 0);
  const before = await total();
  await db.query(repeat);
  expect((await total()) - before).toBeLessThan(100);
});
