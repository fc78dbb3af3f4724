// Templates that are wrong, or that would run away.

import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";

const cluster = await startCluster();

async function withCapture() {
  const db = await cluster.database();
  await db.call("set_provider", { name: "mail", type: "capture", config: { channel: "email" } });
  await db.call("set_recipient", { recipient: "alice", email: "alice@example.com" });
  return db;
}

test("a template that can't work is refused when it is set, by part and line", async () => {
  const db = await cluster.database();
  await db.call("define_kind", { kind: "k" });
  for (const [part, text, message] of [
    ["title", "{{ name", /title template, line 1/],
    ["body", "Hi\n{{ name | uper }}", /body template, line 2: .*"uper"/],
    ["layout", "<p>Nothing goes here</p>", /layout template: .*content/],
    ["html", `{{ a${" + a".repeat(20_000)} }}`, /over 200 words/],
    ["html", "{% if a %}".repeat(1000), /nested over 16/],
  ] as const) {
    await db.refuses(`select notify.set_template('k', 'email', ${part} => $1)`, "22023", message, [text]);
  }
});

test("a missing variable fails the email by name, and the inbox still gets its item", async () => {
  const db = await withCapture();
  await db.call("define_kind", { kind: "k", channels: ["inbox", "email"], title: "Hello {{ user.nmae }}!" });
  await db.call("publish", { recipient: "alice", kind: "k", data: { user: { name: "Dana" } } });
  expect(await db.value("select title from notify.inbox")).toBe("Hello !");
  await expect
    .poll(() => db.rows("select status, reason, last_error from notify.deliveries"))
    .toEqual([
      { status: "failed", reason: "render_error", last_error: expect.stringContaining('"user.nmae" is missing') },
    ]);
});

test("runaway templates harm neither the publisher nor the worker", async () => {
  const db = await withCapture();
  const runaways = [
    "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
    "{{ 'x' * 99999999 }}",
    "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}",
    `{% set a = [1] %}${"{% set a = [a, a] %}".repeat(60)}{{ a }}`,
    `{% set a = 1 %}${"{% set a = [a] %}".repeat(3000)}{{ a }}`,
  ];
  for (const [n, title] of [...runaways, "Fine"].entries()) {
    await db.call("define_kind", { kind: `k${n}`, label: "Label", channels: ["inbox", "email"], title });
    await db.call("publish", { recipient: "alice", kind: `k${n}` });
  }
  expect(await db.column("select title from notify.inbox order by kind")).toEqual([
    ...runaways.map(() => "Label"),
    "Fine",
  ]);
  await expect
    .poll(() => db.column("select coalesce(reason, status) from notify.deliveries order by kind"), { timeout: 30_000 })
    .toEqual([...runaways.map(() => "render_error"), "sent"]);
});
