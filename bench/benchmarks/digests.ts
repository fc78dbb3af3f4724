// Everyone's daily email digest of three items falls due at once, while single emails use the same provider.

import assert from "node:assert/strict";
import { until } from "../../pg_test/harness/index.ts";
import { addPeople, easyPing } from "../contenders/easy-ping.ts";
import { Installation } from "../contenders/installation.ts";
import { type Benchmark, commas } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { now, onBeat, percentile } from "../tools/time.ts";
import { FLAT, watchMemory } from "../tools/usage.ts";

const ITEMS = 3;

export const digests: Benchmark = async function* (bench) {
  const people = bench.scaled(100_000, 10);
  const sink = await Sink.start({ smtp: true });
  const installation = await Installation.of(easyPing, bench.cluster, { sink, concurrency: 10 });
  const { db } = installation;
  const count = (sql: string) => db.value(`select count(*) from ${sql}`);
  await db.setClock("2030-01-07 08:00Z");
  await addPeople(db, people);
  await db.query(
    "select count(notify.set_preference(n::text, channel => 'email', digest => 'daily 09:00')) from generate_series(1, $1) n",
    [people],
  );
  for (let item = 0; item < ITEMS; item++) await installation.fanOut(people);
  await until(async () => (await count("notify_private.outbox")) === 0, { timeout: 600_000 });
  assert.equal(await count("notify.deliveries where status = 'pending'"), people * ITEMS);
  assert.equal((await sink.tally()).messages, 0);

  const probe = await installation.prober();
  const peakMemory = watchMemory(await db.workerPid());
  const sendAll = async () => {
    const start = now();
    await db.setClock("2030-01-07 09:00Z");
    await sink.reached(people / 10);
    const early = peakMemory();
    const { lastAt } = await sink.reached(people);
    return { seconds: (lastAt - start) / 1000, growth: peakMemory() - early };
  };
  const sending = sendAll();
  const latencies = await sink.latencies(await onBeat(10, sending, probe));
  const { seconds, growth } = await sending;
  await until(
    async () => (await count("notify.deliveries where status = 'sent'")) === people * ITEMS + latencies.length + 1,
  );
  assert.equal((await sink.tally()).messages, people);

  yield { work: `${commas(people)} digests due at once, by SMTP`, unit: "s", ours: [seconds], target: { atMost: 60 } };
  yield {
    work: "Single emails meanwhile, p99",
    unit: "ms",
    ours: [percentile(latencies, 99)],
    target: { atMost: 1000 },
  };
  yield {
    work: "Worker's memory growth after the first tenth of the digests",
    unit: "MB",
    ours: [growth],
    target: FLAT,
  };
};
