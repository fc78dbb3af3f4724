import { expect, test } from "vitest";
import { type Session, startCluster, until } from "../harness/index.ts";
import { furnished, subscription, tried } from "./support.ts";

const cluster = await startCluster();
const ADD = "select notify.add_device($1, 'web_push', $2, $3)";
const add = (session: Session, recipient: string, device: object, tenant = "") => session.value(ADD, [recipient, device, tenant]);

test("a device has one owner, in every tenant, until they remove it", async () => {
  const db = await cluster.database();
  const id = await add(db, "alice", subscription(1));
  expect(await add(db, "alice", subscription(1))).toBe(id);
  await add(db, "alice", subscription(1), "acme");
  for (const tenant of ["", "acme", "other"]) {
    await db.refuses(ADD, "23505", /another recipient/, ["bob", subscription(1), tenant]);
  }
  const remove = (recipient: string, given: object, tenant = "") => db.call("remove_device", { recipient, subscription: given, tenant });
  expect(await remove("bob", subscription(1))).toBe(false);
  expect(await remove("alice", subscription("1#fragment"))).toBe(true);
  await db.refuses(ADD, "23505", /another recipient/, ["bob", subscription(1), ""]);
  expect(await remove("alice", { endpoint: subscription(1).endpoint }, "acme")).toBe(true);
  await add(db, "bob", subscription(1));
  expect(await db.column("select recipient from notify.devices")).toEqual(["bob"]);
});

test("racing calls give a device one owner, and a recipient 20 devices", async () => {
  const db = await cluster.database();
  const sessions = Array.from({ length: 6 }, () => db.connect());
  const refusals = async (calls: Promise<unknown>[]) =>
    (await Promise.allSettled(calls)).flatMap((result) => (result.status === "rejected" ? [result.reason.code] : []));

  const many = sessions.flatMap((session, s) => [1, 2, 3, 4, 5].map((n) => add(session, "alice", subscription(`${s}/${n}`))));
  expect(await refusals(many)).toEqual(Array(10).fill("54000"));

  await db.query("begin");
  await add(db, "first", subscription("shared"), "acme");
  const rivals = refusals(sessions.map((session, s) => add(session, `rival${s}`, subscription("shared"), `tenant${s}`)));
  await until(() => cluster.admin.value("select count(*) = 6 from pg_locks where not granted"));
  await db.query("commit");
  expect(await rivals).toEqual(Array(6).fill("23505"));
});

test("an endpoint must be public, unless the tenant's provider allows its origin", async () => {
  const db = await cluster.database();
  const local = subscription(1, "http://localhost:9");
  const config = { subject: "ops@acme.test", allowed_origins: ["http://localhost:9"] };
  await db.call("set_provider", { name: "push", type: "Web-Push", config, tenant: "acme" });
  await db.refuses(ADD, "22023", /not a public https URL/, ["alice", local, ""]);
  await db.refuses(ADD, "22023", /allowed_origins/, ["alice", subscription(1), "acme"]);
  await add(db, "alice", local, "acme");
  expect(JSON.stringify(await db.row("table notify.devices"))).not.toContain(local.keys.auth);
});

test("the push key is made once, and a tenant may have its own", async () => {
  const db = await cluster.database();
  const set = (tenant: string, subject: string) => db.call("set_provider", { name: "push", type: "web_push", config: { subject }, tenant });
  expect(await db.call("push_key")).toBeNull();
  await set("", "a@acme.test");
  const key = await db.call("push_key");
  await set("", "b@acme.test");
  await set("acme", "b@acme.test");
  expect(await db.call("push_key", { tenant: "other" })).toBe(key);
  expect(await db.call("push_key", { tenant: "acme" })).toMatch(/^[\w-]{87}$/);
  expect(await db.call("push_key", { tenant: "acme" })).not.toBe(key);
});

test("a device that is neither added again nor pushed to for 270 days is pruned", async () => {
  const db = await furnished(cluster);
  await db.setClock("2030-01-01");
  for (const name of ["idle", "renewed", "pushed"]) await db.call("add_device", { recipient: name, type: "fcm", subscription: { token: name } });
  await db.setClock("2030-08-01");
  await db.call("add_device", { recipient: "renewed", type: "fcm", subscription: { token: "renewed" } });
  // What the worker writes after a push, which would need a push service here.
  await db.query(`insert into notify_private.log (id, item, device, created_at, updated_at, attempts, status, tenant, recipient, channel, kind)
                  select gen_random_uuid(), gen_random_uuid(), id, '2030-08-01', '2030-08-01', 1, 'sent', '', recipient, 'push', 'k'
                  from notify.devices where recipient = 'pushed'`);
  await db.setClock("2030-10-15");
  const left = () => tried(db, "select", "select recipient from notify.devices order by 1");
  await expect.poll(left).toEqual([{ recipient: "pushed" }, { recipient: "renewed" }]);
});
