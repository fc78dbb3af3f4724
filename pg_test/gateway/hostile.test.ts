// Seeded bad input to every route. Each is answered, none with 5xx, and the gateway and Postgres carry on.

import { randomUUID } from "node:crypto";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { HOST, type Random, type Row, seeded, startCluster } from "../harness/index.ts";
import { Caller, device, operations, setUp, setUpPush } from "./gateway.ts";

const { db, gateway, publish } = await setUp(await startCluster(), { args: ["--rate-limit", "0"] });
await setUpPush(db);
await db.query("select notify.define_kind('reply', channels => '{inbox,email}', title => 'Hi')");
await db.call("set_provider", {
  name: "text",
  type: "twilio",
  config: { account_sid: "AC1", auth_token: "t", from: "Acme", base_url: gateway.url },
});
const ann = await gateway.as("ann");
const remote = new Caller(gateway.url, await db.call("create_remote_key", { name: "remote" }));
const id = await publish("ann", "item");
await publish("bystander", "untouched");

const TEXTS = [
  "",
  " ",
  "\0",
  "\ud800",
  "💥",
  "'); select 1; --",
  "{a,b}",
  '"',
  "\\",
  "%",
  "../..",
  "<b>",
  "{{ 1 }}",
  "\r\nx: y",
]
  .concat(["-1", "0", "1e99", "2147483648", "NaN", "null", "true", "infinity", "ep_", "a.b.c", "é".repeat(3000)])
  .concat(["0000-01-01T00:00:00Z", "9999-12-31T23:59:60+23:59", "+262142-01-01T00:00:00Z"]);

/** A request that is right in every field gets past the parser, so that the one wrong field reaches the database. */
const GOOD: Row = {
  ids: [id, randomUUID()],
  until: "2030-01-01T00:00:00Z",
  kind: "reply",
  channel: "email",
  enabled: true,
  ...device(),
  recipient: "ann",
};
const MUTATION_FIELDS =
  "recipient kind data key revision tenant withdrawn channels send_at created_at status address attachments".split(" ");
const { schemas } = (await ann.get("/openapi.json")).body.components;

function anyValue(random: Random, depth = 0): unknown {
  const several = () => Array.from({ length: random.int(0, 3) }, () => anyValue(random, depth + 1));
  if (depth > 2 || random.chance(0.6)) return random.pick([...TEXTS, null, false, -1, 0.5, 1e308, 2 ** 63]);
  return random.chance(0.5) ? several() : Object.fromEntries(several().map((value) => [random.pick(TEXTS), value]));
}

function anyBody(random: Random, spec: Row): unknown {
  if (random.chance(0.1)) return Uint8Array.from({ length: random.int(0, 64) }, () => random.int(0, 255));
  if (random.chance(0.1))
    return random.pick(["[".repeat(30_000) + "]".repeat(30_000), "[1e999999]", '{"ids":', "null"]);
  const schema = schemas[spec.requestBody?.content["application/json"]?.schema.$ref?.split("/").at(-1)];
  const fields = schema ? Object.keys(schema.properties) : MUTATION_FIELDS;
  const body = {
    ...Object.fromEntries(fields.map((field) => [field, GOOD[field]])),
    [random.pick(fields)]: anyValue(random),
  };
  return schema ? body : [body];
}

test.each(await operations(ann))("$name", async ({ name, method, path, spec }) => {
  const random = seeded([...name].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0), 0) % 2 ** 31);
  const encoded = () => (random.chance(0.1) ? "%ff%" : encodeURIComponent(random.pick(TEXTS).toWellFormed()));
  const params = (spec.parameters ?? []).filter((param: Row) => param.in === "query");

  for (let round = 0; round < 40; round++) {
    const query = params.length ? `?${random.pick<Row>(params).name}=${encoded()}` : "";
    const target = path.replace("{provider}", random.chance(0.5) ? "text" : encoded()) + query;
    const body = method === "GET" ? undefined : anyBody(random, spec);
    const header = random.pick([
      "authorization",
      "cookie",
      "origin",
      "content-type",
      "last-event-id",
      "x-forwarded-host",
      "x-twilio-signature",
    ]);
    const prefix = random.pick(["", "Bearer ", "Bearer ep_", "easy_ping_token=ep_", "\xff"]);
    const headers = random.chance(path === "/v1/events" ? 1 : 0.25) ? { [header]: prefix + encoded() } : {};

    const response = await (path === "/v1/mutations" ? remote : ann).fetch(method, target, body, headers);
    const request = JSON.stringify({ target, body, headers }).slice(0, 500);
    expect(response.status, `${request}\n${gateway.log().slice(-500)}`).toBeLessThan(500);
    if (response.ok || path === "/unsubscribe") await response.body?.cancel();
    else expect(await response.json(), request).toHaveProperty("error");
  }
});

test.each([
  ["\x16\x03\x01 not HTTP\r\n\r\n", 400],
  ["GET /healthz HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 400],
  [`GET /healthz HTTP/1.1\r\n${"A: b\r\n".repeat(200)}\r\n`, 431],
  [`GET /healthz HTTP/1.1\r\nCookie: ${"x".repeat(200_000)}\r\n\r\n`, 431],
])("broken HTTP is refused (%#)", async (request, status) => {
  const socket = connect(gateway.port, HOST);
  socket.write(request);
  expect(await text(socket)).toMatch(`HTTP/1.1 ${status}`);
});

test("afterwards all is well", async () => {
  expect(await (await gateway.as("bystander")).titles()).toEqual(["untouched"]);
  expect(gateway.log()).not.toMatch(/panicked|ERROR/);
});
