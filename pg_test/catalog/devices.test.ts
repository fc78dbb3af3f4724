import { expect, test } from "vitest";
import { Fcm, WebPush } from "../fakes/index.ts";
import { type Session, startCluster, until } from "../harness/index.ts";
import { subscription } from "./support.ts";

const cluster = await startCluster();
const ADD = "select notify.add_device($1, 'web_push', $2, $3)";
const add = (session: Session, recipient: string, device: object, tenant = "") =>
  session.value(ADD, [recipient, device, tenant]);

test("a device has one owner, in every tenant, until they remove it", async () => {
  const db = await cluster.database();
  const id = await add(db, "alice", subscription(1));
  expect(await add(db, "alice", subscription(1))).toBe(id);
  await add(db, "alice", subscription(1), "acme");
  for (const tenant of ["", "acme", "other"]) {
    await db.refuses(ADD, "23505", /another recipient/, ["bob", subscription(1), tenant]);
  }
  const remove = (recipient: string, given: object, tenant = "") =>
    db.call("remove_device", { recipient, subscription: given, tenant });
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

  const many = sessions.flatMap((session, s) =>
    [1, 2, 3, 4, 5].map((n) => add(session, "alice", subscription(`${s}/${n}`))),
  );
  expect(await refusals(many)).toEqual(Array(10).fill("54000"));

  await db.query("begin");
  await add(db, "first", subscription("shared"), "acme");
  const rivals = refusals(
    sessions.map((session, s) => add(session, `rival${s}`, subscription("shared"), `tenant${s}`)),
  );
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
  const set = (tenant: string, subject: string) =>
    db.call("set_provider", { name: "push", type: "web_push", config: { subject }, tenant });
  expect(await db.call("push_key")).toBeNull();
  await set("", "a@acme.test");
  const key = await db.call("push_key");
  await set("", "b@acme.test");
  await set("acme", "b@acme.test");
  expect(await db.call("push_key", { tenant: "other" })).toBe(key);
  expect(await db.call("push_key", { tenant: "acme" })).toMatch(/^[\w-]{87}$/);
  expect(await db.call("push_key", { tenant: "acme" })).not.toBe(key);
});

test("a tenant's push provider replaces only the shared one of its type", async () => {
  const db = await cluster.database();
  const [theirs, shared, phones] = await Promise.all([new WebPush().start(), new WebPush().start(), new Fcm().start()]);
  for (const [name, { type, config }] of Object.entries({ theirs, shared, phones })) {
    await db.call("set_provider", { name, type, config, tenant: name === "theirs" ? "acme" : "" });
  }
  await add(db, "alice", theirs.subscribe(), "acme");
  await db.call("add_device", { recipient: "alice", type: "fcm", subscription: phones.subscribe() });
  await db.call("publish", { recipient: "alice", kind: "k", channels: ["push"], tenant: "acme" });
  const used = () => db.column("select provider || ' ' || status from notify.deliveries order by 1");
  await expect.poll(used, { timeout: 20_000 }).toEqual(["phones sent", "theirs sent"]);
});

test("a device that is neither added again nor pushed to for 270 days is pruned", async () => {
  const db = await cluster.database();
  const service = await new WebPush().start();
  await db.call("set_provider", { name: "push", type: service.type, config: service.config });
  await db.setClock("2030-01-01");
  const renewed = service.subscribe();
  await add(db, "renewed", renewed);
  for (const recipient of ["idle", "pushed"]) await add(db, recipient, service.subscribe());
  await db.setClock("2030-08-01");
  await add(db, "renewed", renewed);
  await db.call("publish", { recipient: "pushed", kind: "k", channels: ["push"] });
  await until(() => db.value("select status = 'sent' from notify.deliveries"));
  await db.setClock("2030-10-15");
  await expect
    .poll(() => db.column("select recipient from notify.devices order by 1"), { timeout: 20_000 })
    .toEqual(["pushed", "renewed"]);
});
