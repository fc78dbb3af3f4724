import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";

const cluster = await startCluster();
const db = await cluster.database();
await db.query(
  `select notify.define_kind('typed', schema => '{"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}')`,
);

const nested = (depth) => `(repeat('{"a":', ${depth}) || '1' || repeat('}', ${depth}))::jsonb`;
const ofBytes = (bytes) => `jsonb_build_object('a', repeat('x', ${bytes - '{"a": ""}'.length}))`;

test.each([
  ["publish(null, 'k')", "22004", /recipient is null/],
  ["publish('', 'k')", "22023", /recipient is empty/],
  ["publish('a', null)", "22004", /kind is null/],
  ["publish('a', 'k', tenant => null)", "22004", /tenant is null/],
  ["publish(repeat('é', 257), 'k')", "54000", /recipient is 514 bytes/],
  ["publish('a', 'k', key => repeat('x', 513))", "54000", /key is 513 bytes/],
  ["publish('a', 'k', '[1]')", "22023", /data is not a JSON object/],
  [`publish('a', 'k', ${ofBytes(65537)})`, "54000", /data is over the limit of 64 KiB/],
  [`publish('a', 'k', ('{"a": [' || repeat('1e130000,', 20000) || '1]}')::jsonb)`, "54000", /data is over the limit/],
  [`publish('a', 'k', ${nested(65)})`, "54000", /data is nested more than 64 deep/],
  [`publish('a', 'typed', '{"n": "one"}')`, "22023", /\/n/],
  ["publish('a', 'k', key => 'k', revision => 0)", "22023", /revision 0 is below 1/],
  ["publish('a', 'k', revision => 1)", "22023", /without a key/],
  ["publish('a', 'k', audience => 'admins')", "22023", /audience "admins"/],
  ["publish('a', 'k', visibility => 'app')", "22023", /app is null/],
  ["publish('a', 'k', send_at => 'infinity')", "22023", /send_at/],
  [`publish('a', 'k', address => '{"email": "nobody"}')`, "22023", /email/],
  [
    `publish('a', 'k', attachments => jsonb_build_array(jsonb_build_object('filename', 'f', 'content', encode(repeat('x', 10485761)::bytea, 'base64'))))`,
    "54000",
    /10 MiB/,
  ],
  ["publish_many('{a,NULL}', 'k')", "22004", /recipients is null/],
  ["publish_many(array_fill('a'::text, '{5000001}'), 'k')", "54000", /recipients has 5000001 entries/],
  ["withdraw('a', 'k', null)", "22004", /key is null/],
  ["withdraw_all('k')", "22023", /key and subject are both null/],
  [
    `apply('[{"recipient": "a", "kind": "k"}, {"recipient": "a", "kind": "k", "revison": 1}]')`,
    "22023",
    /mutations\[1\].*revison/,
  ],
  [`apply('[{"recipient": "a", "kind": "k"}, {"kind": "k"}]')`, "22004", /mutation 1: recipient is null/],
  [`apply('[{"recipient": "a", "kind": "k", "silent": true, "url": "javascript:alert(1)"}]')`, "22023", /url/],
  [
    `apply((select jsonb_agg('{"recipient": "a", "kind": "k"}'::jsonb) from generate_series(1, 1001)))`,
    "54000",
    /1001 entries/,
  ],
])("%s is refused", async (call, sqlstate, message) => {
  await db.refuses(`select notify.${call}`, sqlstate, message);
  expect(await db.value("select count(*) from notify_private.items")).toBe(0);
});

test("what is exactly at a limit is taken", async () => {
  await db.query("begin");
  const long = "substr((select string_agg(md5(g::text || random()), '') from generate_series(1, 16) g), 1, 512)";
  const everything = ["key", "tenant", "actor", "subject", "app", "origin_system", "origin_scope"].map(
    (name) => `${name} => ${long}`,
  );
  await db.query(`select notify.publish(${long}, ${long}, ${ofBytes(65536)}, ${everything.join(", ")})`);
  await db.query(`select notify.publish('a', 'k', ${nested(64)})`);
  expect(await db.value("select count(*) from notify.inbox")).toBe(2);
  await db.query("rollback");
});

test("JSON may spell ids as numbers, revisions as strings and times as Postgres reads them", async () => {
  await db.query("begin");
  const mutation = {
    recipient: 42,
    kind: "k",
    key: 7,
    revision: "3",
    status: " Open",
    created_at: "March 4, 2020 10:00 UTC",
  };
  await db.query("select notify.apply($1)", [JSON.stringify([mutation])]);
  expect(await db.row("select recipient, key, revision, status, created_at from notify.inbox")).toEqual({
    recipient: "42",
    key: "7",
    revision: 3,
    status: "open",
    created_at: new Date("2020-03-04T10:00Z"),
  });
  await db.query("rollback");
});
