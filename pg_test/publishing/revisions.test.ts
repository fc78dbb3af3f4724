import { expect, test } from "vitest";
import { seeded, startCluster, until } from "../harness/index.ts";

const cluster = await startCluster();

const item = { recipient: "alice", kind: "invoice", key: "inv_42" };
const apply = async (session, ...mutations) =>
  session.column("select outcome from notify.apply($1)", [JSON.stringify(mutations.map((m) => ({ ...item, ...m })))]);

test("each call has the outcome that the revision table gives", async () => {
  const db = await cluster.database();
  const steps = [
    [{ withdrawn: true }, "duplicate"],
    [{ data: { n: 0 } }, "created"],
    [{ data: { n: 9 } }, "duplicate"],
    [{ withdrawn: true }, "withdrawn"],
    [{ data: { n: 0 } }, "created"],
    [{ revision: 3, data: { n: 3 } }, "updated"],
    [{ revision: 2, data: { n: 2 } }, "stale"],
    [{ data: { n: 0 } }, "stale"],
    [{ revision: 3, data: { n: 3 }, realert: true, expires_at: "2099-01-01" }, "duplicate"],
    [{ withdrawn: true }, "withdrawn"],
    [{ revision: 3, data: { n: 3 } }, "duplicate"],
    [{ revision: 5, withdrawn: true }, "withdrawn"],
    [{ revision: 5, withdrawn: true }, "duplicate"],
    [{ revision: 4, data: { n: 4 } }, "stale"],
    [{ revision: 6, data: { n: 6 } }, "created"],
  ];
  expect(await apply(db, ...steps.map(([mutation]) => mutation))).toEqual(steps.map(([, outcome]) => outcome));
  expect(await db.rows("select revision, data from notify.inbox")).toEqual([{ revision: 6, data: { n: 6 } }]);
});

test("reusing a revision for something else is an error, and content is compared as jsonb", async () => {
  const db = await cluster.database();
  const publish = (data) => `select notify.publish('alice', 'invoice', '${data}', key => 'k', revision => 3)`;
  await db.query(publish('{"a": 1.50, "b": 2}'));
  expect(await db.value(publish('{"b": 2.0,   "a": 1.5}'))).toBeNull();
  await db.refuses(publish('{"a": 2}'), "23505", /revision 3 of key "k" was already published with other content/);
  await db.refuses("select notify.withdraw('alice', 'invoice', 'k', 3)", "23505", /already published/);
});

test("an update keeps the id and what the recipient did, until it alerts again", async () => {
  const db = await cluster.database();
  await db.query(`select notify.set_provider('c', 'capture', '{"channel": "chat"}');
                  select notify.define_kind('invoice', channels => '{inbox,chat}', title => 'Pay {{ n }}')`);
  const publish = async (n, realert = false) => {
    await db.query("begin");
    const id = await db.call("publish", { ...item, data: { n }, revision: n, realert });
    await db.query("select notify.run(); commit");
    return id;
  };
  const state = () => db.row("select id, title, read_at is not null as read from notify.inbox");
  const id = await publish(1);
  await db.call("mark_read", { recipient: "alice", ids: [id] });
  await publish(2);
  expect(await state()).toEqual({ id, title: "Pay 2", read: true });

  await db.call("delete", { recipient: "alice", ids: [id] });
  await publish(3);
  expect(await db.rows("select box, data from notify_private.items")).toEqual([{ box: "d", data: null }]);

  await publish(4, true);
  expect(await state()).toEqual({ id, title: "Pay 4", read: false });
  expect(await db.column("select title from notify.captured order by created_at")).toEqual(["Pay 1", "Pay 4"]);
});

test("every part of an identity tells items apart, and kinds may share a scope", async () => {
  const db = await cluster.database();
  const variants = [
    {},
    { tenant: "t" },
    { audience: "operator" },
    { recipient: "Alice" },
    { origin_system: "erp" },
    { kind: "other" },
    { key: "inv_42 " },
  ];
  expect(await apply(db, ...variants)).toEqual(variants.map(() => "created"));
  expect(await apply(db, { kind: "third", origin_scope: "invoice" })).toEqual(["duplicate"]);
  expect(await apply(db, { key: null }, { key: null })).toEqual(["created", "created"]);
});

test("any order and repetition of revisions, from several connections, ends in the same inbox", async () => {
  const db = await cluster.database();
  const random = seeded(2);
  const sessions = await Promise.all([1, 2, 3, 4].map(() => db.connect()));
  const people = ["a", "b", "c"];
  const history = ["k1", "k2", "k3", "k4", "k5", "k6"].flatMap((key) =>
    [1, 2, 3, 4, 5].slice(0, random.int(1, 5)).map((revision) => ({ key, revision, withdrawn: random.chance(0.35) })),
  );
  const newest = new Map(history.map((call) => [call.key, call]));
  const expected = [...newest.values()]
    .filter((call) => !call.withdrawn)
    .flatMap(({ key, revision }) => people.map((recipient) => ({ key, recipient, data: { revision } })));
  expect(expected.length).toBeGreaterThan(0);

  for (const tenant of ["t1", "t2", "t3", "t4", "t5", "t6"]) {
    const calls = random.shuffle([...history, ...history.filter(() => random.chance(0.6))]);
    const send = async (session, { key, revision, withdrawn }) => {
      const [common, data] = [{ kind: "invoice", key, revision, tenant }, { revision }];
      const order = random.shuffle(people);
      if (!withdrawn && random.chance(0.4)) return session.call("publish_many", { recipients: order, data, ...common });
      if (random.chance(0.5))
        return apply(session, ...order.map((recipient) => ({ recipient, withdrawn, data, ...common })));
      for (const recipient of order) {
        await (withdrawn
          ? session.call("withdraw", { recipient, ...common })
          : session.call("publish", { recipient, data, ...common }));
      }
    };
    await Promise.all(
      sessions.map(async (session) => {
        while (calls.length > 0) await send(session, calls.pop());
      }),
    );
    expect(
      await db.rows("select key, recipient, data from notify.inbox where tenant = $1 order by 1, 2", [tenant]),
    ).toEqual(expected);
  }
});

test("a withdrawal with no revision waits for a publish that is under way, and so follows commit order", async () => {
  const db = await cluster.database();
  const [publisher, withdrawer] = [await db.connect(), await db.connect()];
  await publisher.query("begin");
  await publisher.call("publish", item);
  const withdrawn = withdrawer.call("withdraw", item);
  await until(() => db.value("select count(*) > 0 from pg_locks where not granted"));
  await publisher.query("commit");
  expect(await withdrawn).toBe(true);
  expect(await db.value("select count(*) from notify.inbox")).toBe(0);
});

test.each(["repeatable read", "serializable"])("at %s, only a race on one identity fails", async (level) => {
  const db = await cluster.database();
  await db.query("select notify.define_kind('invoice', channels => '{inbox,email}')");
  const [first, second, third] = [await db.connect(), await db.connect(), await db.connect()];
  for (const session of [first, second, third]) await session.query(`begin isolation level ${level}; select 1`);
  await first.call("publish", item);
  await second.call("publish", { ...item, key: "other" });
  await first.query("commit");
  await second.query("commit");
  expect((await third.error("select notify.publish('alice', 'invoice', key => 'inv_42')")).code).toBe("40001");
  expect(await db.value("select count(*) from notify.inbox")).toBe(2);
});
