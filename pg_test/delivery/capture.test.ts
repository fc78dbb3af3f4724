import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { startApp } from "./app.ts";

const cluster = await startCluster();

const SET_UP = `select notify.set_provider('mail', 'capture');
                select notify.set_recipient('alice', email => 'alice@example.com');
                select notify.define_kind('reply', channels => '{inbox,email}', title => '{{ author }} replied', body => 'Agreed')`;

test("a test can assert on an email and roll it all back", async () => {
  const db = await cluster.database();
  await db.query(
    `begin; ${SET_UP}; select notify.publish('alice', 'reply', '{"author": "Dana"}'); select notify.run()`,
  );
  expect(await db.rows("select * from notify.captured")).toMatchObject([
    {
      recipient: "alice",
      channel: "email",
      address: "alice@example.com",
      title: "Dana replied",
      html: expect.stringContaining("Agreed"),
    },
  ]);
  expect(await db.column("select status from notify.deliveries")).toEqual(["sent"]);
  expect(await db.value("select notify.run()")).toBe(0);

  await db.query("rollback");
  for (const view of ["captured", "deliveries", "inbox", "providers"]) {
    expect(await db.rows(`select * from notify.${view}`)).toEqual([]);
  }
});

test("run() finishes a fan-out, and follows a clock that is rolled back too", async () => {
  const db = await cluster.database();
  await db.query(`${SET_UP}; select notify.set_route('reply', 'email', delay => '10 minutes')`);
  const app = await db.role("app");
  await app.query(`begin;
    select notify.publish_many(array(select 'u' || generate_series(1, 2500)), 'reply', '{"author": "Dana"}', address => '{"email": "u@example.com"}');
    select notify.run()`);
  expect(await app.value("select count(*) from notify.captured")).toBe(0);
  await app.query("select notify.set_clock(now() + interval '11 minutes'); select notify.run()");
  expect(await app.value("select count(*) from notify.captured")).toBe(2500);
  await app.query("rollback");
  expect(await db.value("select notify_private.now() < now() + interval '1 minute'")).toBe(true);
});

test("run() sends nothing over the network, and leaves that to the worker once it commits", async () => {
  const app = await startApp(cluster);
  const session = app.db.connect();
  await session.query("begin; select notify.publish('alice', 'note'); select notify.run()");
  expect(await session.column("select status from notify.deliveries")).toEqual(["pending"]);
  await app.delivery(await app.publish("bob"));
  expect(app.reached).toEqual(["bob"]);
  await session.query("commit");
  await app.count(2);
});

test("the test clock must be switched on", async () => {
  const db = await cluster.database();
  await db.query("set easy_ping.test_clock = off");
  await db.refuses("select notify.set_clock(now())", "55000", /test clock is off/);
});
