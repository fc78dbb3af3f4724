// A page of 20: an ordinary inbox's beside the floor's, then a huge inbox's first and last beside an ordinary one's.

import assert from "node:assert/strict";
import { data } from "../contenders/data.ts";
import { floor } from "../contenders/floor.ts";
import { type Inboxes, inboxes } from "../contenders/inboxes.ts";
import { type Bench, commas, peer, type Result } from "../tools/bench.ts";
import { pgbench } from "../tools/pgbench.ts";

const NEWEST = "order by created_at desc limit 20";
const OURS = "select id, title, body, url, created_at, read_at from notify.inbox where recipient = $1";
const PLAIN = `${OURS} ${NEWEST}`;
const PLAIN_BEFORE = `${OURS} and created_at < $2 ${NEWEST}`;
const FLOOR = `select id, kind, data, created_at, read_at from inbox where user_id = $1 ${NEWEST}`;
const FEED = "select notify.feed($1, page_size => 20)";
const FEED_AFTER = "select notify.feed($1, page_size => 20, cursor => $2)";

export async function* pages(bench: Bench, given?: Inboxes): AsyncGenerator<Result> {
  const { db, items, heavy } = given ?? (await inboxes(bench));

  const time = async ([sql, ...parameters]: readonly [string, ...string[]], prepared = true) => {
    const rows = await db.rows(sql, parameters);
    const page = rows[0]?.feed?.items ?? rows;
    assert.equal(page.length, 20);
    if (sql !== FLOOR) assert.equal(page[0].title, "Dana replied to you");
    return (
      1000 /
      (
        await pgbench(db.url, sql, parameters, {
          calls: bench.scaled(2000, 20),
          prepared,
        })
      ).rate
    );
  };

  // A fan-out's items share their content, so they are read another way.
  await db.query(
    "select notify.publish_many('{follower,other}', 'reply', $1, key => n::text) from generate_series(1, 100) n",
    [data()],
  );
  const [single, shared, table] = await bench.inTurn(
    [
      [PLAIN, "1"],
      [PLAIN, "follower"],
      [FLOOR, "1"],
    ],
    (query) => time(query),
  );
  const besideFloor = {
    unit: "ms",
    against: peer(floor.name, table),
    target: { within: 1.5 },
  } as const;
  yield {
    work: `First page of an ordinary inbox among ${commas(items)}`,
    ours: single,
    ...besideFloor,
  };
  yield {
    work: `First page of fan-out items among ${commas(items)}`,
    ours: shared,
    ...besideFloor,
  };

  let cursor = null;
  for (let left = heavy; left > 20; left -= Math.min(100, left - 20)) {
    cursor = (
      await db.call("feed", {
        recipient: "heavy",
        page_size: Math.min(100, left - 20),
        cursor,
      })
    ).next_cursor;
  }
  const before = await db.value(
    "select created_at::text from notify.inbox where recipient = 'heavy' order by inbox.created_at offset 20 limit 1",
  );
  const ways = [
    ["Plain query, prepared", PLAIN, PLAIN_BEFORE, before, true],
    ["Plain query, unprepared", PLAIN, PLAIN_BEFORE, before, false],
    ["feed()", FEED, FEED_AFTER, cursor, true],
  ] as const;
  for (const [way, firstPage, laterPage, position, prepared] of ways) {
    const [small, first, last] = await bench.inTurn(
      [
        [firstPage, "1"],
        [firstPage, "heavy"],
        [laterPage, "heavy", position],
      ],
      (query) => time(query, prepared),
    );
    const besideSmall = {
      unit: "ms",
      against: { name: "small inbox", samples: small },
      target: { within: 2 },
    } as const;
    const inbox = `of ${commas(heavy)} among ${commas(items)}`;
    yield { work: `${way}, first page ${inbox}`, ours: first, ...besideSmall };
    yield { work: `${way}, last page ${inbox}`, ours: last, ...besideSmall };
  }
}
