import { expect, test } from "vitest";
import { type Database, startCluster, startSmtp } from "../harness/index.ts";
import { furnished, sent, tried } from "./support.ts";

const cluster = await startCluster();

async function setUp() {
  const db = await furnished(cluster);
  await db.call("configure", { name: "public_url", value: "https://acme.test/notify/" });
  return db;
}

const tokenIn = ([message]: any[]) => new URL(message.unsubscribe_url).searchParams.get("token") ?? "";
const info = (db: Database, token: string) => db.rows("select * from notify.unsubscribe_info($1)", [token]);
const off = (db: Database, tenant = "") =>
  db.column("select kind || '/' || channel from notify.preferences('alice', $1) where not enabled", [tenant]);

test("optional email carries the link and the one-click headers, and required email neither", async () => {
  const db = await setUp();
  const smtp = await startSmtp();
  await db.sendMailTo(smtp);
  await db.query("select notify.publish('alice', 'news'), notify.publish('alice', 'invoice')");
  const mails = await smtp.received(2);
  const [news, invoice] = ["News", "Invoice"].map((subject) => mails.find((mail) => mail.subject === subject));
  const link = /https:\/\/acme\.test\/notify\/unsubscribe\?token=([\w-]+)/.exec(news?.text ?? "");
  const headers = (mail: typeof news) => mail?.headerLines.map(({ line }) => line.replace(/\s+/g, " "));
  expect(headers(news)).toContain(`List-Unsubscribe: <${link?.[0]}>`);
  expect(headers(news)).toContain("List-Unsubscribe-Post: List-Unsubscribe=One-Click");
  expect(Buffer.from(link?.[1] ?? "", "base64url").includes("alice")).toBe(false);
  expect([headers(invoice), invoice?.text, invoice?.html].join()).not.toMatch(/unsubscribe/i);
});

test("a token turns off its category, or else its kind, on one channel in one tenant, and can be used again", async () => {
  const db = await setUp();
  const [reply, news] = [tokenIn(await sent(db, "reply", { tenant: "acme" })), tokenIn(await sent(db, "news"))];
  expect(await info(db, reply)).toEqual([{ channel: "email", label: "social" }]);
  expect(await info(db, news)).toEqual([{ channel: "email", label: "Product news" }]);
  expect(await off(db, "acme")).toEqual([]);
  expect([await db.call("unsubscribe", { token: reply }), await db.call("unsubscribe", { token: reply })]).toEqual([
    true,
    true,
  ]);
  expect([await off(db, "acme"), await off(db)]).toEqual([["like/email", "reply/email"], []]);
  await db.call("unsubscribe", { token: news });
  expect(await off(db)).toEqual(["news/email"]);
});

test("it turns off older, more specific preferences, but not later ones", async () => {
  const db = await setUp();
  await db.call("set_preference", { recipient: "alice", kind: "reply", enabled: true });
  const token = tokenIn(await sent(db, "reply"));
  await db.call("set_preference", { recipient: "alice", kind: "like", channel: "email", enabled: true });
  await db.call("set_preference", { recipient: "alice", category: "social", channel: "email", digest: "hourly" });
  await db.call("unsubscribe", { token });
  expect(await off(db)).toEqual(["reply/email"]);
});

test.each([
  ["set_preference", { category: "social", enabled: true }, ["reply/email", "like/email"]],
  ["set_preference", { kind: "reply", enabled: true }, ["reply/email"]],
  ["remove_preference", { category: "social" }, ["reply/email", "like/email"]],
])("using it again does not undo %s %j", async (call, change, restored) => {
  const db = await setUp();
  const token = tokenIn(await sent(db, "reply"));
  await db.call("unsubscribe", { token });
  await db.call(call, { recipient: "alice", channel: "email", ...change });
  await db.call("unsubscribe", { token });
  expect((await off(db)).filter((name) => restored.includes(name))).toEqual([]);
  await db.call("unsubscribe", { token: tokenIn(await sent(db, "reply")) });
  expect(await off(db)).toEqual(["like/email", "reply/email"]);
});

test("a digest's token covers what the digest holds", async () => {
  const db = await setUp();
  await db.query("select notify.define_kind('absent', '{email}'), notify.set_preference('alice', digest => 'hourly')");
  const publish = `select notify.publish('alice', 'reply'), notify.publish('alice', 'news'); select notify.run();
                   select notify.set_clock(now() + interval '1 hour')`;
  const token = tokenIn(await tried(db, publish, "table notify.captured"));
  expect(await info(db, token)).toEqual([{ channel: "email", label: "Product news, social" }]);
  await db.call("unsubscribe", { token });
  expect(await off(db)).toEqual(["like/email", "news/email", "reply/email"]);
});

test("a token lasts 30 days unless configured, and is no use for signing in", async () => {
  const db = await setUp();
  await db.setClock("2030-01-01T00:00Z");
  const token = tokenIn(await sent(db, "news"));
  expect(await db.rows("select notify.verify_token($1)", [`ep_${token}`])).toEqual([]);
  await db.setClock("2030-01-30T23:00Z");
  expect(await info(db, token)).toHaveLength(1);
  await db.setClock("2030-01-31T01:00Z");
  expect(await info(db, token)).toEqual([]);
  await db.refuses("select notify.unsubscribe($1)", "22023", /expired/, [token]);
  await db.call("configure", { name: "unsubscribe_lifetime", value: "90 days" });
  expect(await info(db, token)).toHaveLength(1);
});

test("a forgotten person's link stores nothing about them, until they are set again", async () => {
  const db = await setUp();
  const token = tokenIn(await sent(db, "news"));
  await db.call("forget_recipient", { recipient: "alice" });
  expect(await db.call("unsubscribe", { token })).toBe(false);
  expect(await db.rows("table notify.stored_preferences")).toEqual([]);
  await db.call("set_recipient", { recipient: "alice", email: "alice@example.com" });
  expect(await sent(db, "news")).toHaveLength(1);
});
