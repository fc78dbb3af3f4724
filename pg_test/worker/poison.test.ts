import { expect, test } from "vitest";
import { type App, startApp } from "../delivery/app.ts";
import { startCluster, until } from "../harness/index.ts";

const cluster = await startCluster();

/** A directory of `u1` to `u100` that runs `harm` when the worker looks up `u17`. */
async function poisonDirectory(app: App, harm: string) {
  await app.db.query(`
    create function email_of(id text) returns text language plpgsql stable as $$
    begin
      if id = 'u17' and exists (select from pg_stat_activity where pid = pg_backend_pid() and backend_type = 'easy_ping worker') then
        ${harm};
      end if;
      return id || '@example.com';
    end $$;
    create view people as select 'u' || n as recipient, email_of('u' || n) as email from generate_series(1, 100) n;
    select notify.use_directory('people')`);
}

async function expectSetAside(app: App) {
  await app.count(99, "status = 'sent'", 60_000);
  await app.count(
    1,
    "recipient = 'u17' and status = 'failed' and reason = 'exhausted' and last_error like 'set aside%'",
  );
  expect(new Set(app.reached).size).toBe(99);
  expect(cluster.log()).toContain(
    await app.db.value("select 'delivery ' || id || ' is set aside' from notify.deliveries where recipient = 'u17'"),
  );
}

test("a lookup that fails for one recipient holds up only that one", async () => {
  const app = await startApp(cluster);
  await poisonDirectory(app, "raise 'no such luck'");
  await app.fanOut(100);
  await app.count(99);
  await app.count(1, "status = 'pending' and last_error like '%no such luck%'");
});

test.each([
  ["a fan-out", "select notify.publish_many(array(select 'u' || generate_series(1, 100)), 'note')"],
  ["single calls", "select notify.publish('u' || n, 'note') from generate_series(1, 100) n"],
])("a row that keeps ending the worker is set aside, and the rest of %s goes", async (_, publish) => {
  const app = await startApp(cluster);
  await poisonDirectory(app, "perform pg_terminate_backend(pg_backend_pid()), pg_sleep(5)");
  await app.db.query(publish);
  await expectSetAside(app);

  await app.db.query("select notify.remove_directory(), notify.retry(array(select id from notify.deliveries))");
  await app.count(100);
});

test("a row that keeps crashing the whole server is set aside after five crashes at most", async () => {
  const app = await startApp(cluster);
  await poisonDirectory(app, "perform pg_sleep(9)");
  await app.fanOut(100);
  let crashes = 0;
  await until(async () => {
    const [pid] = await cluster.admin.column("select pid from pg_stat_activity where wait_event = 'PgSleep'");
    if (pid) await cluster.kill(pid, "SIGKILL").then(() => crashes++);
    return app.db.value("select count(*) > 0 from notify.deliveries where status = 'failed'");
  });
  expect(crashes).toBeLessThanOrEqual(5);
  await expectSetAside(app);
});

test("a worker that keeps dying as soon as it starts does not blame the row at the head of the queue", async () => {
  const app = await startApp(cluster);
  // Whichever row a young worker takes, it dies.
  await app.db.query(`
    create sequence deaths;
    create function email_of(id text) returns text language plpgsql stable as $$
    begin
      if exists (select from pg_stat_activity where pid = pg_backend_pid() and backend_type = 'easy_ping worker'
                 and clock_timestamp() < backend_start + interval '0.9 s') and nextval('deaths') <= 6 then
        perform pg_terminate_backend(pg_backend_pid()), pg_sleep(5);
      end if;
      return id || '@example.com';
    end $$;
    create view people as select 'u' || n as recipient, email_of('u' || n) as email from generate_series(1, 20) n;
    select notify.use_directory('people')`);
  await app.db.query(`select notify.publish('u' || n, 'note') from generate_series(1, 20) n;
                      select pg_terminate_backend(${await app.db.workerPid()}, 5000)`);
  await app.count(20, "status = 'sent'", 80_000);
  expect(await app.db.value("select last_value from deaths")).toBeGreaterThanOrEqual(6);
});

test("a row that keeps failing the worker's transaction is set aside", async () => {
  const app = await startApp(cluster);
  // Only large data is read by a query of its own, which this breaks as a damaged page would.
  await app.db
    .query(`select notify.publish('u' || n, 'note', jsonb_build_object('text', repeat('x', case n when 17 then 5000 else 5 end)))
                      from generate_series(1, 100) n;
                      alter table notify_private.messages rename data to damaged`);
  await expectSetAside(app);
});

test("a lock is never taken for a bad row", async () => {
  const app = await startApp(cluster);
  const locker = app.db.connect();
  await locker.query("begin; lock notify_private.parcels in share mode");
  await app.fanOut(100);
  await locker.query("select pg_sleep(2); rollback");
  await app.count(100, "status = 'sent' and attempts = 1");
});
