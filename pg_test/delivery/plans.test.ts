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

async function pagesReadBy(db: Database, work: () => Promise<unknown>) {
  const total = async () => (await pagesRead(db)).reduce((sum, { pages }) => sum + pages, 0);
  const before = await total();
  await work();
  return (await total()) - before;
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
  expect(await pagesReadBy(db, () => db.query(repeat))).toBeLessThan(100);
});

test("retrying one delivery does not read the other failures", async () => {
  const db = await cluster.database();
  await db.query(`select notify.set_provider('main', 'capture', '{"channel": "mail"}');
                  select notify.define_kind('note', '{inbox,mail}', title => 'Note')`);
  await backlog(db, 1000, "sent");
  await db.query("analyze");
  await db.query(`select notify.remove_provider('main');
                  select notify.publish_many(array(select generate_series(1, ${COUNT})::text), 'note')`);
  while ((await db.call("run")) > 0);
  const unsent = await db.column("select id from notify.deliveries where status not in ('sent', 'pending')");
  expect(unsent).toHaveLength(COUNT);

  const retry = () => db.value("select notify.retry($1)", [[unsent.pop()]]);
  await retry();
  expect(await pagesReadBy(db, async () => expect(await retry()).toBe(1))).toBeLessThan(100);
});

test("erasing looks each item up among those being sent, and does not go through them all", async () => {
  const db = await cluster.database();
  await db.query(`load 'auto_explain'; set auto_explain.log_min_duration = 0; set auto_explain.log_nested_statements = on;
                  select notify.publish('alice', 'note', tenant => 'acme'), notify.forget_tenant('acme')`);
  const plan = () =>
    cluster
      .log()
      .split("Query Text:")
      .find((text) => text.includes("insert into erasures"));
  await expect.poll(plan).toContain("hashed SubPlan");
});
