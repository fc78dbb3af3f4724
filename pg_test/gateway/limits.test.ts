import { once } from "node:events";
import { connect } from "node:net";
import { describe, expect, test } from "vitest";
import { defer, HOST, startCluster, until } from "../harness/index.ts";
import { operations, serve, setUp } from "./gateway.ts";

const APP = "https://app.acme.test";
const READ_ALL = "/v1/notifications/read-all";
const { db, gateway, publish } = await setUp(await startCluster(), {
  env: { EASY_PING_ALLOW_ORIGIN: "http://localhost:5173, HTTPS://App.Acme.test:443/" },
});
const ann = await gateway.as("ann");
const writes = (await operations(ann)).filter(({ method, spec }) => method !== "GET" && !spec.security);

describe.each(writes)("$name", ({ method, path }) => {
  test("needs JSON of at most 64 KiB from an allowed origin", async () => {
    const status = async (body: unknown, headers = {}) => (await ann.send(method, path, body, headers)).status;
    expect(await status("{}", { "content-type": "text/plain" })).toBe(415);
    expect(await status("{}".padEnd(65_537))).toBe(413);
    expect(await status({}, { origin: "https://other.test" })).toBe(403);
  });
});

test("a body at the limit is taken, and one far past it is refused legibly", async () => {
  expect((await ann.post(READ_ALL, "{}".padEnd(65_536))).status).toBe(200);
  expect((await ann.post(READ_ALL, "{}".padEnd(8_000_000))).body.hint).toContain("64 KiB");
});

test.each([
  [{ origin: APP }, 200],
  [{ origin: APP, "sec-fetch-site": "same-site" }, 200],
  [{ origin: gateway.url }, 200],
  [{ origin: "https://proxied.acme.test", "sec-fetch-site": "same-origin" }, 200],
  [{ origin: "https://blog.acme.test", "sec-fetch-site": "same-site" }, 403],
  [{ origin: `${APP}.other.test` }, 403],
  [{ origin: "http://app.acme.test" }, 403],
  [{ origin: `http://${HOST}:1` }, 403],
  [{ origin: "null" }, 403],
])("a write with %j gives %i", async (headers, status) => {
  expect((await ann.post(READ_ALL, {}, headers)).status).toBe(status);
});

test("only an allowed origin may read replies, errors included", async () => {
  const asks = { "access-control-request-method": "PUT", "access-control-request-headers": "authorization" };
  const preflight = (origin: string) =>
    gateway.anonymous.send("OPTIONS", "/v1/preferences", undefined, { origin, ...asks });
  expect(Object.fromEntries((await preflight(APP)).headers)).toMatchObject({
    "access-control-allow-origin": APP,
    "access-control-allow-credentials": "true",
    "access-control-allow-headers": "authorization",
    "access-control-allow-methods": expect.stringContaining("PUT"),
  });
  const refused = await gateway.anonymous.get("/v1/counts", { origin: APP });
  expect(refused.headers.get("access-control-allow-origin")).toBe(APP);
  for (const reply of [
    await preflight("https://other.test"),
    await ann.get("/v1/counts", { origin: "https://other.test" }),
  ]) {
    expect(reply.headers.has("access-control-allow-origin")).toBe(false);
  }
});

test("a recipient is rate-limited across tokens, and nobody else is", async () => {
  const { as } = await serve(db, { args: ["--rate-limit", "3"] });
  const statuses = [];
  for (let n = 1; n <= 4; n++) statuses.push((await (await as("ann", { ttl: `${n} hours` })).get("/v1/counts")).status);
  expect(statuses).toEqual([200, 200, 200, 429]);
  const wait = Number((await (await as("ann")).get("/v1/events")).headers.get("retry-after"));
  expect(wait).toSatisfy((seconds: number) => seconds >= 1 && seconds <= 20);
  expect((await (await as("bob")).get("/v1/counts")).status).toBe(200);
});

test("streams are capped for a recipient and in all, and closing one makes room", async () => {
  const { as, metric } = await serve(db, { args: ["--max-streams", "3", "--max-recipient-streams", "2"] });
  const [ann, bob] = [await as("ann"), await as("bob")];
  const first = await ann.stream();
  await ann.stream();
  expect((await ann.get("/v1/events")).status).toBe(429);
  await bob.stream();
  expect((await bob.get("/v1/events")).status).toBe(503);
  expect((await bob.get("/v1/counts")).status).toBe(200);

  first.close();
  await until(async () => (await metric("streams")) === 2);
  await ann.stream();
});

test("a recipient's streams don't count against another tenant's recipient of that name", async () => {
  const { as } = await serve(db, { args: ["--max-recipient-streams", "1"] });
  const [ours, theirs] = [await as("admin", { tenant: "acme" }), await as("admin", { tenant: "globex" })];
  await ours.stream();
  await theirs.stream();
  expect((await theirs.get("/v1/events")).status).toBe(429);
});

test("a client that stops reading is dropped, and holds up nobody", async () => {
  const { as, metric, port, wakeUps } = await serve(db, { args: ["--write-timeout", "1"] });
  await wakeUps("listening");
  const cat = await as("cat");
  const healthy = await cat.stream();
  const stalled = connect(port, HOST).on("error", () => {});
  defer(() => stalled.destroy());
  stalled.write(`GET /v1/events HTTP/1.1\r\nHost: gateway\r\nAuthorization: Bearer ${cat.token}\r\n\r\n`);
  await once(stalled, "readable");

  let sent = 0;
  await until(async () => {
    await publish("cat", "", { data: { title: `${++sent}`, padding: "x".repeat(60_000) } });
    await healthy.unread(sent);
    return (await metric("streams")) === 1;
  });
  expect(healthy.titles).toHaveLength(sent);
});

test("clients that never finish a request keep nobody out", async () => {
  const open = async (request: string) => {
    const socket = connect(gateway.port, HOST).on("error", () => {});
    defer(() => socket.destroy());
    await new Promise((sent) => socket.write(request, sent));
    return socket;
  };
  for (let n = 0; n < 300; n++) await open("GET /healthz HTTP/1.1\r\n");
  const [reply] = await once(await open("GET /healthz HTTP/1.1\r\n\r\n"), "data", {
    signal: AbortSignal.timeout(15_000),
  });
  expect(String(reply)).toMatch("HTTP/1.1 200");
});
