// What callers with no valid token can cost.

import { expect, test } from "vitest";
import { startCluster, until } from "../harness/index.ts";
import { Caller, setUp } from "./gateway.ts";

const cluster = await startCluster({ log_statement: "all" });
const { db, gateway } = await setUp(cluster);

test("many bad tokens cost few statements, and new good ones among them are served", async () => {
  const statements = () => cluster.log().split("notify.verify_token(").length;
  const good = [];
  for (let n = 0; n < 10; n++) good.push(await gateway.as(`p${n}`));
  const [before, started] = [statements(), Date.now()];
  const statuses = async (callers: Caller[]) => {
    const all = new Set<number>();
    for (const caller of callers) all.add((await caller.get("/v1/counts")).status);
    return [...all];
  };
  const bad = (lane: number) => Array.from({ length: 10 }, (_, n) => new Caller(gateway.url, `ep_${lane}_${n}`));
  const [served, ...refused] = await Promise.all([good, ...[...Array(100).keys()].map(bad)].map(statuses));
  expect([served, [...new Set(refused.flat())]]).toEqual([[200], [401]]);
  const allowed = (Date.now() - started) / 10 + 2 * good.length;
  expect(statements() - before).toSatisfy((count: number) => count > 0 && count <= Math.min(allowed, 500));
});

test("callers who need no token leave most of the pool to those who have one", async () => {
  const ann = await gateway.as("ann");
  const locker = await db.connect();
  await locker.query("begin; lock notify_private.remote_keys");
  const stranger = new Caller(gateway.url, "not-a-key");
  const stuck = Array.from({ length: 20 }, () => stranger.post("/v1/mutations", []));
  const waiting = () => db.value("select count(*) from pg_stat_activity where wait_event_type = 'Lock'");
  await until(async () => (await waiting()) >= 2);
  expect((await ann.get("/v1/counts")).status).toBe(200);
  expect(await waiting()).toBe(2);
  await locker.query("rollback");
  expect(new Set((await Promise.all(stuck)).map(({ status }) => status))).toEqual(new Set([401]));
});
