import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type Sink, startCluster, startSmtp, until } from "../harness/index.ts";
import { startApp, timed } from "./app.ts";

const cluster = await startCluster();

/** Makes a sink slow, and watches how many requests it has at once. */
function slowDown(sink: Sink, milliseconds: number) {
  const load = { now: 0, most: 0 };
  sink.reply = async () => {
    load.most = Math.max(load.most, ++load.now);
    await sleep(milliseconds);
    load.now--;
    return 200;
  };
  return load;
}

test("a silent SMTP server delays no webhook, and each attempt ends at its deadline", async () => {
  const [app, smtp] = [await startApp(cluster), await startSmtp()];
  smtp.onConnect = () => "hang";
  await app.db.sendMailTo(smtp, { timeout: 3 });
  await app.db.query(`select notify.define_kind('letter', channels => '{email}', title => 'Letter');
                      select notify.publish('u' || n, 'letter', address => '{"email": "u@example.com"}') from generate_series(1, 200) n`);
  await until(() => smtp.connections === 10);
  expect(await timed(async () => app.delivery(await app.publish()))).toBeLessThan(2);
  await app.count(10, "status = 'pending' and attempts = 1 and last_error like 'timed out%'");
  await app.count(200, "status = 'pending'");
});

test("urgent and single messages overtake a fan-out, whose wait costs no attempt or timeout", async () => {
  const app = await startApp(cluster, { concurrency: 5, timeout: 2 });
  const load = slowDown(app.sink, 50);
  await app.db.query(
    "select notify.define_kind('alarm', channels => '{webhook}', title => 'Alarm', priority => 'urgent')",
  );
  await app.fanOut(50_000);
  await app.sink.received(20);
  for (const kind of ["alarm", "note"]) {
    expect(await timed(async () => app.delivery(await app.publish(kind, { kind })))).toBeLessThan(5);
  }
  await app.sink.received(250);
  expect(load.most).toBe(5);
  await app.count(0, "(attempts > 1 or last_error is not null)");
});

test("an urgent message overtakes single ones", async () => {
  const app = await startApp(cluster, { concurrency: 1 });
  slowDown(app.sink, 50);
  await app.db
    .query(`select notify.define_kind('alarm', channels => '{webhook}', title => 'Alarm', priority => 'urgent');
                      select notify.publish('u' || n, 'note') from generate_series(1, 500) n`);
  await app.sink.received(2);
  await app.delivery(await app.publish("alice", { kind: "alarm" }));
  expect(app.reached.indexOf("alice")).toBeLessThan(100);
});

test.each(["fan-out", "single messages"])("one tenant's %s can't starve another's", async (shape) => {
  const app = await startApp(cluster, { concurrency: 5 });
  slowDown(app.sink, 20);
  const publish = (tenant: string, count: number) =>
    shape === "fan-out"
      ? app.fanOut(count, { tenant, prefix: tenant })
      : app.db.query("select notify.publish($1 || n, 'note', tenant => $1) from generate_series(1, $2::int) n", [
          tenant,
          count,
        ]);
  await publish("big", 3000);
  await app.sink.received(10);
  await publish("", 30);
  await publish("small", 30);
  await app.count(60, "status = 'sent' and tenant <> 'big'");
  expect(app.reached.length).toBeLessThan(1500);
});

test("a rate is kept to, and reached", async () => {
  const app = await startApp(cluster, { rate: 20 });
  const times: number[] = [];
  app.sink.reply = () => (times.push(performance.now()), 200);
  const start = performance.now();
  await app.fanOut(30);
  await app.db.query("select notify.publish('single' || n, 'note') from generate_series(1, 11) n");
  await app.count(41, "status = 'sent' and attempts = 1");
  for (const [index, time] of times.entries()) expect(time - start).toBeGreaterThanOrEqual(index * 50);
  expect(times[40] - times[0]).toBeLessThan(4000);
});
