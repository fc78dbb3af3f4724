// Counting one recipient's many unread items, and marking them all read.

import assert from "node:assert/strict";
import { floor } from "../contenders/floor.ts";
import { type Inboxes, inboxes } from "../contenders/inboxes.ts";
import { type Bench, commas, peer, type Result, versus } from "../tools/bench.ts";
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
    const marked = await milliseconds(() => db.query(mark));
    // Ours is slower until the worker has rewritten the items, which here it never does.
    const counted = await milliseconds(async () => assert.equal(await db.value(count), 0));
    await db.query("rollback");
    await db.query(`vacuum ${table}`);
    return { marked, both: marked + counted };
  });
  const compare = versus(floor.name, ourMarks, theirMarks);
  yield { work: `Marking read all ${what}`, unit: "ms", ...compare("marked"), target: { times: 2 } };
  yield { work: `Marking read all ${what}, then counting`, unit: "ms", ...compare("both") };
}
