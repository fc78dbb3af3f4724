import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";

const db = await (await startCluster({ statement_timeout: "20s" })).database();

const DEFINE = "select notify.define_kind('k', schema => $1)";
const PUBLISH = "select notify.publish('alice', 'k', $1)";
const ref = (name: string | number) => ({ $ref: `#/$defs/${name}` });
const nested = (depth: number, leaf: unknown): any => (depth ? { a: nested(depth - 1, leaf) } : leaf);

/** Definitions 0 to `length`, each made from a reference to the next. */
function chain(length: number, link: (next: object) => object, last: object = { type: "object" }) {
  const $defs = Object.fromEntries(Array.from({ length }, (_, n) => [n, link(ref(n + 1))]));
  return { $defs: { ...$defs, [length]: last }, ...ref(0) };
}

test("data is checked against the schema, and the error names the place but not the value", async () => {
  const schema = { required: ["id"], properties: { id: ref("id"), tag: { $ref: "#tag" } } };
  await db.query(DEFINE, [{ ...schema, $defs: { id: { type: "integer" }, t: { $anchor: "tag", pattern: "^\\w+$" } } }]);
  await db.query(PUBLISH, [{ id: 7, tag: "a" }]);
  await db.refuses(PUBLISH, "22023", /"id" is a required property/, [{}]);
  await db.refuses(PUBLISH, "22023", /data\/tag does not match/, [{ id: 7, tag: "a b" }]);
  const { message } = await db.refuses(PUBLISH, "22023", /data\/id .* kind "k".*integer/, [{ id: "hunter2" }]);
  expect(message).not.toContain("hunter2");
});

test.each([
  ["is not a schema", { type: "integr" }, "22023", /not valid at "\/type"/],
  ["refers to another document", { $ref: "https://schemas.invalid/a.json" }, "22023", /not within it/],
  ["refers to nothing", ref("missing"), "22023", /not within it/],
  ["refers to itself", { $ref: "#" }, "22023", /loop/],
  ["loops through allOf", { $defs: { a: { allOf: [ref("b")] }, b: { not: ref("a") } } }, "22023", /loop/],
  ["has a long chain of references", chain(1500, (next) => next), "22023", /nest/],
  ["multiplies its work", chain(7, (next) => ({ anyOf: [next, next, next, next] })), "54000", /subschemas/],
  ["has a dynamic reference", { $dynamicAnchor: "a", $dynamicRef: "#a" }, "22023", /dynamic/],
  ["has a backreference", { pattern: "(a+)\\1" }, "22023", /not valid/],
  ["has a vast pattern", { pattern: "((a{100}){100}){100}" }, "22023", /not valid/],
])("a schema that %s is refused", async (_, schema, code, message) => {
  await db.refuses(DEFINE, code, message, [schema]);
});

test("a schema that recurs, nested as far as is allowed, takes the deepest data", async () => {
  const down = { properties: { a: { $ref: "#" } } };
  const strict = (next: object) => ({ allOf: [next], unevaluatedProperties: false });
  await db.query(DEFINE, [chain(6, strict, { type: "object", anyOf: [down, { ...down, minProperties: 0 }] })]);
  await db.query(PUBLISH, [nested(62, {})]);
  await db.refuses(PUBLISH, "22023", /does not match/, [nested(62, 1)]);
});

test("a pattern takes linear time", async () => {
  await db.query(DEFINE, [{ properties: { a: { pattern: "^(a+)+$" } } }]);
  await db.refuses(PUBLISH, "22023", /does not match/, [{ a: `${"a".repeat(60_000)}!` }]);
});
