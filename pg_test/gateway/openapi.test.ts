import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { type Row, startCluster } from "../harness/index.ts";
import { Caller, device, manual, operations, setUp, setUpPush } from "./gateway.ts";

const { db, gateway, publish } = await setUp(await startCluster());
const ann = await gateway.as("ann");
const document = (await ann.get("/openapi.json")).body;

test("the document is valid OpenAPI", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
});

test("real replies have the documented fields and no others", async () => {
  await setUpPush(db);
  await db.query("select notify.define_kind('like', channels => '{inbox,email}', title => 'Liked', collapse => true)");
  for (const actor of ["bob", "cat"]) await publish("ann", "", { kind: "like", subject: "post", actor });
  const ids = [await publish("ann", "plain"), await publish("ann", "full", { key: "k", revision: 3, status: "open" })];
  const remote = new Caller(gateway.url, await db.call("create_remote_key", { name: "billing" }));

  const closed = Object.entries<Row>(document.components.schemas).map(([name, schema]) => [
    name,
    { ...schema, additionalProperties: false },
  ]);
  const components = { schemas: Object.fromEntries(closed) };
  const ajv = new Ajv2020({ strict: false, validateFormats: false, allErrors: true });
  const calls: Array<[Caller, string, string, unknown?]> = [
    [ann, "POST", "/v1/notifications/read", { ids }],
    [ann, "GET", "/v1/notifications?total=true"],
    [ann, "GET", "/v1/counts"],
    [ann, "GET", "/v1/preferences"],
    [ann, "POST", "/v1/devices", device()],
    [ann, "DELETE", "/v1/devices", device()],
    [ann, "GET", "/v1/push-key"],
    [ann, "GET", "/healthz"],
    [remote, "POST", "/v1/mutations", [{ recipient: "bob", kind: "note" }]],
    [remote, "GET", "/v1/counts"],
  ];
  for (const [caller, method, path, body] of calls) {
    const reply = await caller.send(method, path, body);
    expect(reply.status < 300, path).toBe(caller === ann || path === "/v1/mutations");
    const { responses } = document.paths[path.split("?")[0]!][method.toLowerCase()];
    const { schema } = (responses[reply.status] ?? responses.default).content["application/json"];
    ajv.validate({ ...schema, components }, reply.body);
    expect(ajv.errors, path).toBeNull();
  }
});

test("the manual names every route and metric", async () => {
  const routes = (await operations(ann)).map(({ path }) => path.replace("/v1/notifications/", ""));
  const metrics = (await ann.get("/metrics")).body.match(/(?<=# TYPE easy_ping_gateway_)\w+/g);
  expect(metrics).toContain("streams");
  expect([...routes, ...metrics].filter((name) => !manual.includes(name))).toEqual([]);
});
