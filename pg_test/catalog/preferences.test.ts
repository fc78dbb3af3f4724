import { expect, test } from "vitest";
import { seeded, startCluster } from "../harness/index.ts";
import { furnished, sent, tried } from "./support.ts";

const cluster = await startCluster();
const SWITCHES = "select * from notify.preferences('alice', $1)";

test("preferences() gives a settings page each switch, and says what decided it", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.set_route('news', opt_in => true), notify.set_route('like', 'email', enabled => false);
                  select notify.set_preference('alice', category => 'social', enabled => false);
                  select notify.set_preference('alice', 'reply', 'social', ' Email', true);
                  select notify.set_preference('alice', digest => 'Daily 9:00')`);
  expect((await db.rows(SWITCHES, [""])).map((row) => Object.values(row))).toEqual([
    ["invoice", "invoice", "social", "email", true, true, "off", "required"],
    ["like", "like", "social", "inbox", false, false, null, "category"],
    ["like", "like", "social", "email", false, true, "daily 09:00", "route"],
    ["news", "Product news", null, "email", false, false, "daily 09:00", "opt_in"],
    ["reply", "Replies", "social", "inbox", false, false, null, "category"],
    ["reply", "Replies", "social", "email", true, false, "daily 09:00", "kind"],
  ]);
});

test("setting one field of a preference keeps the other, and removing it forgets both", async () => {
  const db = await furnished(cluster);
  const key = { recipient: "alice", kind: "news", channel: "email" };
  const news = () => db.row("select enabled, digest, decided_by from notify.preferences('alice') where kind = 'news'");
  await db.call("set_preference", { ...key, enabled: false });
  await db.call("set_preference", { ...key, digest: "hourly" });
  expect(await news()).toEqual({ enabled: false, digest: "hourly", decided_by: "kind" });
  expect([await db.call("remove_preference", key), await db.call("remove_preference", key)]).toEqual([true, false]);
  expect(await news()).toEqual({ enabled: true, digest: "off", decided_by: "default" });
  expect(await db.rows("table notify.stored_preferences")).toEqual([]);
});

test("a tenant's preference or route replaces only a shared one that is as specific", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.set_preference('alice', 'reply', enabled => true), notify.set_preference('alice', enabled => true);
                  select notify.set_preference('alice', enabled => false, tenant => 'acme');
                  select notify.set_route('invoice', enabled => false), notify.set_route('invoice', tenant => 'acme')`);
  const on = (tenant: string) =>
    db.column(`select kind from (${SWITCHES}) s where enabled and channel = 'email'`, [tenant]);
  expect(await on("acme")).toEqual(["invoice", "reply"]);
  expect(await on("other")).toEqual(["like", "news", "reply"]);
});

test("the first inbox to be switched off is noticed by a session that was already publishing", async () => {
  const db = await furnished(cluster);
  const publisher = db.connect();
  await publisher.call("publish", { recipient: "alice", kind: "like" });
  await db.call("set_preference", { recipient: "alice", kind: "like", channel: "inbox", enabled: false });
  await publisher.call("publish", { recipient: "alice", kind: "like" });
  expect(await db.value("select count(*) from notify.inbox")).toBe(1);
});

test("what preferences() shows is what happens, whatever has been set", async () => {
  const db = await furnished(cluster);
  const random = seeded(5);
  const kinds = ["reply", "like", "news", "invoice"];
  for (let step = 0; step < 60; step++) {
    const where = { channel: random.pick(["inbox", "email", null]), tenant: random.pick(["", "acme"]) };
    const kind = random.pick([...kinds, null]);
    if (random.chance(0.25)) {
      await db.call("set_route", { kind, ...where, enabled: random.chance(0.8), opt_in: random.chance(0.4) });
    } else {
      const scope = random.chance(0.3) ? { category: "social" } : { kind };
      await db.call("set_preference", { recipient: "alice", ...scope, ...where, enabled: random.chance(0.5) });
    }
    const tenant = random.pick(["", "acme", "other"]);
    const happened = await tried(
      db,
      `select notify.publish('alice', kind, tenant => '${tenant}') from notify.kinds`,
      "select kind, 'inbox' as channel from notify.inbox union all select kind, channel from notify.captured order by 1, 2",
    );
    expect(happened, `step ${step}`).toEqual(
      await db.rows(`select kind, channel from (${SWITCHES}) s where enabled order by 1, 2`, [tenant]),
    );
  }
});

test("a waiting email follows a change of preference or route at once", async () => {
  const db = await furnished(cluster);
  const after = (held: string, change: string) =>
    tried(
      db,
      `${held}; select notify.publish('alice', 'news'); select notify.run(); ${change}`,
      "select status from notify.deliveries",
    );
  const weekly = "select notify.set_preference('alice', digest => 'weekly')";
  const delayed = "select notify.set_route(delay => '1 day')";
  expect(await after(weekly, "select")).toEqual([{ status: "pending" }]);
  expect(await after(weekly, "select notify.set_preference('alice', digest => 'off')")).toEqual([{ status: "sent" }]);
  expect(await after(weekly, "select notify.remove_preference('alice')")).toEqual([{ status: "sent" }]);
  expect(await after(delayed, "select notify.remove_route()")).toEqual([{ status: "sent" }]);
  expect(await after(delayed, "select notify.set_route('news', enabled => false)")).toEqual([{ status: "skipped" }]);
  await db.setClock("2030-01-01T23:00Z");
  const quiet = "select notify.set_recipient('alice', quiet_hours => '22-7')";
  expect(await after(quiet, "select")).toEqual([{ status: "pending" }]);
  expect(await after(quiet, "select notify.set_recipient('alice', timezone => 'America/Denver')")).toEqual([
    { status: "sent" },
  ]);
});

test("the recipient level reaches only its own preferences", async () => {
  const db = await furnished(cluster);
  const alice = await db.role("recipient");
  await alice.query(
    "set easy_ping.recipient = 'alice'; select notify.set_preference('alice', 'news', enabled => false)",
  );
  expect(await sent(db, "news")).toEqual([]);
  for (const call of ["preferences('bob')", "set_preference('bob', enabled => false)", "remove_preference('bob')"]) {
    await alice.refuses(`select notify.${call}`, "42501", /recipient "bob"/);
  }
  await alice.refuses(SWITCHES, "42501", /tenant "acme"/, ["acme"]);
});
