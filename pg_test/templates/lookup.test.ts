// Which template a recipient gets.

import { expect, test } from "vitest";
import { type Row, startCluster } from "../harness/index.ts";

const cluster = await startCluster();

async function withKind(title = "own") {
  const db = await cluster.database();
  await db.call("set_provider", { name: "mail", type: "capture", config: { channel: "email" } });
  await db.call("define_kind", { kind: "k", channels: ["inbox", "email"], title, body: "own body" });
  const set = (args: Row) => db.call("set_template", { kind: "k", channel: "email", ...args });
  const preview = (rest = "") => db.value(`select title from notify.preview('k', '{}', 'email'${rest})`);
  return { db, set, preview };
}

test("the tenant's comes first, then the nearest locale, then the kind's own", async () => {
  const { db, set } = await withKind();
  await set({ locale: "pt", title: "pt" });
  await set({ locale: "pt_br", title: "pt-BR" });
  await set({ tenant: "acme", title: "acme" });
  for (const [recipient, locale, tenant] of [
    ["a", "pt-BR", ""],
    ["b", "PT-pt", ""],
    ["c", "de", ""],
    ["d", "pt-BR", "acme"],
  ]) {
    await db.call("set_recipient", { recipient, locale, email: `${recipient}@example.com` });
    await db.call("publish", { recipient, kind: "k", tenant });
  }
  await expect
    .poll(() => db.column("select title || ', ' || body from notify.captured order by recipient"))
    .toEqual(["pt-BR, own body", "pt, own body", "own, own body", "acme, own body"]);
  expect(await db.column("select distinct title from notify.inbox")).toEqual(["own"]);
});

test("a draft shows only in its preview until it is promoted", async () => {
  const { db, set, preview } = await withKind();
  await set({ title: "live" });
  await set({ title: "draft", draft: true });
  expect([await preview(), await preview(", draft => true")]).toEqual(["live", "draft"]);
  await db.call("promote_template", { kind: "k", channel: "email" });
  expect(await preview()).toBe("draft");
  await db.call("remove_template", { kind: "k", channel: "email" });
  expect(await preview()).toBe("own");
});

test("an edit leaves old items as they were", async () => {
  const { db } = await withKind("old");
  await db.call("publish", { recipient: "alice", kind: "k" });
  await db.call("define_kind", { kind: "k", title: "new" });
  await db.call("publish", { recipient: "alice", kind: "k" });
  expect(await db.column("select title from notify.inbox order by created_at")).toEqual(["old", "new"]);
});

test("in one fan-out each person sees their own name and clock", async () => {
  const { db } = await withKind("{{ recipient.name | default('You') }}: {{ at | time }}");
  await db.call("set_recipient", { recipient: "a", name: "Aiko", timezone: "Asia/Tokyo" });
  await db.call("publish_many", {
    recipients: ["a", "b"],
    kind: "k",
    data: { at: "2027-06-10T09:00:00Z", recipient: { name: "Forged" } },
  });
  expect(await db.column("select title from notify.inbox order by recipient")).toEqual(["Aiko: 18:00", "You: 09:00"]);
});
