import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { counts, mark, publish, rowsOf, titles, titlesOf } from "./support.ts";

const cluster = await startCluster();

const ITEMS = {
  everywhere: {},
  acme: { tenant: "acme" },
  globex: { tenant: "globex" },
  crm: { tenant: "acme", app: "crm" },
  till: { tenant: "acme", app: "till" },
  "from till, for all": { tenant: "acme", app: "till", visibility: "tenant" },
  old: { tenant: "acme", visibility: "unclassified", origin_system: "erp" },
  operator: { tenant: "acme", audience: "operator" },
  "bob's": { tenant: "acme", recipient: "bob" },
};

test.each([
  [{}, ["everywhere"]],
  [{ tenant: "globex" }, ["everywhere", "globex"]],
  [{ tenant: "acme" }, ["everywhere", "acme", "crm", "till", "from till, for all", "old"]],
  [{ tenant: "acme", app: "crm" }, ["everywhere", "acme", "crm", "from till, for all"]],
  [{ tenant: "acme", app: "hr", legacy_origins: ["shop"] }, ["everywhere", "acme", "from till, for all"]],
  [{ tenant: "acme", app: "hr", legacy_origins: ["erp"] }, ["everywhere", "acme", "from till, for all", "old"]],
  [{ tenant: "acme", audience: "operator" }, ["operator"]],
])("every function reaches the same items with %j", async (scope, expected) => {
  const db = await cluster.database();
  const args = { recipient: "alice", ...scope };
  const { cursor } = await db.call("catch_up", args);
  const ids = [];
  for (const [title, more] of Object.entries(ITEMS)) ids.push(await publish(db, title, more));
  const where = (condition: string) =>
    db.column(`select title from notify_private.items where ${condition} order by id`);

  expect((await titles(db, scope)).reverse()).toEqual(expected);
  expect((await counts(db, scope)).unread).toBe(expected.length);
  expect(titlesOf((await db.call("catch_up", { ...args, cursor })).items)).toEqual(expected);
  expect(titlesOf(await rowsOf(db, "take_undelivered", scope))).toEqual(expected);
  expect(await where("delivered_at is not null")).toEqual(expected);
  expect(await db.call("mark_all_seen", args)).toBe(expected.length);
  expect(await where("seen_at is not null")).toEqual(expected);
  expect(await mark(db, "mark_read", ids, scope)).toBe(expected.length);
  expect(await where("read_at is not null")).toEqual(expected);
  await db.query("update notify_private.items set read_at = now()");
  expect(await db.call("delete_read", args)).toBe(expected.length);
  expect(await where("box = 'i'")).toEqual(Object.keys(ITEMS).filter((title) => !expected.includes(title)));
});
