import { expect, test } from "vitest";
import { startCluster, until } from "../harness/index.ts";

const cluster = await startCluster();
const db = await cluster.database();
const verify = (token: string | null, where = db) => where.rows("select * from notify.verify_token($1)", [token]);

test("a token made in a read-only transaction names its bearer, also after the first write", async () => {
  await db.query("begin read only");
  const token = await db.call("token", { recipient: "alice", tenant: "acme", app: "crm" });
  const bearers = await verify(token);
  await db.query("commit; select notify.set_recipient('alice')");
  expect(token).toMatch(/^ep_[\w-]+$/);
  expect(bearers).toMatchObject([{ recipient: "alice", tenant: "acme", app: "crm" }]);
  expect((bearers[0]?.expires_at - Date.now()) / 60_000).toBeCloseTo(60, 0);
  expect(await verify(token)).toEqual(bearers);
});

test("a token that was changed, cut short or made elsewhere names nobody", async () => {
  const token: string = await db.call("token", { recipient: "alice" });
  const changed = (at: number) => token.slice(0, at) + (token[at] === "A" ? "B" : "A") + token.slice(at + 1);
  const forgeries = Array.from({ length: token.length }, (_, at) => [changed(at), token.slice(0, at)]).flat();
  for (const forgery of [...forgeries, null, `ep_${"A".repeat(1_000_000)}`]) expect(await verify(forgery)).toEqual([]);
  expect(await verify(token, await cluster.database())).toEqual([]);
});

test("a token expires by real time", async () => {
  const lasting = await db.call("token", { recipient: "alice" });
  const brief = await db.call("token", { recipient: "alice", ttl: "50 ms" });
  await db.setClock("2040-01-01");
  await until(async () => (await verify(brief)).length === 0);
  expect(await verify(lasting)).toHaveLength(1);
});
