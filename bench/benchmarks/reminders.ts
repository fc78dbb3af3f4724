// A reminder over a view of open invoices, from the moment that some fall due until the last webhook arrives.

import assert from "node:assert/strict";
import { until } from "../../pg_test/harness/index.ts";
import { easyPing } from "../contenders/easy-ping.ts";
import { Installation } from "../contenders/installation.ts";
import { type Bench, type Benchmark, commas } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { now } from "../tools/time.ts";
import { FLAT, watchMemory } from "../tools/usage.ts";

// The invoices that are not due are scattered over the years before and after.
const INVOICES = `
  create table invoices (id integer generated always as identity primary key, due date not null, paid boolean not null default false);
  create index on invoices (due);
  create view open_invoices as
    select id, due, (id % 100000)::text as recipient, 'Dana' as author, 'Invoice ' || id as excerpt from invoices where not paid`;
const OTHERS = `insert into invoices (due)
                select date '2030-01-01' + (n % 2 * 2 - 1) * (100 + n % 700) from generate_series(1, $1) n`;

/** Among `open` invoices, `due[n]` fall due on the nth day. Returns each day's milliseconds and peak memory. */
async function sweep(bench: Bench, open: number, due: number[]) {
  const sink = await Sink.start();
  const { db } = await Installation.of(easyPing, bench.cluster, { sink });
  const total = due.reduce((sum, count) => sum + count);
  await db.query(INVOICES);
  await db.query(OTHERS, [Math.max(0, open - total)]);
  await db.query(
    `insert into invoices (due) select date '2030-01-01' + day::integer
     from unnest($1::integer[]) with ordinality days (count, day), generate_series(1, count)`,
    [due],
  );
  await db.query("vacuum analyze invoices");
  await db.setClock("2030-01-01 12:00Z");
  await db.call("define_reminder", {
    name: "due",
    source: "open_invoices",
    date_column: "due",
    kind: "reply",
    offset_days: [0],
    timezone: "UTC",
  });

  const [times, memory] = [[] as number[], [] as number[]];
  let [sent, peakMemory] = [0, undefined as (() => number) | undefined];
  for (const [day, count] of due.entries()) {
    const start = now();
    await db.setClock(new Date(Date.UTC(2030, 0, day + 2, 9)));
    peakMemory ??= watchMemory(await db.workerPid());
    times.push((await sink.reached((sent += count))).lastAt - start);
    memory.push(peakMemory());
    await until(async () => (await db.value("select count(*) from notify.deliveries where status = 'sent'")) === sent);
  }
  assert.equal((await sink.tally()).messages, total);
  return { times, memory };
}

export const reminders: Benchmark = async function* (bench) {
  const [open, few, many] = [bench.scaled(1_000_000), bench.scaled(1000), bench.scaled(100_000)];
  const days = Array<number>(bench.rounds + 1).fill(few);
  const small = await sweep(bench, open / 100, days);
  const large = await sweep(bench, open, [...days, many]);
  // The first day warms up.
  const [usual, baseline] = [large.times.slice(1, -1), small.times.slice(1)];

  yield {
    work: `Reminders, ${commas(few)} due of ${commas(open)} open`,
    unit: "ms",
    ours: usual,
    against: { name: `of ${commas(open / 100)}`, samples: baseline },
    target: { within: 2 },
  };
  yield {
    work: `Reminders, ${commas(many)} due of ${commas(open)} open`,
    unit: "/s",
    ours: large.times.slice(-1).map((time) => (many * 1000) / time),
    against: { name: `${commas(few)} due`, samples: usual.map((time) => (few * 1000) / time) },
    target: { within: 2 },
  };
  const growth = Number(large.memory.at(-1)) - Number(large.memory.at(-2));
  yield {
    work: `Worker's memory growth from ${commas(few)} to ${commas(many)} due`,
    unit: "MB",
    ours: [growth],
    target: FLAT,
  };
};
