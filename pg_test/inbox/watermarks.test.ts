// A mark on a huge inbox is one row at first. Alice's are made that way and Bob's item by item, and nothing may differ.

import { expect, test } from "vitest";
import { type Row, type Session, seeded, startCluster, until } from "../harness/index.ts";
import { blocked, counts, feed, mark, publish, titlesOf } from "./support.ts";

const cluster = await startCluster();

const MANY = 3000;
const BOTH = ["alice", "bob"];

const watermarks = (session: Session) => session.value("select count(*) from notify_private.watermarks");
const unread = (session: Session) =>
  session.column("select title from notify.inbox where recipient = 'alice' and read_at is null order by 1");

async function crowded() {
  const db = await cluster.database();
  await db.query("select notify.publish('alice', 'note', key => n::text) from generate_series(1, $1) n", [MANY]);
  return db;
}

/** All that can be read of an inbox, without ids and exact times. */
async function readable(session: Session, recipient: string): Promise<Row> {
  const keys = async (filter: Row) => {
    const { items, total } = await feed(session, { recipient, total: true, ...filter });
    return [total, items.map((item: Row) => [item.key, item.count, !item.seen_at, !item.read_at])];
  };
  return {
    views: await session.rows(
      `select key, revision, status, seen_at is null as unseen, read_at is null as unread
       from (select * from notify.inbox union all select * from notify.archived) i
       where recipient = $1 and key::int <= 60 order by key`,
      [recipient],
    ),
    counts: [await counts(session, { recipient }), await counts(session, { recipient, tenant: "acme", cap: 30 })],
    pages: [await keys({}), await keys({ unread: true, tenant: "acme" })],
  };
}

test.each([1, 2, 3])("whatever follows it, an inbox reads as if each item had been marked (%i)", async (seed) => {
  const [db, random] = [await cluster.database(), seeded(seed)];
  await db.call("define_kind", { kind: "like", collapse: true });
  await db.setClock("2030-01-01Z");
  const hour = (n: number) => new Date(Date.UTC(2030, 0, 1, n));
  const identity = (n: number) => ({ kind: n % 5 ? "note" : "like", key: `${n}`, tenant: n % 7 ? "" : "acme" });
  let revision = 0;
  const revise = async (n: number, more: Row = {}) => {
    const content = {
      ...identity(n),
      revision: ++revision,
      subject: random.pick(["a", "b"]),
      status: random.pick(["notice", "open"]),
      app: random.pick([null, null, "crm", "till"]),
      send_at: random.chance(0.15) ? hour(2) : null,
      expires_at: random.chance(0.15) ? hour(random.pick([0, 3])) : null,
      created_at: hour(-n),
    };
    for (const recipient of BOTH) await db.call("publish", { recipient, ...content, ...more });
  };
  const markSome = async () => {
    const name = random.pick(["mark_unread", "mark_read", "mark_seen", "archive", "unarchive", "snooze", "delete"]);
    const keys = Array.from({ length: 4 }, () => `${random.int(1, 60)}`);
    for (const recipient of BOTH) {
      const sql = "select id from notify_private.items where recipient = $1 and key = any ($2)";
      const more = { recipient, tenant: "acme", ...(name === "snooze" && { until: hour(seed % 2) }) };
      await mark(db, name, await db.column(sql, [recipient, keys]), more);
    }
  };
  const markAll = async (state: "seen" | "read", scope: Row) => {
    const ids = await db.column(
      `select id from notify.inbox
       where recipient = 'bob' and ${state}_at is null and tenant in ('', $1) and coalesce(app = $2, true)`,
      [scope.tenant, scope.app],
    );
    await mark(db, `mark_${state}`, ids, { recipient: "bob", ...scope });
    expect(await db.call(`mark_all_${state}`, { recipient: "alice", ...scope })).toBe(ids.length);
  };
  const compare = async () => expect(await readable(db, "alice")).toEqual(await readable(db, "bob"));

  await db.query(
    "select notify.publish_many($1, 'note', key => n::text, created_at => '2020-01-01Z'::timestamptz + n * '1 s'::interval) " +
      "from generate_series(100, 2200) n",
    [BOTH],
  );
  for (let n = 1; n <= 50; n++) await revise(n);
  for (let i = 0; i < 6; i++) await markSome();

  // The worker can't see a watermark before its commit.
  await db.query("begin");
  for (const [round, state] of (["seen", "read"] as const).entries()) {
    await markAll(state, { tenant: random.pick(["", "acme"]), app: random.pick([null, "crm"]) });
    expect(await watermarks(db)).toBe(round + 1);
    for (let i = 0; i < 5; i++) {
      await compare();
      await markSome();
      for (let j = 0; j < 3; j++) await revise(random.int(1, 60), { realert: random.chance(0.3) });
    }
  }
  await db.setClock(hour(2));
  await compare();
  await db.query("commit");
  await until(async () => (await watermarks(db)) === 0);
  await compare();
});

test("it rewrites no item, wakes listeners, and the worker's writing changes nothing that shows", async () => {
  const db = await crowded();
  const listener = db.connect();
  const rows = () => db.rows("select * from notify.inbox order by id");
  const places = () => db.column("select ctid::text from notify_private.items order by id");
  const [before, unmarked, version] = [
    await places(),
    await rows(),
    await db.call("inbox_version", { recipient: "alice" }),
  ];
  await db.query("begin");
  expect(await db.call("mark_all_read", { recipient: "alice" })).toBe(MANY);
  expect(await db.call("mark_all_read", { recipient: "alice" })).toBe(0);
  expect(await places()).toEqual(before);
  expect(await db.call("inbox_version", { recipient: "alice" })).not.toBe(version);
  const marked = await rows();
  const { read_at } = marked[0]!;
  expect(marked).toEqual(
    unmarked.map((row) => ({ ...row, read_at, seen_at: read_at, updated_at: read_at, version: row.version + 1 })),
  );
  await listener.query("listen easy_ping");
  await db.query("commit");
  await until(async () => listener.notifications.length > 0 && (await watermarks(db)) === 0);
  expect(await rows()).toEqual(marked);
});

test("it leaves what came after as_of, what commits later and what is published next", async () => {
  const db = await crowded();
  const slow = db.connect();
  await slow.query("begin");
  await publish(slow, "began earlier");
  await publish(db, "on the page");
  const { as_of } = await feed(db);
  await publish(db, "after as_of", { created_at: "2000-01-01" });
  await db.query("begin");
  await db.setClock("2001-01-01");
  expect(await db.call("mark_all_read", { recipient: "alice", as_of })).toBe(MANY + 1);
  await slow.query("commit");
  await publish(slow, "next, from another session");
  await publish(db, "next, with a lower id");
  const expected = ["after as_of", "began earlier", "next, from another session", "next, with a lower id"];
  expect(await unread(db)).toEqual(expected);
  await db.query("select notify.run(); commit");
  expect([await watermarks(db), await unread(db)]).toEqual([0, expected]);
});

test("a locked item holds up neither the mark nor the worker's mail, and is marked once it is free", async () => {
  const db = await crowded();
  await db.query(`select notify.set_provider('box', 'capture', '{"channel": "email"}'),
                         notify.define_kind('mail', '{inbox,email}'), notify.set_route('mail', 'email', unless_read => true, delay => '1 hour'),
                         notify.set_recipient(id, email => id || '@example.com') from unnest('{alice,bob}'::text[]) id;
                  select notify.publish_many('{alice,bob}', 'mail')`);
  const holder = db.connect();
  await holder.query("begin; select from notify_private.items where key = '1' for update");
  await db.call("mark_all_read", { recipient: "alice" });
  await db.setClock(new Date(Date.now() + 2 * 3600_000));
  const endings = "select array_agg(coalesce(reason, status) order by recipient)::text from notify.deliveries";
  await until(async () => (await db.value(endings)) === "{already_read,sent}");
  const reader = await db.role("recipient");
  await reader.query("set easy_ping.recipient = 'alice'");
  expect(await reader.value("select count(*) - count(read_at) from notify.my_inbox")).toBe(0);
  expect(await watermarks(db)).toBe(1);
  await holder.query("commit");
  await until(async () => (await watermarks(db)) === 0);
  expect(await db.value("select count(read_at) from notify_private.items")).toBe(MANY + 1);
});

test("an adopted item keeps its own state, whichever inbox has a watermark", async () => {
  const db = await crowded();
  await publish(db, "from bob", { recipient: "bob", key: "b" });
  await publish(db, "to bob", { key: "a" });
  await db.query("begin; select notify.mark_all_read('alice')");
  for (const [key, from, to] of [
    ["b", "bob", "alice"],
    ["a", "alice", "bob"],
  ]) {
    await db.call("adopt", {
      previous: { recipient: from, kind: "note", key },
      current: { recipient: to, kind: "note", key },
    });
  }
  expect(titlesOf(await db.rows("select title from notify.inbox where read_at is null"))).toEqual(["from bob"]);
  await db.query("commit");
});

test("with no worker to finish the job, each item is marked at once", async () => {
  const db = await (await startCluster({ "easy_ping.sending": "off" })).database();
  await db.query("select notify.publish('alice', 'note') from generate_series(1, $1)", [MANY]);
  expect(await db.call("mark_all_read", { recipient: "alice" })).toBe(MANY);
  expect(await db.value("select count(read_at) from notify_private.items")).toBe(MANY);
});

test.each(["forget_tenant('acme')", "forget_recipient('alice', 'acme')"])(
  "%s leaves read what belongs to no tenant",
  async (erasure) => {
    const db = await crowded();
    await db.query(`begin; select notify.mark_all_read('alice', tenant => 'acme'); select notify.${erasure}; commit`);
    await until(async () => (await watermarks(db)) === 0);
    expect(await unread(db)).toHaveLength(0);
  },
);

test("an item that is unarchived behind the worker stays unread throughout", async () => {
  const db = await crowded();
  const first = await db.column("select id from notify.inbox order by created_at limit 1");
  await mark(db, "archive", first);
  const [slow, holder] = [db.connect(), db.connect()];
  await slow.query("begin");
  await mark(slow, "unarchive", first);
  await holder.query(`begin; select from notify_private.items where key = '${MANY}' for update`);
  await db.call("mark_all_read", { recipient: "alice" });
  await until(() => db.value("select count(read_at) > 0 from notify_private.items"));
  await slow.query("commit");
  expect([await watermarks(db), (await unread(db)).length]).toEqual([1, 1]);
  await holder.query("commit");
  await until(async () => (await watermarks(db)) === 0);
  expect(await unread(db)).toHaveLength(1);
});

test("a second click, during the first, rewrites no item either", async () => {
  const db = await crowded();
  const second = db.connect();
  await db.query("begin; select notify.mark_all_read('alice')");
  await second.query("begin");
  const marked = second.call("mark_all_read", { recipient: "alice" });
  await blocked(db.connect());
  await db.query("commit");
  expect(await marked).toBe(0);
  expect(await second.value("select n_tup_upd from pg_stat_xact_all_tables where relname = 'items'")).toBe(0);
  await second.query("commit");
});
