import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { mark, publish, titles } from "../inbox/support.ts";

const cluster = await startCluster();
const PUBLISH = "select notify.publish('alice', 'note', tenant => $1, origin_system => $2, app => $3)";

test("a publisher publishes from a trigger, and can't reach secrets or private tables", async () => {
  const db = await cluster.database();
  const publisher = await db.role("publisher");
  await db.query(`
    create table comments (body text);
    grant insert on comments to ${publisher.user};
    create function tell() returns trigger language plpgsql as $$
      begin perform notify.publish('alice', 'note', jsonb_build_object('title', new.body)); return new; end $$;
    create trigger tell after insert on comments for each row execute function tell()`);
  await publisher.query("insert into comments values ('hello')");
  expect(await titles(db)).toEqual(["hello"]);
  for (const sql of [
    "select config from notify_private.providers",
    "select config from notify.providers",
    "create trigger t after insert on notify_private.outbox execute function tell()",
  ]) {
    expect((await publisher.error(sql)).code).toBe("42501");
  }
});

test("a bound publisher keeps to its tenant, origin and app, and a new binding holds at once", async () => {
  const db = await cluster.database();
  const publisher = await db.role("publisher", { tenant: "acme", origin_system: "erp", app: "crm" });
  await publisher.query(PUBLISH, ["acme", "erp", "crm"]);
  await publisher.refuses(PUBLISH, "42501", /bound to tenant/, ["", "erp", "crm"]);
  await publisher.refuses(PUBLISH, "42501", /bound to origin_system/, ["acme", "shop", "crm"]);
  await publisher.refuses(PUBLISH, "42501", /bound to app/, ["acme", "erp", null]);

  await publish(db, "another app's", { tenant: "acme", origin_system: "erp", app: "till", subject: "s" });
  expect(await publisher.call("withdraw_all", { subject: "s", tenant: "acme" })).toBe(0);

  await db.call("grant_access", { role: publisher.user, level: "publisher", tenant: "globex" });
  await publisher.refuses(PUBLISH, "42501", /bound to tenant "globex"/, ["acme", "erp", "crm"]);
  await publisher.query(PUBLISH, ["globex", "shop", null]);
});

test("rights follow role membership as it changes", async () => {
  const db = await cluster.database();
  const [acme, globex] = [
    await db.role("publisher", { tenant: "acme" }),
    await db.role("publisher", { tenant: "globex" }),
  ];
  const [app, member] = [await db.role("app"), await db.role()];
  await db.query(`grant ${acme.user}, ${app.user} to ${member.user}`);
  await member.query(PUBLISH, ["other", "", null]);
  await db.query(`revoke ${app.user} from ${member.user}`);
  await member.refuses(PUBLISH, "42501", /bound to tenant "acme"/, ["other", "", null]);
  await db.query(`grant ${globex.user} to ${member.user}`);
  await member.refuses(PUBLISH, "42501", /several different/, ["acme", "", null]);
  await member.query(`set role ${globex.user}`);
  await member.query(PUBLISH, ["globex", "", null]);
});

test("a renamed role loses its rights, and a namesake inherits none", async () => {
  const db = await cluster.database();
  const [bound, admin] = [await db.role("publisher", { tenant: "acme" }), await db.role("admin")];
  await bound.query(PUBLISH, ["acme", "", null]);
  await db.query(`alter role ${bound.user} rename to renamed`);
  await bound.refuses(PUBLISH, "42501", /publisher level/, ["globex", "", null]);

  await db.query(`drop owned by ${admin.user}; drop role ${admin.user}; create role ${admin.user} login`);
  await db.call("grant_access", { role: admin.user, level: "recipient" });
  expect(await db.column("select level from notify.grants where role = $1", [admin.user])).toEqual(["recipient"]);
});

test("the recipient level reaches only the person and tenant that the session names", async () => {
  const db = await cluster.database();
  const reader = await db.role("recipient");
  const own = await publish(db, "everywhere");
  await publish(db, "acme", { tenant: "acme" });
  await publish(db, "globex", { tenant: "globex" });
  await publish(db, "operator", { audience: "operator" });
  const bobs = await publish(db, "bob's", { recipient: "bob" });
  const mine = () => reader.column("select title from notify.my_inbox");

  expect(await mine()).toEqual([]);
  await reader.refuses("select notify.feed('alice')", "42501", /easy_ping.recipient/);
  await reader.query("set easy_ping.recipient = 'alice'");
  expect(await mine()).toEqual(["everywhere"]);
  await reader.query("set easy_ping.tenant = 'acme'");
  expect(await mine()).toEqual(["acme", "everywhere"]);
  expect(await titles(reader, { tenant: "acme" })).toEqual(["acme", "everywhere"]);
  expect(await mark(reader, "mark_read", [own, bobs])).toBe(1);
  await reader.refuses("select notify.feed('alice', audience => 'operator')", "42501", /app level/);

  const calls = await db.column(
    `select format('select notify.%I(recipient => $1, tenant => $2%s)', proname,
                   case when 'ids' = any (proargnames) then ', ids => null' end ||
                   case when 'until' = any (proargnames) then ', until => now()' else '' end)
     from pg_proc where pronamespace = 'notify'::regnamespace and has_function_privilege($1, oid, 'execute')`,
    [reader.user],
  );
  expect(calls.length).toBeGreaterThan(15);
  for (const sql of calls) {
    await reader.refuses(sql, "42501", /recipient "bob"/, ["bob", "acme"]);
    await reader.refuses(sql, "42501", /tenant "globex"/, ["alice", "globex"]);
  }
});

test("a reader's own function is shown only the rows of my_inbox", async () => {
  const db = await cluster.database();
  const reader = await db.role("recipient");
  await publish(db, "mine", { key: "mine" });
  await publish(db, "elsewhere", { key: "elsewhere", tenant: "globex" });
  await publish(db, "bob's", { key: "bob's", recipient: "bob" });
  await reader.query(`
    set easy_ping.recipient = 'alice'; set enable_indexscan = off; set enable_bitmapscan = off;
    create function pg_temp.shown(text) returns boolean language plpgsql cost 0.0001 as $$ begin raise notice '%', $1; return true; end $$;
    select from notify.my_inbox where pg_temp.shown(key)`);
  expect(reader.notices.map(({ message }) => message)).toEqual(["mine"]);
});

test("a remote key binds as a grant does, is stored as a hash, and ends when removed", async () => {
  const db = await cluster.database();
  const gateway = await db.role("gateway");
  const key = await db.call("create_remote_key", { name: "erp", tenant: "acme", origin_system: "erp" });
  const APPLY = "select outcome from notify.apply_remote($1, $2)";
  const mutation = (tenant: string) =>
    JSON.stringify([{ recipient: "alice", kind: "note", tenant, origin_system: "erp" }]);

  expect(await gateway.value(APPLY, [key, mutation("acme")])).toBe("created");
  await gateway.refuses(APPLY, "42501", /bound to tenant/, [key, mutation("globex")]);
  const bound = { tenant: "acme", origin_system: "hr", app: "staff" };
  const hr = await db.call("create_remote_key", { name: "hr", ...bound });
  const unnamed = [{}, { tenant: "", origin_system: "" }].map((more) => ({ recipient: "bob", kind: "note", ...more }));
  await gateway.query(APPLY, [hr, JSON.stringify(unnamed)]);
  const stored = await db.rows("select tenant, origin_system, app from notify.inbox where recipient = 'bob'");
  expect(stored).toEqual([bound, bound]);
  await gateway.refuses(APPLY, "42501", /bound to app/, [hr, JSON.stringify({ ...unnamed[0], app: "other" })]);
  await db.call("remove_remote_key", { name: "hr" });
  await db.refuses("select notify.create_remote_key('erp')", "23505", /already exists/);
  expect(await db.value("select k::text from notify_private.remote_keys k")).not.toContain(key);
  expect(await db.rows("table notify.remote_keys")).toMatchObject([{ name: "erp", tenant: "acme", app: null }]);
  expect(await db.call("remove_remote_key", { name: "erp" })).toBe(true);
  await gateway.refuses(APPLY, "28000", /not known/, [key, mutation("acme")]);
});
