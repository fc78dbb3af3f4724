// One gateway with a stream open for each of many recipients.

import assert from "node:assert/strict";
import { until } from "../../pg_test/harness/index.ts";
import { data } from "../contenders/data.ts";
import { addPeople, defineReply } from "../contenders/easy-ping.ts";
import { type Benchmark, commas } from "../tools/bench.ts";
import { openGateway } from "../tools/gateway.ts";
import { median, now, percentile, sleep } from "../tools/time.ts";
import { megabytes } from "../tools/usage.ts";

const OPENING_AT_ONCE = 100;

export const streams: Benchmark = async function* (bench) {
  const count = bench.scaled(10_000);
  const db = await bench.cluster.database();
  await defineReply(db, ["inbox"]);
  await addPeople(db, count);
  const gateway = await openGateway(db);
  const tokens = await db.column("select notify.token(n::text) from generate_series(1, $1) n", [count]);

  let [events, lastAt] = [0, 0];
  const listen = async (token: string) => {
    let unread = "";
    (await gateway.open({ path: "/v1/events", token })).setEncoding("utf8").on("data", (text: string) => {
      const whole = (unread + text).split("\n\n");
      unread = whole.pop() ?? "";
      const arrived = whole.filter((event) => event.startsWith("event: notification")).length;
      if (arrived > 0) [events, lastAt] = [events + arrived, now()];
    });
  };
  while (tokens.length > 0) await Promise.all(tokens.splice(0, OPENING_AT_ONCE).map(listen));

  /** Milliseconds from sending `sql` until the last of the events that it causes. */
  const untilEvents = async (expected: number, sql: string, params?: unknown[]) => {
    events = 0;
    const start = now();
    await db.query(sql, params);
    await until(() => events >= expected, { what: `${expected} events` });
    await sleep(20);
    assert.equal(events, expected);
    return lastAt - start;
  };

  const latencies = [];
  for (let sent = 0; sent < bench.scaled(200, 5); sent++) {
    await db.query("begin");
    await db.call("publish", { recipient: (sent % count) + 1, kind: "reply", data: data() });
    latencies.push(await untilEvents(1, "commit"));
  }
  const [announcements] = await bench.inTurn(["select notify.publish_topic('*', 'reply', $1)"], (sql) =>
    untilEvents(count, sql, [data()]),
  );

  const open = `${commas(count)} streams`;
  yield {
    work: `Gateway's peak memory, ${open}`,
    unit: "MB",
    ours: [megabytes(gateway.pid, "VmHWM")],
    target: { atMost: 200 },
  };
  yield { work: `Commit to event, ${open}, median`, unit: "ms", ours: [median(latencies)], target: { atMost: 5 } };
  yield { work: `Commit to event, ${open}, p99`, unit: "ms", ours: [percentile(latencies, 99)] };
  yield {
    work: `An announcement, from the call to all ${open}`,
    unit: "ms",
    ours: announcements,
    target: { atMost: 2000 },
  };
};
