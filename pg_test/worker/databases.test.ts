import { expect, test } from "vitest";
import { App, startApp, timed } from "../delivery/app.ts";
import { startCluster, until } from "../harness/index.ts";

const cluster = await startCluster();

async function stuckApp() {
  const app = await startApp(cluster);
  app.sink.reply = () => "hang";
  await app.publish();
  await app.sink.received(1);
  await app.db.close();
  return app;
}

test("a stuck send stops no database from being dropped, its own included", async () => {
  const [app, unrelated] = [await stuckApp(), await cluster.database({ extension: false })];
  expect(await timed(() => cluster.admin.query(`drop database ${unrelated.name}`))).toBeLessThan(5);
  await cluster.admin.query(`drop database ${app.db.name}`);
});

test("an owner who is no superuser can drop a database by force", async () => {
  await cluster.admin.query("create role tester login");
  const app = await startApp(cluster, {}, await cluster.database({ options: "owner tester" }));
  await app.settle();
  await app.db.close();
  await cluster.open("postgres").connect("tester").query(`drop database ${app.db.name} with (force)`);
});

test("a database can be copied and renamed in mid-send: the original carries on, and the copy sends nothing", async () => {
  const app = await stuckApp();
  const copy = new App(await cluster.database({ extension: false, options: `template ${app.db.name}` }), app.sink);
  await app.sink.received(2);
  app.sink.reply = () => 200;
  await cluster.admin.query(`alter database ${app.db.name} rename to renamed`);
  await new App(cluster.open("renamed"), app.sink).count(1);

  await until(() =>
    cluster.log().includes(`nothing is sent until notify.activate() is called (database "${copy.db.name}")`),
  );
  expect(await copy.problems()).toMatchObject([{ name: "active", hint: expect.stringContaining("notify.activate") }]);
  expect(await copy.db.column("select title from notify.inbox")).toEqual(["Note"]);
  expect(app.reached).toHaveLength(3);
  await cluster.admin.query("drop database renamed with (force)");
});

test("DROP EXTENSION and re-creation work under load", async () => {
  let app = await startApp(cluster);
  const { db } = app;
  const publisher = db.connect();
  let publishing = true;
  const errors = new Set<string>();
  const load = (async () => {
    while (publishing)
      await publisher
        .query("select notify.publish_many(array(select 'u' || generate_series(1, 30)), 'note')")
        .catch((error) => errors.add(error.code));
  })();
  for (let turn = 0; turn < 3; turn++) {
    await app.sink.received(100);
    // As with any DDL, it may be the loser of a deadlock with the application.
    await until(() => db.query("drop extension easy_ping cascade"));
    await db.query("create extension easy_ping");
    app = await startApp(cluster, {}, db);
  }
  publishing = false;
  await load;
  expect(await app.delivery(await app.publish())).toMatchObject({ status: "sent" });
  expect([...errors].filter((code) => !/^(3F|40|42|XX000)/.test(code))).toEqual([]);

  await db.query("drop extension easy_ping cascade");
  await until(() =>
    db.value(
      "select count(*) = 0 from pg_stat_activity where datname = current_database() and backend_type = 'easy_ping worker'",
    ),
  );
});

test("a database that isn't UTF-8 is refused, with the reason", async () => {
  const db = await cluster.database({ extension: false, options: "template template0 encoding 'LATIN1'" });
  await db.refuses("create extension easy_ping", "0A000", /needs a UTF8 database, and this one is LATIN1/);
});

test("a database's own defaults don't change how the worker works", async () => {
  const db = await cluster.database();
  for (const setting of [
    "default_transaction_read_only = on",
    "default_transaction_isolation = serializable",
    "search_path = nowhere",
    "statement_timeout = 1",
    "datestyle = 'German'",
  ]) {
    await db.query(`alter database ${db.name} set ${setting}`);
  }
  const app = await startApp(cluster, {}, db);
  await db.killWorker();
  await app.fanOut(500);
  await app.count(500);
});
