import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { counts, feed, mark, publish, titles } from "./support.ts";

const cluster = await startCluster();

test("a feed item is a row of notify.inbox, whether its content is its own or shared", async () => {
  const db = await cluster.database();
  await publish(db, "own", { key: "k", revision: 2, actor: "dana", subject: "s", severity: "high", app: "crm" });
  await db.query(`select notify.publish_many('{alice,bob}', 'note', '{"title": "shared", "url": "/x"}')`);
  const rows = await db.column(
    "select to_jsonb(i) from notify.inbox i where recipient = 'alice' order by created_at desc",
  );
  expect((await feed(db)).items).toEqual(rows);
  expect(rows).toMatchObject([
    { title: "shared", url: "/x", data: { title: "shared" }, visibility: "tenant", status: "notice", version: 1 },
    { title: "own", key: "k", revision: 2, actor: "dana", visibility: "app", origin_scope: "note" },
  ]);
});

test("each item is in the one view that its audience and place say", async () => {
  const db = await cluster.database();
  await publish(db, "active");
  await publish(db, "operator", { audience: "operator" });
  await publish(db, "unlisted", { channels: ["live"] });
  await mark(db, "archive", [await publish(db, "archived")]);
  await mark(db, "delete", [await publish(db, "deleted")]);
  await publish(db, "withdrawn", { key: "w" });
  await db.query("select notify.withdraw('alice', 'note', 'w')");
  expect(await db.column("select title from notify.inbox")).toEqual(["active"]);
  expect(await db.column("select title from notify.archived")).toEqual(["archived"]);
  expect(await db.column("select title from notify.operator_inbox")).toEqual(["operator"]);
});

test("an item shows from send_at until expires_at, and not while snoozed", async () => {
  const db = await cluster.database();
  await db.setClock("2030-01-01T00:00Z");
  await publish(db, "timed", { send_at: "2030-01-02T00:00Z", expires_at: "2030-01-04T00:00Z" });
  await mark(db, "snooze", [await publish(db, "snoozed")], { until: "2030-01-03T00:00Z" });
  const versions = new Set();
  for (const [day, expected] of [[], ["timed"], ["timed", "snoozed"], ["snoozed"]].entries()) {
    await db.setClock(`2030-01-0${day + 1}T00:01Z`);
    expect(await db.column("select title from notify.inbox order by created_at desc")).toEqual(expected);
    expect(await titles(db)).toEqual(expected);
    expect((await counts(db)).unread).toBe(expected.length);
    versions.add(await db.call("inbox_version", { recipient: "alice" }));
  }
  expect(versions.size).toBe(4);
});

test("inbox_version changes with every change to the inbox, and with nothing else", async () => {
  const db = await cluster.database();
  const version = () => db.call("inbox_version", { recipient: "alice" });
  const seen = [await version()];
  const id = await publish(db, "one", { key: "k", revision: 1 });
  for (const change of [
    () => Promise.resolve(),
    () => publish(db, "two", { key: "k", revision: 2 }),
    ...["mark_delivered", "mark_seen", "mark_read", "mark_unread", "archive", "unarchive"].map(
      (name) => () => mark(db, name, [id]),
    ),
    () => db.query("select notify.withdraw('alice', 'note', 'k')"),
  ]) {
    await change();
    expect(seen).not.toContain(await version());
    seen.push(await version());
  }
  await publish(db, "other person", { recipient: "bob" });
  await publish(db, "other tenant", { tenant: "t" });
  expect(await version()).toBe(seen.at(-1));
});
