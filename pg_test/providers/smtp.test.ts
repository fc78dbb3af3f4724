// Connections to an SMTP server: TLS, logins and reuse.

import { expect, test } from "vitest";
import { makeCertificate, Smtp } from "../fakes/index.ts";
import { startSmtp, until } from "../harness/index.ts";
import { startApp, startTrustingCluster } from "./setup.ts";

const { cluster, certificate } = await startTrustingCluster();

async function start(url: string, config = {}) {
  const app = await startApp(cluster, { type: "smtp", config: { url, from: "hi@acme.test", ...config } });
  await app.enrol("alice");
  return app;
}

test("smtps:// logs in over TLS from the first byte", async () => {
  const smtp = await new Smtp(certificate, true).start();
  const app = await start(smtp.url);
  expect(await app.delivery(await app.publish("alice"))).toMatchObject({ status: "sent" });
});

test("nothing goes to a server whose certificate is not trusted", async () => {
  const smtp = await new Smtp(await makeCertificate()).start();
  const app = await start(smtp.url);
  expect((await app.setback(await app.publish("alice"))).last_error).toMatch(/certificate/);
  expect(smtp.server.messages).toEqual([]);
});

test("nothing goes in the clear when TLS is required and not offered", async () => {
  const smtp = await startSmtp();
  const app = await start(`${smtp.url}?tls=required`);
  expect((await app.setback(await app.publish("alice"))).last_error).toMatch(/STARTTLS/);
  expect(smtp.messages).toEqual([]);
});

test("many emails share a few connections, bad addresses and all", async () => {
  const smtp = await new Smtp(certificate).start();
  const app = await start(smtp.url, { concurrency: 3 });
  const recipients = Array.from({ length: 40 }, (_, n) => `person${n}`);
  const addresses = await Promise.all(recipients.map((recipient) => app.enrol(recipient)));
  for (const address of addresses.slice(0, 10)) smtp.unknown.add(address);
  await app.db.call("publish_many", { recipients, kind: "note", data: { title: "Hi", body: "Hi", url: "/" } });
  const mails = await smtp.received(30);
  expect(mails.flatMap((mail) => mail.recipients).sort()).toEqual(addresses.slice(10).sort());
  expect(smtp.server.connections).toBeLessThanOrEqual(3);
});

test("a kept connection that the server has closed costs no attempt", async () => {
  let closed = 0;
  const smtp = await startSmtp({ socketTimeout: 500, onClose: () => closed++ });
  const app = await start(smtp.url);
  await app.delivery(await app.publish("alice"));
  await until(() => closed);
  expect(await app.delivery(await app.publish("alice"))).toMatchObject({ status: "sent", attempts: 1 });
});

test("a retry is the same to the byte", async () => {
  const smtp = await startSmtp();
  smtp.onMessage = () => (smtp.messages.length === 1 ? "451 4.3.0 Try again" : "accept");
  const app = await start(smtp.url);
  const id = await app.publish("alice", {}, { attachments: JSON.stringify([{ filename: "a.txt", content: "aGk=" }]) });
  await app.setback(id);
  await app.later();
  const [first, second] = await smtp.received(2);
  expect(second.raw).toBe(first.raw);
});

test("only a reply that blames the mailbox stops later mail to it", async () => {
  const smtp = await startSmtp();
  const app = await start(smtp.url);
  const reasons = [];
  for (const reply of ["552 5.2.2 Full", "550 5.7.1 Spam", "550 No", "550 5.1.1 Unknown", "accept"] as const) {
    smtp.onRecipient = () => reply;
    reasons.push((await app.delivery(await app.publish("alice"))).reason);
  }
  expect(reasons).toEqual(["rejected", "rejected", "rejected", "rejected", "suppressed"]);
});
