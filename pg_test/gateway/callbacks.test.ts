import { createHmac, randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { startCluster, startSink, until } from "../harness/index.ts";
import { serve, setUp } from "./gateway.ts";

const { db, gateway } = await setUp(await startCluster());

/** Publishes, and waits until the delivery is no longer on its way. */
async function deliver(channel: string) {
  const id = await db.call("publish", { recipient: "ann", kind: "note", data: { title: "Hi" }, channels: [channel] });
  const read = () => db.row("select status, reason from notify.deliveries where notification_id = $1", [id]);
  await until(async () => !["pending", "sending"].includes((await read()).status));
  return read;
}

test("Resend's signed bounce is logged and suppresses the address", async () => {
  const webhook_secret = `whsec_${randomBytes(24).toString("base64")}`;
  const api = await startSink(() => ({ body: { id: "email-1" } }));
  const config = { api_key: "re_key", from: "hi@acme.test", base_url: api.url, webhook_secret };
  await db.call("set_provider", { name: "mail", type: "resend", config });
  await db.call("set_recipient", { recipient: "ann", email: "ann@example.com" });
  const delivery = await deliver("email");

  const data = { email_id: "email-1", to: ["ann@example.com"], bounce: { type: "Permanent", message: "Pas de boîte" } };
  const body = JSON.stringify({ type: "email.bounced", data }, null, 2);
  const signed = (at = new Date()) => ({
    "Svix-Id": "msg_1",
    "Svix-Timestamp": String(Math.floor(at.getTime() / 1000)),
    "Svix-Signature": new Webhook(webhook_secret).sign("msg_1", at, body),
  });
  const report = async (text: string, headers = {}, provider = "mail") =>
    (await gateway.anonymous.post(`/v1/callbacks/${provider}`, text, headers)).status;

  expect(await report(body)).toBe(401);
  expect(await report(`${body} `, signed())).toBe(401);
  expect(await report(body, signed(new Date(Date.now() - 3_600_000)))).toBe(401);
  expect(await report(body, signed(), "other")).toBe(404);
  expect(await report(body.padEnd(70_000), signed())).toBe(413);
  expect((await delivery()).status).toBe("sent");

  expect([await report(body, signed()), await report(body, signed())]).toEqual([200, 200]);
  await until(async () => (await delivery()).status === "bounced");
  expect(await (await deliver("email"))()).toEqual({ status: "skipped", reason: "suppressed" });
});

test("Twilio's report is checked against the URL that it called, behind a proxy too", async () => {
  const api = await startSink(() => ({ status: 201, body: { sid: "SM1" } }));
  const config = { account_sid: "AC1", auth_token: "secret", from: "+14155550100", base_url: api.url };
  await db.call("set_provider", { name: "text", type: "twilio", config });
  await db.call("set_recipient", { recipient: "ann", phone: "+14155550101" });
  const delivery = await deliver("sms");

  const path = "/v1/callbacks/text?campaign=a%20b";
  const form = new URLSearchParams({ MessageSid: "SM1", MessageStatus: "delivered", To: "+14155550101" });
  const report = async (via: typeof gateway, base: string, headers = {}) => {
    const signature = createHmac("sha1", "secret")
      .update(base + path + [...form].flat().join(""))
      .digest("base64");
    const all = { "content-type": "application/x-www-form-urlencoded", "x-twilio-signature": signature, ...headers };
    return (await via.anonymous.post(path, form.toString(), all)).status;
  };

  expect(await report(gateway, "https://acme.test")).toBe(401);
  expect((await delivery()).status).toBe("sent");
  expect(await report(gateway, gateway.url)).toBe(200);
  await until(async () => (await delivery()).status === "delivered");
  expect(
    await report(gateway, "https://acme.test", { "x-forwarded-proto": "https", "x-forwarded-host": "acme.test" }),
  ).toBe(200);
  const mounted = await serve(db, { args: ["--public-url", "https://acme.test/ping/"] });
  expect(await report(mounted, "https://acme.test/ping")).toBe(200);
});
