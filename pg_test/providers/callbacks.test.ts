// Signed reports of what became of a message.

import { expect, test } from "vitest";
import { Resend, Twilio } from "../fakes/index.ts";
import { startCluster } from "../harness/index.ts";
import { startApp } from "./setup.ts";

const cluster = await startCluster();
const RECEIVE = "select notify.receive_callback('main', $1, $2, $3)";
const params = ({ url, headers, body }) => [url, headers, Buffer.from(body)];

async function start(fake: Resend | Twilio) {
  const app = await startApp(cluster, fake);
  await app.enrol("alice");
  const id = await app.publish("alice");
  await app.delivery(id);
  return {
    app,
    message: fake.accepted[0],
    current: () => app.delivery(id),
    receive: (callback) => app.db.query(RECEIVE, params(callback)),
    next: async () => (await app.delivery(await app.publish("alice"))).reason,
  };
}

const bounce = (type: string) => ({ bounce: { type, message: "alice@example.com does not exist" } });

test.each([
  ["email.delivered", {}, /delivered/, null],
  ["email.opened", {}, /sent/, null],
  ["email.bounced", bounce("Transient"), /bounced/, null],
  ["email.bounced", bounce("Permanent"), /bounced/, "suppressed"],
  ["email.complained", {}, /sent|delivered/, "suppressed"],
  ["email.failed", { failed: { reason: "reached_daily_quota" } }, /failed/, null],
])("Resend's %s %j", async (type, more, status, reasonOfNext) => {
  const resend = await new Resend().start();
  const { message, current, receive, next } = await start(resend);
  const callback = resend.callback(type, message, more);
  await receive(callback);
  await receive(callback);
  const delivery = await current();
  expect(delivery.status).toMatch(status);
  expect(delivery.last_error ?? "").not.toContain("example.com");
  expect(await next()).toBe(reasonOfNext);
});

test.each([
  ["delivered", {}, "delivered", null],
  ["sent", {}, "sent", null],
  ["undelivered", { ErrorCode: "30003" }, "bounced", null],
  ["undelivered", { ErrorCode: "30006" }, "bounced", "suppressed"],
])("Twilio's %s %j, seen behind a proxy", async (reported, more, status, reasonOfNext) => {
  const twilio = await new Twilio().start();
  const { message, current, receive, next } = await start(twilio);
  await receive({ ...twilio.callback(message, reported, more), url: "http://gateway:8080/v1/callbacks/main" });
  expect(await current()).toMatchObject({ status });
  expect(await next()).toBe(reasonOfNext);
});

test("a report that is unsigned, altered, old or signed by another changes nothing", async () => {
  const resend = await new Resend().start();
  const { app, message, current, next } = await start(resend);
  const genuine = resend.callback("email.bounced", message, bounce("Transient"));
  for (const callback of [
    { ...genuine, headers: {} },
    { ...genuine, body: genuine.body.replace("Transient", "Permanent") },
    resend.callback("email.complained", message, {}, new Date(Date.now() - 600_000)),
    new Resend().callback("email.complained", message),
  ]) {
    await app.db.refuses(RECEIVE, "28000", /signature/, params(callback));
  }
  expect(await current()).toMatchObject({ status: "sent" });
  expect(await next()).toBeNull();
});
