import { expect, test } from "vitest";
import { startCluster, startSink } from "../harness/index.ts";
import { furnished, tried } from "./support.ts";

const cluster = await startCluster();

test("no view, error or log line shows a secret", async () => {
  const db = await cluster.database();
  const configs = {
    smtp: { url: "smtp://user:hunter2@localhost:1", from: "hi@acme.test" },
    resend: { api_key: "re_hunter2", from: "hi@acme.test", base_url: "http://localhost:1" },
    slack: { webhook_url: "http://localhost:1/services/hunter2" },
    remote: { url: "http://localhost:1", key: { env: "EASY_PING_KEY" } },
  };
  const errors = [];
  for (const [type, config] of Object.entries(configs)) {
    await db.call("set_provider", { name: type, type, config });
    errors.push(
      await db.error(`select notify.set_provider('x', '${type}', '${JSON.stringify({ ...config, rnak: 1 })}')`),
    );
  }
  const views = await db.column("select viewname from pg_views where schemaname = 'notify'");
  const shown = JSON.stringify(await Promise.all(views.map((view) => db.rows(`table notify.${view}`))));
  expect(shown).toContain("EASY_PING_KEY");
  await db.error("select 'a later statement'::int");
  await expect.poll(() => cluster.log(), { timeout: 20_000 }).toContain("select 'a later statement'");
  expect(cluster.log()).toContain("rnak");
  expect([shown, cluster.log(), ...errors.flatMap((error) => [error.message, error.hint])].join()).not.toContain(
    "hunter2",
  );
});

test("a tenant's own providers replace the shared ones, and the lowest rank goes first", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.set_provider('backup', 'capture', '{"rank": 1}');
                  select notify.set_provider('theirs', 'capture', '{"rank": 5}', 'acme')`);
  const used = async (tenant: string) => {
    const publish = `select notify.publish('alice', 'news', tenant => '${tenant}')`;
    return (await tried(db, publish, "select provider from notify.deliveries"))[0]?.provider;
  };
  expect([await used(""), await used("other"), await used("acme")]).toEqual(["mail", "mail", "theirs"]);
  await db.call("remove_provider", { name: "theirs", tenant: "acme" });
  await db.call("remove_provider", { name: "mail" });
  expect(await used("acme")).toBe("backup");
});

test("a shared room hears nothing of a tenant's notifications", async () => {
  const db = await cluster.database();
  await db.call("set_provider", { name: "room", type: "slack", config: { webhook_url: (await startSink()).url } });
  const publish = "select notify.publish('alice', 'k', channels => '{slack}', tenant => 'acme')";
  expect(await tried(db, publish, "select reason from notify.deliveries")).toEqual([{ reason: "channel_unavailable" }]);
});

test("notify.channels lists what can be sent on, and setting a provider again resumes it", async () => {
  const db = await cluster.database();
  const set = () => db.call("set_provider", { name: "fax", type: "capture", config: { channel: "Fax" } });
  const channels = () => db.rows("select channel, providers, paused from notify.channels order by 1");
  const id = await set();
  await db.call("pause", { provider: "fax" });
  expect(await channels()).toEqual([
    { channel: "fax", providers: ["fax"], paused: true },
    { channel: "inbox", providers: [], paused: false },
    { channel: "live", providers: [], paused: false },
  ]);
  expect(await set()).toBe(id);
  expect((await channels())[0]?.paused).toBe(false);
});
