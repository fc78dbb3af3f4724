// Counting one recipient's many unread items, and marking them all read.

import assert from "node:assert/strict";
import { floor } from "../contenders/floor.ts";
import { type Inboxes, inboxes } from "../contenders/inboxes.ts";
import { type Bench, commas, peer, type Result } from "../tools/bench.ts";
import { milliseconds } from "../tools/time.ts";

const UNREAD = "user_id = 'heavy' and read_at is null";
const SIDES = [
  {
    table: "notify_private.items",
    count: "select unread from notify.counts('heavy')",
    mark: "select notify.mark_all_read('heavy')",
  },
  {
    table: "inbox",
    count: `select count(*) from inbox where ${UNREAD}`,
    mark: `update inbox set read_at = now() where ${UNREAD}`,
  },
] as const;

export async function* counts(bench: Bench, given?: Inboxes): AsyncGenerator<Result> {
  const { db, items, heavy } = given ?? (await inboxes(bench));
  const what = `${commas(heavy)} unread among ${commas(items)}`;

  const [ourCounts, theirCounts] = await bench.inTurn(
    SIDES,
    ({ count }) => milliseconds(async () => assert.equal(await db.value(count), heavy)),
    bench.rounds * 5,
  );
  yield {
    work: `Exact count of ${what}`,
    unit: "ms",
    ours: ourCounts,
    against: peer(floor.name, theirCounts),
    target: { times: 10 },
  };

  // Each round is rolled back and vacuumed, so that the next starts from the same rows.
  const [ourMarks, theirMarks] = await bench.inTurn(SIDES, async ({ table, count, mark }) => {
    await db.query("begin");
    const time = await milliseconds(() => db.query(mark));
    assert.equal(await db.value(count), 0);
    await db.query("rollback");
    await db.query(`vacuum ${table}`);
    return time;
  });
  yield {
    work: `Marking read all ${what}`,
    unit: "ms",
    ours: ourMarks,
    against: peer(floor.name, theirMarks),
    target: { times: 2 },
  };
}
