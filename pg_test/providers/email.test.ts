// What an email holds, as mailparser and Resend see it.

import { expect, test } from "vitest";
import { Resend, Smtp } from "../fakes/index.ts";
import { seeded } from "../harness/index.ts";
import { type App, startApp, startTrustingCluster } from "./setup.ts";

const { cluster, certificate } = await startTrustingCluster();

const random = seeded();
const pdf = Buffer.from(Array.from({ length: 50_000 }, () => random.int(0, 255)));
const csv = Buffer.from("a,b\n.\n1,2\r\n");

async function publishInvoice(app: App) {
  await app.db.call("configure", { name: "public_url", value: "https://notify.acme.test" });
  const senders = { sender: "Zoë, Billing <billing@acme.test>", reply_to: "help@acme.test" };
  await app.db.call("set_template", { kind: "note", channel: "email", ...senders });
  await app.enrol("alice");
  const files = [
    { filename: "Rechnung für März.pdf", content: pdf.toString("base64") },
    { filename: "lines", content: csv.toString("base64"), content_type: "text/csv" },
  ];
  return app.publish("alice", {}, { attachments: JSON.stringify(files) });
}

test("over SMTP it has both parts, its attachments, its kind's sender and one-click headers", async () => {
  const smtp = await new Smtp(certificate).start();
  const app = await startApp(cluster, smtp);
  const delivery = await app.delivery(await publishInvoice(app));
  const [mail] = smtp.accepted;
  expect(mail.from.value).toEqual([{ name: "Zoë, Billing", address: "billing@acme.test" }]);
  expect(mail.replyTo.text).toBe("help@acme.test");
  expect(mail.messageId).toBe(delivery.provider_message_id);
  expect([mail.text, mail.html]).toEqual([expect.stringContaining("Agreed"), expect.stringContaining("Agreed")]);
  expect(mail.attachments.map(({ filename, contentType }) => [filename, contentType])).toEqual([
    ["Rechnung für März.pdf", "application/pdf"],
    ["lines", "text/csv"],
  ]);
  expect(mail.attachments[0].content.equals(pdf) && mail.attachments[1].content.equals(csv)).toBe(true);
  expect(mail.raw).toMatch(/^List-Unsubscribe:\s+<https:\/\/notify\.acme\.test\/unsubscribe\?token=\S+>\r$/m);
  expect(mail.raw).toContain("List-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n");
});

test("through Resend it has the same", async () => {
  const resend = await new Resend().start();
  const app = await startApp(cluster, resend);
  const delivery = await app.delivery(await publishInvoice(app));
  expect(resend.accepted).toMatchObject([
    {
      id: delivery.provider_message_id,
      from: '"Zoë, Billing" <billing@acme.test>',
      reply_to: "help@acme.test",
      to: ["alice@example.com"],
      text: expect.stringContaining("Agreed"),
      html: expect.stringContaining("Agreed"),
      headers: { "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" },
      attachments: [
        { filename: "Rechnung für März.pdf", content_type: "application/pdf", content: pdf.toString("base64") },
        { filename: "lines", content_type: "text/csv", content: csv.toString("base64") },
      ],
    },
  ]);
});

test("people's text arrives as typed, and stays out of the headers", async () => {
  const smtp = await new Smtp(certificate).start();
  const app = await startApp(cluster, smtp);
  await app.enrol("alice");
  const titles = ["O'Neil & <b>Co</b>", "Grüße 🎉 ".repeat(20).trim(), "=?utf-8?b?QQ==?= is no A", "x".repeat(400)];
  const body = `first\n.\n.second ${"long ".repeat(500)}é`;
  for (const title of [...titles, "Hi\r\nBcc: eve@example.com"]) {
    await app.delivery(await app.publish("alice", { title, body }));
  }
  expect(smtp.accepted.map(({ subject }) => subject)).toEqual([...titles, expect.stringMatching(/^Hi +Bcc: eve@/)]);
  for (const mail of smtp.accepted) {
    expect(mail).toMatchObject({ recipients: ["alice@example.com"], text: expect.stringContaining(body) });
    expect(mail.bcc).toBeUndefined();
  }
});

test("someone with no account gets it at a one-off address, in any script", async () => {
  const smtp = await new Smtp(certificate).start();
  const app = await startApp(cluster, smtp, { reply_to: "team@acme.test" });
  for (const email of ["guest@example.com", "zoë@example.com"]) {
    await app.delivery(await app.publish("invitee", {}, { address: { email } }));
    expect(smtp.accepted.at(-1)).toMatchObject({ recipients: [email], replyTo: { text: "team@acme.test" } });
  }
});

test.each([
  ["smtp", () => new Smtp(certificate)],
  ["resend", () => new Resend()],
])("%s: one kind's refused sender does not pause the provider", async (_, make) => {
  const app = await startApp(cluster, await make().start());
  await app.enrol("alice");
  await app.db.call("define_kind", { kind: "other", channels: ["email"], title: "Hello", body: "Hello" });
  await app.db.call("set_template", { kind: "other", channel: "email", sender: "me@elsewhere.test" });
  expect(await app.delivery(await app.publish("alice", {}, { kind: "other" }))).toMatchObject({ reason: "rejected" });
  expect(await app.delivery(await app.publish("alice"))).toMatchObject({ status: "sent" });
});
