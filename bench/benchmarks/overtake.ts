// Single publishes through the same provider as a huge fan-out, from its call until its last webhook.

import { easyPing } from "../contenders/easy-ping.ts";
import { Installation } from "../contenders/installation.ts";
import { type Benchmark, commas } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { median, milliseconds, onBeat, percentile } from "../tools/time.ts";

export const overtake: Benchmark = async function* (bench) {
  const recipients = bench.scaled(1_000_000);
  const sink = await Sink.start();
  const installation = await Installation.of(easyPing, bench.cluster, { sink });
  await installation.warmUp(bench.scaled(5000));
  const probe = await installation.prober();
  // A stalled disk holds up every commit, and this tells that from a slow worker.
  const commits: number[] = [];
  const timedProbe = async () => commits.push(await milliseconds(probe));
  const latencies = await sink.latencies(await onBeat(20, installation.drain(recipients), timedProbe));
  await installation.verifySent();

  const work = `Publish to sink during a fan-out to ${commas(recipients)}`;
  yield { work: `${work}, median`, unit: "ms", ours: [median(latencies)] };
  yield { work: `${work}, p99`, unit: "ms", ours: [percentile(latencies, 99)], target: { atMost: 100 } };
  yield { work: "The caller's own commit meanwhile, p99", unit: "ms", ours: [percentile(commits, 99)] };
};
