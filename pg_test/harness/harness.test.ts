import { expect, test } from "vitest";
import { seeded, startCluster, startPgBouncer, startSink, until } from "./index.ts";

const cluster = await startCluster({ shared_preload_libraries: undefined });

test("a crash that no test asked for is reported", async () => {
  process.kill(await cluster.admin.value("select pg_backend_pid()"), "SIGKILL");
  await until(() => cluster.log().includes("reinitializing") && cluster.admin.query("select"));
  expect(() => cluster.assertNoCrash()).toThrow(/terminated by signal 9/);
});

test("sessions carry on after every kind of restart", async () => {
  const db = await cluster.database({ extension: false });
  await db.query("create table t as select 1 as n");
  for (const mode of ["fast", "immediate", "kill"] as const) {
    await cluster.restart(mode);
    expect(await db.value("select count(*) from t")).toBe(1);
  }
  await cluster.kill(await db.value("select pg_backend_pid()"), "SIGKILL");
  await cluster.reload({ work_mem: "5MB" });
  expect(await db.value("show work_mem")).toBe("5MB");
});

test("rows reach a standby, a restored dump and a pooled connection", async () => {
  const db = await cluster.database({ extension: false });
  const standby = await cluster.standby();
  await db.query("create table t as select 7 as n");
  await standby.catchUp(cluster);
  await standby.promote();
  const copy = await cluster.database({ extension: false });
  await copy.restore(await db.dump());
  for (const session of [standby.open(db.name), copy, (await startPgBouncer(db)).connect()]) {
    expect(await session.column("select n from t")).toEqual([7]);
  }
});

test("an error without a hint is not a proper refusal", async () => {
  await expect(cluster.admin.refuses("select 1 / 0", "22012", /zero/)).rejects.toThrow(/no hint/);
});

test("the sink records a request and answers as told", async () => {
  const sink = await startSink(({ json }) => ({ status: 429, body: json }));
  const response = await fetch(`${sink.url}/hook`, { method: "POST", body: '{"n": 1}' });
  expect([response.status, await response.json(), sink.requests[0].path]).toEqual([429, { n: 1 }, "/hook"]);
});

test("a seed repeats its choices", () => {
  const items = [...Array(20).keys()];
  expect(seeded(3).shuffle(items)).toEqual(seeded(3).shuffle(items));
  expect(seeded(3).shuffle(items)).not.toEqual(items);
});
