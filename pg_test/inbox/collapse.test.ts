import { expect, test } from "vitest";
import { type Session, startCluster } from "../harness/index.ts";
import { counts, everyPage, feed, mark, publish, titles, titlesOf } from "./support.ts";

const cluster = await startCluster();

async function setUp() {
  const db = await cluster.database();
  const title = "{{ actors[0] }}{% if count > 1 %} and {{ count - 1 }} more{% endif %} liked {{ post }}";
  await db.call("define_kind", { kind: "like", collapse: true, title, body: "{{ items | length }} shown" });
  return db;
}

const like = (session: Session, actor: string, post: string) =>
  session.call("publish", { recipient: "alice", kind: "like", data: { post }, actor, subject: post });

test("unread items of one subject are one entry, in the place of the newest", async () => {
  const db = await setUp();
  const first = await like(db, "Ann", "a");
  await like(db, "Bo", "b");
  await publish(db, "note");
  const ids = [await like(db, "Cy", "a"), await like(db, "Ann", "a")].reverse().concat(first);
  const page = await feed(db, { total: true });
  expect(titlesOf(page.items)).toEqual(["Ann and 2 more liked a", "note", "Bo liked b"]);
  expect(page.items[0]).toMatchObject({ id: ids[0], ids, count: 3, actors: ["Ann", "Cy"], body: "3 shown" });
  expect(page.total).toBe(3);
  expect(await counts(db)).toEqual({ unseen: 3, unread: 3, open: 0 });
  expect(await counts(db, { cap: 2 })).toEqual({ unseen: 2, unread: 2, open: 0 });
  expect(await db.value("select count(*) from notify.inbox")).toBe(5);

  await mark(db, "mark_read", ids);
  await like(db, "Di", "a");
  expect(await titles(db, { unread: true })).toEqual(["Di liked a", "note", "Bo liked b"]);
  expect(await titles(db)).toHaveLength(6);
});

test("paging neither repeats a group that is read meanwhile, nor skips one that grows", async () => {
  const db = await setUp();
  await like(db, "Ann", "read");
  await like(db, "Ann", "grows");
  await like(db, "Bo", "grows");
  await publish(db, "note");
  await like(db, "Bo", "read");
  const page = await feed(db, { page_size: 1 });
  await mark(db, "mark_read", page.items[0].ids);
  await like(db, "Cy", "grows");
  const rest = await everyPage(db, { page_size: 1, cursor: page.next_cursor });
  expect(titlesOf([...page.items, ...rest])).toEqual(["Bo and 1 more liked read", "note", "Bo and 1 more liked grows"]);
});

test("a huge group has an exact count and a bounded entry, and hides nothing behind it", async () => {
  const db = await setUp();
  await publish(db, "oldest");
  await db.query(`select notify.publish('alice', 'like', '{"post": "p"}', actor => 'u' || n, subject => 'p')
                  from generate_series(1, 1200) n`);
  expect((await feed(db)).items).toMatchObject([
    { title: "u1200 and 1199 more liked p", body: "20 shown", count: 1200, ids: { length: 1000 } },
    { title: "oldest" },
  ]);
  expect((await counts(db, { cap: 10 })).unread).toBe(2);
});

test("a folded entry is worded in its reader's language", async () => {
  const db = await setUp();
  await db.call("set_template", { kind: "like", locale: "de", title: "{{ recipient.name }}: {{ count }} Personen" });
  await db.call("set_recipient", { recipient: "alice", name: "Alice", locale: "de" });
  for (const actor of ["Ann", "Bo"]) await like(db, actor, "a");
  expect(await titles(db)).toEqual(["Alice: 2 Personen"]);
});
