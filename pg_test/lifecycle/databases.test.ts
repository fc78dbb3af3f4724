import { expect, test } from "vitest";
import { startCluster, startSink } from "../harness/index.ts";
import { publish, titles } from "../inbox/support.ts";

const cluster = await startCluster();

test("a send that hangs keeps no database from being dropped or copied, and the copy holds its mail", async () => {
  const [db, unrelated] = [await cluster.database(), await cluster.database({ extension: false })];
  const sink = await startSink(() => "hang");
  await db.call("set_provider", { name: "hook", type: "webhook", config: { url: sink.url } });
  await publish(db, "stuck", { channels: ["inbox", "webhook"] });
  await sink.received(1);
  await db.close();

  await cluster.admin.query("set statement_timeout = '5 s'");
  await cluster.admin.query(`drop database ${unrelated.name}`);
  const copy = await cluster.database({ extension: false, options: `template ${db.name}` });
  await cluster.admin.query(`drop database ${db.name}`);
  expect(await titles(copy)).toEqual(["stuck"]);
  expect((await copy.column("select hint from notify.health() where not ok")).join()).toContain("activate");
});
