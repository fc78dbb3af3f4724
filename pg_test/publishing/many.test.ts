import { expect, test } from "vitest";
import { startCluster, until } from "../harness/index.ts";

const cluster = await startCluster();

const titles = (db) => db.column("select recipient || ': ' || title from notify.inbox order by 1");
const storedText = (db) =>
  db.value(
    "select concat((select json_agg(i) from notify_private.items i), (select json_agg(m) from notify_private.messages m))",
  );

test("a fan-out skips repeats, the actor and those who have it already", async () => {
  const db = await cluster.database();
  await db.query("select notify.publish('b', 'k', key => '1')");
  expect(await db.value("select notify.publish_many('{a,b,c,a,dana}', 'k', key => '1', actor => 'dana')")).toBe(2);
  expect(await db.value("select notify.publish_many('{}', 'k')")).toBe(0);
  expect(await db.column("select recipient from notify.inbox order by 1")).toEqual(["a", "b", "c"]);
});

test("a fan-out large enough to write out its pages as it goes survives a crash whole", async () => {
  const durable = await startCluster({ fsync: "on" });
  const db = await durable.database();
  await db.query("select notify.publish_many(array(select generate_series(1, 45000)::text), 'k', key => '1')");
  await db.close();
  await durable.restart("immediate");
  expect(await durable.open(db.name).value("select count(distinct recipient)::int from notify.inbox")).toBe(45_000);
});

test("each reader gets their own wording when the template asks for it", async () => {
  const db = await cluster.database();
  await db.query(`select notify.define_kind('k', title => 'Hi {{ recipient.name }}, {{ what }}');
                  select notify.set_recipient('a', name => 'Ann'), notify.set_recipient('b', name => 'Bo');
                  select notify.publish_many('{a,b}', 'k', '{"what": "v1"}', key => '1')`);
  expect(await titles(db)).toEqual(["a: Hi Ann, v1", "b: Hi Bo, v1"]);
  await db.query(`select notify.revise('k', '1', '{"what": "v2"}')`);
  expect(await titles(db)).toEqual(["a: Hi Ann, v2", "b: Hi Bo, v2"]);
});

test("a topic reaches its followers in that tenant, and a null topic the route's", async () => {
  const db = await cluster.database();
  await db.query(`select notify.define_kind('k');
                  select notify.follow('a', 'admins', tenant => 't'), notify.follow('b', 'admins'), notify.follow('c', 'sales', tenant => 't');
                  select notify.set_route('k', tenant => 't', topics => '{admins,sales}')`);
  expect(await db.value("select notify.publish_topic('admins', 'k', tenant => 't', key => '1')")).toBe(1);
  expect(await db.value("select notify.publish_topic(null, 'k', tenant => 't', key => '2')")).toBe(2);
  expect(await db.column("select key || recipient from notify.inbox order by 1")).toEqual(["1a", "2a", "2c"]);
});

test("revise changes it for all who hold it, and the producer's retry stays a duplicate", async () => {
  const db = await cluster.database();
  const publish = `select notify.publish_many('{a,b,c}', 'k', '{"title": "secret"}', key => '1', revision => 1, origin_scope => 'own')`;
  await db.query(publish);
  await db.query(
    "select notify.withdraw('c', 'k', '1', origin_scope => 'own'), notify.publish('d', 'k', key => '1', tenant => 't')",
  );
  expect(await db.value(`select notify.revise('k', '1', '{"title": "edited"}')`)).toBe(2);
  expect(await db.value(publish)).toBe(0);
  expect(await titles(db)).toEqual(["a: edited", "b: edited", "d: k"]);
  expect(await storedText(db)).not.toContain("secret");
});

test("shared content is erased with its last holder", async () => {
  const db = await cluster.database();
  await db.query(`select notify.publish_many('{a,b,c}', 'k', '{"title": "secret"}', key => '1', subject => 'post:1')`);
  await db.query("select notify.withdraw('a', 'k', '1')");
  expect(await titles(db)).toEqual(["b: secret", "c: secret"]);
  expect(await db.value("select notify.withdraw_all(subject => 'post:1')")).toBe(2);
  expect(await storedText(db)).not.toContain("secret");
});

test("overlapping fan-outs in opposite orders don't deadlock", async () => {
  const db = await cluster.database();
  const sessions = [await db.connect(), await db.connect(), await db.connect()];
  const everyone = Array.from({ length: 6000 }, (_, n) => `u${n}`);
  for (const revision of [null, 1]) {
    const counts = sessions.map((session, n) =>
      session.call("publish_many", {
        recipients: n % 2 ? everyone : everyone.toReversed(),
        kind: "k",
        key: "1",
        revision,
      }),
    );
    expect((await Promise.all(counts)).reduce((a, b) => a + b)).toBe(6000);
  }
  expect(await db.value("select count(*) from notify.inbox where revision = 1")).toBe(6000);
});

test("adopt moves the newest old item with its state, withdraws the rest, and sends nothing", async () => {
  const db = await cluster.database();
  const identity = (key) => ({ recipient: "a", kind: "k", key });
  const adopt = (previous, current) =>
    db.value("select notify.adopt($1, $2)", [JSON.stringify(previous.map(identity)), identity(current)]);
  await db.query("select notify.publish('a', 'k', key => 'older', channels => '{inbox,email}')");
  const newer = await db.value("select notify.publish('a', 'k', key => 'newer')");
  await db.call("mark_read", { recipient: "a", ids: [newer] });

  expect(await adopt(["older", "newer", "never"], "current")).toBe(newer);
  const state = () => db.rows("select id, key, read_at is not null as read from notify.inbox");
  expect(await state()).toEqual([{ id: newer, key: "current", read: true }]);

  await db.query("select notify.publish('a', 'k', key => 'late')");
  expect(await adopt(["late"], "current")).toBe(newer);
  expect(await adopt(["older"], "empty")).toBeNull();
  expect(await state()).toEqual([{ id: newer, key: "current", read: true }]);
  await until(() => db.value("select count(*) = 0 from notify_private.outbox"));
  expect(await db.value("select count(*) from notify.deliveries")).toBe(1);
});

test("a silent import keeps its wording and read state, and sends nothing", async () => {
  const db = await cluster.database();
  await db.query("select notify.define_kind('k', channels => '{email}', title => 'New wording')");
  const old = { recipient: "a", kind: "k", silent: true, title: "Old", created_at: "2020-01-01Z" };
  await db.query("select notify.apply($1)", [
    JSON.stringify([
      { ...old, read_at: "2020-01-02Z" },
      { ...old, archived_at: "2020-01-03Z" },
    ]),
  ]);
  const read = new Date("2020-01-02Z");
  expect(await db.rows("select title, seen_at, read_at from notify.inbox")).toEqual([
    { title: "Old", seen_at: read, read_at: read },
  ]);
  expect(await db.value("select count(*) from notify.archived")).toBe(1);
  expect(
    await db.value("select (select count(*) from notify_private.outbox) + (select count(*) from notify.deliveries)"),
  ).toBe(0);
});

test("a fan-out that replaces a tombstone doesn't deadlock with one that has a revision", async () => {
  const db = await cluster.database();
  const [holder, plain, revised] = [db.connect(), db.connect(), db.connect()];
  const blocked = (n: number) => until(() => db.value("select count(*) = $1 from pg_locks where not granted", [n]));
  await db.query("select notify.publish('a', 'note', key => 'k'), notify.withdraw('a', 'note', 'k')");
  await holder.query("begin; select notify.publish('c', 'note', key => 'k')");
  const first = plain.value("select notify.publish_many('{a,b,c}', 'note', key => 'k')");
  await blocked(1);
  const second = revised.value("select notify.publish_many('{a,b}', 'note', key => 'k', revision => 1)");
  await blocked(2);
  await holder.query("rollback");
  expect(await Promise.all([first, second])).toEqual([3, 2]);
});
