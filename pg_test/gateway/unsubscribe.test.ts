import { expect, test } from "vitest";
import { startCluster, startSmtp } from "../harness/index.ts";
import { setUp } from "./gateway.ts";

const { db, gateway } = await setUp(await startCluster());
const smtp = await startSmtp();
const visitor = gateway.anonymous;
await db.sendMailTo(smtp);
await db.call("configure", { name: "public_url", value: gateway.url });
await db.query(`
  select notify.define_kind(kind, channels => '{inbox,email}', title => 'Hi', category => category, label => label)
  from (values ('reply', 'social', null), ('like', 'social', null), ('invoice', 'billing', null),
               ('markup', null, 'O''Neil & <b>Co</b>')) as kinds (kind, category, label)`);

/** Sends an email, and returns the path in its one-click header. */
async function link(recipient: string, kind: string, tenant = ""): Promise<string> {
  const count = smtp.messages.length + 1;
  await db.call("set_recipient", { recipient, email: `${recipient}@example.com` });
  await db.call("publish", { recipient, kind, tenant });
  const { headerLines } = (await smtp.received(count)).at(-1)!;
  const header = headerLines.find(({ key }) => key === "list-unsubscribe")!.line.replace(/\s/g, "");
  return header.match(/<(.*)>/)![1]!.slice(gateway.url.length);
}

const turnedOff = (recipient: string, tenant = "") =>
  db.column("select kind || ' ' || channel from notify.preferences($1, tenant => $2) where not enabled order by 1", [
    recipient,
    tenant,
  ]);

test("a scanner's GET and HEAD change nothing", async () => {
  const path = await link("ann", "reply");
  const page = await visitor.get(path);
  expect(page.status).toBe(200);
  expect(page.body).toMatch(/emails about <strong>social<\/strong>[^]*<form method="post">/i);
  expect(page.headers.get("referrer-policy")).toBe("no-referrer");
  expect(page.headers.get("content-security-policy")).toContain("default-src 'none'");
  expect((await visitor.send("HEAD", path)).status).toBe(200);
  expect(await turnedOff("ann")).toEqual([]);
});

test("a one-click POST with no cookie turns off that category alone, and can be repeated", async () => {
  const path = await link("bea", "reply", "acme");
  const multipart = new FormData();
  multipart.set("List-Unsubscribe", "One-Click");
  for (const body of [new URLSearchParams("List-Unsubscribe=One-Click"), multipart, undefined]) {
    const response = await fetch(gateway.url + path, {
      method: "POST",
      body,
      headers: { origin: "null" },
      redirect: "error",
    });
    expect([response.status, await response.text()]).toEqual([200, expect.stringContaining("You’re unsubscribed")]);
    expect(await turnedOff("bea", "acme")).toEqual(["like email", "reply email"]);
  }
  expect(await turnedOff("ann", "acme")).toEqual([]);
});

test("a label stays text", async () => {
  const { body } = await visitor.get(await link("cat", "markup"));
  expect(body).toContain("&amp; &lt;b&gt;Co");
});

test("a damaged link gets a page that says so, and is no pass to the inbox", async () => {
  const path = await link("dan", "reply");
  for (const bad of [path.slice(0, -4), "/unsubscribe", "/unsubscribe?token=%00"]) {
    for (const method of ["GET", "POST"]) {
      const page = await visitor.send(method, bad);
      expect([page.status, page.body]).toEqual([400, expect.stringContaining("This link no longer works")]);
    }
  }
  expect(await turnedOff("dan")).toEqual([]);
  const token = path.split("=")[1];
  expect((await visitor.get("/v1/counts", { authorization: `Bearer ${token}` })).status).toBe(401);
});
