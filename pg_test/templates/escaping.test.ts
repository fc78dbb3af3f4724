import { expect, test } from "vitest";
import { startCluster, startSink, startSmtp } from "../harness/index.ts";

const cluster = await startCluster();

const NAME = "O'Neil & <b>Co</b>";

async function withMail() {
  const [db, smtp] = [await cluster.database(), await startSmtp()];
  await db.sendMailTo(smtp);
  await db.call("set_recipient", { recipient: "alice", email: "alice@example.com", phone: "+14155550100" });
  return { db, smtp };
}

test("a name with markup reads the same on every channel", async () => {
  const { db, smtp } = await withMail();
  const slack = await startSink(() => ({ status: 200, body: "ok" }));
  await db.call("set_provider", { name: "chat", type: "slack", config: { webhook_url: slack.url } });
  await db.call("set_provider", { name: "texts", type: "capture", config: { channel: "sms" } });
  await db.call("define_kind", {
    kind: "k",
    channels: ["inbox", "email", "sms", "slack"],
    title: "From {{ name }}",
    body: "{{ name }} wrote",
  });
  await db.call("publish", { recipient: "alice", kind: "k", data: { name: NAME } });

  const plain = { title: `From ${NAME}`, body: `${NAME} wrote` };
  const [mail] = await smtp.received(1);
  expect({ title: mail?.subject, body: mail?.text?.trim() }).toEqual(plain);
  expect(mail?.html).toContain("O&#39;Neil &amp; &lt;b&gt;Co&lt;/b&gt; wrote");
  expect(mail?.html).not.toContain("<b>");
  expect(await db.row("select title, body from notify.inbox")).toEqual(plain);
  await expect.poll(() => db.rows("select title, body from notify.captured")).toEqual([plain]);
  const [post] = await slack.received(1);
  expect(String(post?.body)).toContain("O'Neil &amp; &lt;b&gt;Co&lt;/b&gt; wrote");
  expect(String(post?.body)).not.toMatch(/<b>|&amp;amp;/);
});

test("data adds no header, address or script link to an email", async () => {
  const { db, smtp } = await withMail();
  await db.call("define_kind", { kind: "k", channels: ["inbox", "email"], title: "{{ name }}", url: "{{ link }}" });
  await db.call("set_template", { kind: "k", channel: "email", sender: "{{ name }} <team@acme.test>" });
  const name = 'Zoë" <x@example.com>,\r\nBcc: y@example.com';
  await db.call("publish", { recipient: "alice", kind: "k", data: { name, link: "javascript:alert(1)" } });

  const [mail] = await smtp.received(1);
  expect(mail?.subject).toBe(name.replace("\r\n", " "));
  expect(mail?.from?.value.map((from) => from.address)).toEqual(["team@acme.test"]);
  expect(mail?.headers.has("bcc")).toBe(false);
  expect(`${mail?.html}${mail?.text}`).not.toContain("javascript");
  expect(await db.value("select url from notify.inbox")).toBeNull();
});
