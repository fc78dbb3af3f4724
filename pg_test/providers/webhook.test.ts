import { expect, test } from "vitest";
import { makeCertificate, Webhook } from "../fakes/index.ts";
import { freePort, HOST, startSink } from "../harness/index.ts";
import { startApp, startTrustingCluster } from "./setup.ts";

const hook = await new Webhook().start();
const { cluster, certificate } = await startTrustingCluster({
  EASY_PING_HOOK_SECRET: hook.secret,
  EASY_PING_WRONG: "hunter2",
});

const startHook = (url: string) => startApp(cluster, { type: "webhook", config: { url } });

test("an event has the documented shape, signed with a secret from the environment", async () => {
  const app = await startApp(cluster, hook, { secret: { env: "EASY_PING_HOOK_SECRET" } });
  const data = { title: "<Zoë>", body: 'a "b"', url: "/c/7", nested: [1.5, null] };
  const id = await app.publish("alice", data, { tenant: "acme" });
  const [event] = await hook.received();
  const { title, body, url } = data;
  expect(event).toEqual({
    type: "note",
    timestamp: expect.stringMatching(/Z$/),
    data: { id, tenant: "acme", recipient: "alice", title, body, url, data },
  });
  expect(Math.abs(Date.parse(event.timestamp) - Date.now())).toBeLessThan(60_000);
});

test("a variable that is not set holds the message, and is named", async () => {
  const app = await startApp(cluster, hook, { secret: { env: "EASY_PING_FORGOTTEN" } });
  expect((await app.setback(await app.publish("alice"))).last_error).toMatch(/EASY_PING_FORGOTTEN.*not set/);
  expect(String(await app.db.column("select detail from notify.health() where not ok"))).toMatch(/EASY_PING_FORGOTTEN/);
});

test("so does one that holds no secret, without showing its value", async () => {
  const app = await startApp(cluster, hook, { secret: { env: "EASY_PING_WRONG" } });
  const { last_error } = await app.setback(await app.publish("alice"));
  expect(last_error).toMatch(/EASY_PING_WRONG, which is not whsec_/);
  expect(last_error).not.toContain("hunter2");
});

test("a retry has the same id and body", async () => {
  const sink = await startSink(() => (sink.requests.length === 1 ? 500 : 200));
  const app = await startHook(sink.url);
  await app.setback(await app.publish("alice"));
  await app.later();
  const [first, second] = await sink.received(2);
  expect(first.headers["webhook-id"]).toMatch(/^[\w-]+$/);
  expect([second.headers["webhook-id"], second.body]).toEqual([first.headers["webhook-id"], first.body]);
});

test("a redirect is not followed", async () => {
  const elsewhere = await startSink();
  const sink = await startSink(() => ({ status: 307, headers: { location: elsewhere.url } }));
  const app = await startHook(sink.url);
  expect(await app.setback(await app.publish("alice"))).toMatchObject({ last_error: "HTTP 307" });
  expect(elsewhere.requests).toEqual([]);
});

test("an error never shows the URL's path or query", async () => {
  const sink = await startSink(({ path }) => ({ status: 404, body: `Cannot POST ${path}` }));
  const closed = `http://${HOST}:${await freePort()}`;
  for (const [url, cause] of [
    [sink.url, /404/],
    [closed, /refused/],
  ] as const) {
    const app = await startHook(`${url}/hunter2?token=hunter3`);
    const { last_error } = await app.setback(await app.publish("alice"));
    expect(last_error).toMatch(cause);
    expect(last_error + cluster.log()).not.toContain("hunter");
  }
});

test("https needs a certificate that the system trusts", async () => {
  const trusted = await startApp(cluster, await new Webhook(certificate).start());
  expect(await trusted.delivery(await trusted.publish("alice"))).toMatchObject({ status: "sent" });
  const unknown = await startApp(cluster, await new Webhook(await makeCertificate()).start());
  expect((await unknown.setback(await unknown.publish("alice"))).last_error).toMatch(/certificate/);
});

test("credentials in the URL go as basic authorization", async () => {
  const sink = await startSink();
  const app = await startHook(sink.url.replace("//", "//ann:p%40ss@"));
  await app.publish("alice");
  const [{ headers }] = await sink.received(1);
  expect(headers.authorization).toBe(`Basic ${btoa("ann:p@ss")}`);
});
