import { expect, test } from "vitest";
import { seeded, startCluster } from "../harness/index.ts";
import { counts, everyPage, feed, mark, publish, publishSeries, titles, titlesOf } from "./support.ts";

const cluster = await startCluster();

test.each([{}, { unread: true }])(
  "paging %j gives each of 25 tied items once, whatever happens between pages",
  async (filter) => {
    const db = await cluster.database();
    const ids = await publishSeries(db, 25, "created_at => now(), status => case when n % 3 = 0 then 'open' end");
    const seen = [];
    for (let cursor, pages = 0; cursor !== null; pages++) {
      const page = await feed(db, { ...filter, page_size: 10, cursor });
      seen.push(...page.items.map((item: any) => item.id));
      await publish(db, "newcomer");
      await mark(db, "archive", seen.slice(-1));
      cursor = page.next_cursor;
      expect(cursor === null).toBe(pages === 2);
    }
    expect(seen).toEqual(ids.sort().reverse());
  },
);

test("a last page that is exactly full has no next_cursor", async () => {
  const db = await cluster.database();
  expect(await feed(db, { total: true })).toMatchObject({ items: [], next_cursor: null, total: 0 });
  await publishSeries(db, 20);
  expect(await feed(db)).toMatchObject({ items: { length: 20 }, next_cursor: null });
});

test("filters combine, and total counts all that match", async () => {
  const db = await cluster.database();
  await mark(db, "mark_read", [await publish(db, "read"), await publish(db, "read task", { status: "open" })]);
  await mark(db, "resolve", [await publish(db, "done", { status: "open" })]);
  await mark(db, "archive", [await publish(db, "archived task", { status: "open" })]);
  await publish(db, "other kind", { kind: "other" });
  await publish(db, "task", { status: "open" });
  for (const [filter, expected] of [
    [{ unread: false }, ["task", "other kind", "done", "read task", "read"]],
    [{ unread: true }, ["task", "other kind", "done"]],
    [{ unread: true, kind: "note" }, ["task", "done"]],
    [{ status: " Open" }, ["task", "read task"]],
    [{ status: "open", unread: true }, ["task"]],
    [{ status: "resolved" }, ["done"]],
    [{ status: "notice" }, ["other kind", "read"]],
    [{ archived: true, status: "open", unread: true }, ["archived task"]],
  ] as const) {
    expect(titlesOf(await everyPage(db, { ...filter, page_size: 1 })), JSON.stringify(filter)).toEqual(expected);
    expect((await feed(db, { ...filter, page_size: 1, total: true })).total).toBe(expected.length);
  }
});

test("cap limits each count on its own", async () => {
  const db = await cluster.database();
  const ids = await publishSeries(db, 12, "status => case when n <= 4 then 'open' end");
  await mark(db, "mark_seen", ids.slice(3));
  await mark(db, "mark_read", ids.slice(0, 1));
  for (const cap of [1, 2, 3, 4, 5, 8, 11, 12, 100]) {
    expect(await counts(db, { cap })).toEqual({
      unseen: Math.min(2, cap),
      unread: Math.min(11, cap),
      open: Math.min(4, cap),
    });
  }
});

test("data comes back as it was published", async () => {
  const db = await cluster.database();
  const data = String.raw`{"big": 123456789012345678901234567890.10, "text": "\"\\ </b> 🙂\n", "deep": ${"[".repeat(62)}${"]".repeat(62)}}`;
  await publish(db, "", { data });
  expect(await db.value("select (notify.feed('alice') #> '{items,0,data}')::text = $1::jsonb::text", [data])).toBe(
    true,
  );
});

test("bad arguments are refused by name", async () => {
  const db = await cluster.database();
  await db.refuses("select notify.feed(null)", "22004", /recipient is null/);
  await db.refuses("select notify.feed('a', tenant => null)", "22004", /tenant is null/);
  await db.refuses("select notify.feed('a', 0)", "22023", /page_size 0/);
  await db.refuses("select notify.feed('a', 1001)", "22023", /page_size 1001/);
  await db.refuses("select notify.feed('a', status => 'done')", "22023", /status "done"/);
  await db.refuses("select notify.feed('a', audience => 'all')", "22023", /audience "all"/);
  await db.refuses("select notify.feed('a', cursor => notify.feed('a') ->> 'as_of')", "22023", /cursor is not valid/);
  await db.refuses("select notify.counts('a', 0)", "22023", /cap 0/);
  await db.refuses("select notify.mark_all_read('a', '2030-01-01')", "22023", /as_of is not valid/);
  await db.refuses("select notify.mark_read('a', '{null}')", "22004", /null/);
  await db.refuses("select notify.snooze('a', '{}', null)", "22004", /until is null/);
});

test("a damaged cursor is refused, or shows only the caller's own items", async () => {
  const db = await cluster.database();
  const random = seeded(1);
  await publish(db, "bob's", { recipient: "bob" });
  await publishSeries(db, 3);
  const { next_cursor } = await feed(db, { page_size: 1 });
  const outcomes = new Set();
  for (let i = 0; i < 300; i++) {
    const bytes = Buffer.from(next_cursor, "base64url");
    bytes[random.int(0, bytes.length - 1)] = random.int(0, 255);
    const cursor = bytes
      .subarray(0, random.chance(0.1) ? random.int(1, bytes.length) : undefined)
      .toString("base64url");
    outcomes.add(
      await titles(db, { cursor }).then(
        (shown) => shown.includes("bob's"),
        (error) => error.code,
      ),
    );
  }
  expect(outcomes).toEqual(new Set([false, "22023"]));
});
