// Half an hour of single publishes and small fan-outs, with default autovacuum. Its last third must look like its first.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { easyPing } from "../contenders/easy-ping.ts";
import { Installation } from "../contenders/installation.ts";
import { type Benchmark, pluck } from "../tools/bench.ts";
import { OUTPUT } from "../tools/program.ts";
import { Sink } from "../tools/sink.ts";
import { median, onBeat, percentile, sleep } from "../tools/time.ts";
import { megabytes } from "../tools/usage.ts";

const SAMPLES = 90;
const QUEUE_MEGABYTES = `select sum(pg_total_relation_size('notify_private.' || name))::float8 / 2 ^ 20
                         from unnest('{outbox,waiting,parcels}'::text[]) name`;

export const soak: Benchmark = async function* (bench) {
  const seconds = bench.scaled(1800, 9);
  const sink = await Sink.start();
  const installation = await Installation.of(easyPing, bench.cluster, { sink });
  const worker = await installation.warmUp(bench.scaled(5000));
  const [probe, observer] = [await installation.prober(), installation.db.connect()];

  const count = Math.min(SAMPLES, seconds);
  const samples: Array<{ second: number; queue: number; memory: number; latencies: number[] }> = [];
  const sampleAll = async () => {
    for (let index = 1; index <= count; index++) {
      await Promise.all([installation.fanOut(bench.scaled(5000)), sleep((seconds * 1000) / count)]);
      const [queue, latencies] = [await observer.value(QUEUE_MEGABYTES), await sink.latencies()];
      samples.push({ second: (index * seconds) / count, queue, memory: megabytes(worker), latencies });
      writeFileSync(join(OUTPUT, "soak.json"), JSON.stringify(samples));
    }
  };
  await Promise.all([
    installation.publishSingly({ clients: 4, seconds, perSecond: bench.scaled(500, 20) }),
    onBeat(10, sampleAll(), probe),
  ]);
  await installation.verifySent();

  const third = Math.floor(count / 3);
  const figures = [
    ["queue tables at their largest", "MB", (part) => Math.max(...pluck(part, "queue"))],
    ["worker's private memory", "MB", (part) => Math.max(...pluck(part, "memory"))],
    ["publish to sink, median", "ms", (part) => median(pluck(part, "latencies").flat())],
    ["publish to sink, p99", "ms", (part) => percentile(pluck(part, "latencies").flat(), 99)],
  ] as const satisfies Array<[string, string, (part: typeof samples) => number]>;
  for (const [name, unit, of] of figures) {
    const against = { name: "first third", samples: [of(samples.slice(0, third))] };
    yield {
      work: `Soak of ${seconds} s, last third: ${name}`,
      unit,
      ours: [of(samples.slice(-third))],
      against,
      target: { within: 1.5 },
    };
  }
};
