import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { furnished, sent, tried } from "./support.ts";

const cluster = await startCluster();

test("values are taken as people type them, and only those given change", async () => {
  const db = await furnished(cluster);
  await db.call("set_recipient", {
    recipient: "alice",
    phone: "+1 (415) 555-0100",
    addresses: { " Slack": " U012 " },
    name: " Alice ",
    timezone: "america/new york",
    locale: "pt_br",
    quiet_hours: "10pm - 7am",
    traits: { plan: "pro" },
  });
  const alice = {
    recipient: "alice",
    tenant: "",
    email: "alice@example.com",
    phone: "+14155550100",
    addresses: { slack: "U012" },
    name: "Alice",
    timezone: "America/New_York",
    locale: "pt-BR",
    quiet_hours: "22:00-07:00",
    traits: { plan: "pro" },
  };
  expect(await db.row("table notify.recipients")).toEqual(alice);
  expect(await db.call("set_recipient", { recipient: "alice" })).toBe(false);
  await db.call("set_recipient", { recipient: "alice", locale: "de", clear: ["Phone", "traits"] });
  expect(await db.row("table notify.recipients")).toEqual({ ...alice, locale: "de", phone: null, traits: null });
});

test("a tenant's details hold there alone, field by field", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.set_template('news', title => 'For {{ recipient.name }}');
                  select notify.set_recipient('alice', name => 'Alice');
                  select notify.set_recipient('alice', email => 'alice@acme.test', tenant => 'acme')`);
  expect(await sent(db, "news", { tenant: "acme" })).toMatchObject([
    { address: "alice@acme.test", title: "For Alice" },
  ]);
  expect(await sent(db, "news", { tenant: "other" })).toMatchObject([{ address: "alice@example.com" }]);
});

test("topics belong to one tenant, and '*' is everyone known there", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.follow('bob', 'admins'), notify.follow('carol', 'admins', 'acme'),
                         notify.follow('gone', 'admins', 'acme'), notify.set_recipient('dan', tenant => 'acme');
                  select notify.unfollow('gone', 'admins', 'acme')`);
  const reached = async (topic: string, tenant: string) => {
    const publish = `select notify.publish_topic('${topic}', 'like', tenant => '${tenant}')`;
    return (await tried(db, publish, "select recipient from notify.inbox order by 1")).map((row) => row.recipient);
  };
  expect(await reached("admins", "")).toEqual(["bob"]);
  expect(await reached("admins", "acme")).toEqual(["carol"]);
  expect(await reached("*", "")).toEqual(["alice", "bob"]);
  expect(await reached("*", "acme")).toEqual(["carol", "dan"]);
  expect(await reached("*", "other")).toEqual([]);
});

test("a suppressed address gets nothing, however it is spelt, until its time is up", async () => {
  const db = await furnished(cluster);
  await db.setClock("2030-01-01T00:00Z");
  await db.query(`select notify.set_recipient('alice', email => 'Alice@Example.com');
                  select notify.suppress('Email', ' ALICE@example.com', '2030-01-02T00:00Z');
                  select notify.suppress('sms', '+1 (415) 555-0100')`);
  expect(await db.column("select address from notify.suppressions order by 1")).toEqual([
    "+14155550100",
    "alice@example.com",
  ]);
  const publish = "select notify.publish('alice', 'invoice')";
  expect(await tried(db, publish, "select reason from notify.deliveries")).toEqual([{ reason: "suppressed" }]);
  await db.setClock("2030-01-02T00:01Z");
  expect(await sent(db, "invoice")).toHaveLength(1);
  expect(await db.call("unsuppress", { channel: "sms", address: "+1 415 555 0100" })).toBe(true);
  expect(await db.rows("table notify.suppressions")).toEqual([]);
});
