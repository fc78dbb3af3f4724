import { expect, test } from "vitest";
import { startCluster, until } from "../harness/index.ts";
import { Caller, setUp } from "./gateway.ts";

const cluster = await startCluster();
const { db, gateway } = await setUp(cluster);
const binding = { tenant: "acme", origin_system: "billing" };
const key = await db.call("create_remote_key", { name: "billing", ...binding });
const apply = (mutations: unknown, token = key) => new Caller(gateway.url, token).post("/v1/mutations", mutations);
const note = (recipient: string, key: string, more = {}) => ({
  recipient,
  kind: "note",
  key,
  data: { title: key },
  ...binding,
  ...more,
});
const inbox = (recipient: string) =>
  db.rows("select id, title, tenant, origin_system from notify.inbox where recipient = $1 order by title", [recipient]);

test("mutations apply in order, within the key's binding", async () => {
  const { body } = await apply([
    note("ann", "a"),
    note("ann", "a"),
    note("ann", "b", { revision: 2, withdrawn: true, data: undefined }),
  ]);
  expect(body.map((row: any) => row.outcome)).toEqual(["created", "duplicate", "withdrawn"]);
  expect(body.map((row: any) => row.index)).toEqual([0, 1, 2]);
  expect(await inbox("ann")).toEqual([{ id: body[0].id, title: "a", ...binding }]);
  expect((await apply([])).body).toEqual([]);
});

test("a refused request applies nothing", async () => {
  await apply([note("other", "known", { revision: 1 })]);
  const fine = note("bea", "fine");
  const refusals: Array<[unknown, number]> = [
    [[fine, note("bea", "x", { tenant: "globex" })], 403],
    [[fine, note("bea", "x", { origin_system: "payroll" })], 403],
    [[fine, note("other", "known", { revision: 1, data: { title: "changed" } })], 409],
    [[fine, { ...fine, recipient: null }], 400],
    [[fine, "text"], 400],
    [Array(1001).fill(fine), 422],
    [JSON.stringify([fine]).padEnd(16 * 1024 * 1024 + 1), 413],
  ];
  for (const [mutations, status] of refusals) {
    expect(await apply(mutations)).toMatchObject({
      status,
      body: { error: expect.any(String), hint: expect.any(String) },
    });
  }
  for (const token of ["", `${key}x`]) expect((await apply([fine], token)).status).toBe(401);
  expect(await inbox("bea")).toEqual([]);
  expect((await new Caller(gateway.url, key).get("/v1/counts")).status).toBe(401);
});

test("a request may be far larger than a recipient's", async () => {
  const data = { padding: "x".repeat(50_000) };
  const { body } = await apply(Array.from({ length: 40 }, (_, n) => note("cat", `${n}`, { data })));
  expect(body).toHaveLength(40);
});

test("a realert makes the other database's item unread, and a later update does not", async () => {
  const source = await cluster.database();
  await source.call("set_provider", {
    name: "hub",
    type: "remote",
    config: { url: gateway.url, key },
  });
  await source.query("select notify.define_kind('note', channels => '{remote}')");
  const unreadAfter = async (revision: number, realert: boolean) => {
    await db.call("mark_all_read", { recipient: "eve", tenant: "acme" });
    const data = { title: `${revision}` };
    await source.call("publish", {
      recipient: "eve",
      kind: "note",
      key: "k",
      revision,
      realert,
      data,
    });
    await until(async () => (await inbox("eve"))[0]?.title === data.title);
    return db.value("select read_at is null from notify.inbox where recipient = 'eve'");
  };
  expect(await unreadAfter(1, false)).toBe(true);
  expect(await unreadAfter(2, false)).toBe(false);
  expect(await unreadAfter(3, true)).toBe(true);
  expect(await unreadAfter(4, false)).toBe(false);
});

test("one database publishes into another's inbox, even while that one is down", async () => {
  const source = await (await startCluster()).database();
  await source.call("set_provider", {
    name: "hub",
    type: "remote",
    config: { url: gateway.url, key },
  });
  await source.query("select notify.define_kind('note', channels => '{remote}')");
  const publish = (key: string, revision: number, title: string) =>
    source.call("publish", {
      recipient: "dan",
      kind: "note",
      key,
      revision,
      data: { title },
    });
  const titles = async () => (await inbox("dan")).map((row) => row.title);

  await publish("a", 1, "a");
  await publish("b", 1, "b");
  await expect.poll(titles, { timeout: 20_000 }).toEqual(["a", "b"]);

  await cluster.stop("immediate");
  await publish("a", 2, "a, revised");
  await source.call("withdraw", {
    recipient: "dan",
    kind: "note",
    key: "b",
    revision: 2,
  });
  await publish("c", 1, "c");
  await until(() => gateway.metric('request_seconds_count{route="/v1/mutations",status="503"}'));
  await cluster.start();

  let minutes = 0;
  await until(async () => {
    await source.setClock(new Date(Date.now() + ++minutes * 60_000));
    return (await titles()).join() === "a, revised,c";
  });
});
