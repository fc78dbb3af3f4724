// From just before one publish is sent to Postgres until its webhook is at the sink.

import { easyPing } from "../contenders/easy-ping.ts";
import { graphile, graphileUnbatched } from "../contenders/graphile.ts";
import { Installation } from "../contenders/installation.ts";
import { type Benchmark, peer } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { onBeat, percentile, sleep } from "../tools/time.ts";

const PACES = { idle: "otherwise idle", steady: "at 10 a second" } as const;

export const latency: Benchmark = async function* (bench) {
  const sides = [easyPing, graphile, graphileUnbatched] as const;
  const [ours, batched, unbatched] = await bench.inTurn(sides, async (contender) => {
    const sink = await Sink.start();
    const installation = await Installation.of(contender, bench.cluster, { sink });
    await installation.warmUp(bench.scaled(2000));
    const probe = await installation.prober();
    // The pause lets the last one be recorded, so that each finds the worker waiting.
    const oneByOne = async (count: number) => {
      for (let sent = 0; sent < count; sent++) await probe().then(() => sleep(10));
      return sink.latencies(count);
    };
    await oneByOne(bench.scaled(50));
    const idle = await oneByOne(bench.scaled(200, 5));
    const steady = await sink.latencies(await onBeat(10, sleep(bench.scaled(7000, 500)), probe));
    await installation.verifySent();
    return { idle, steady };
  });

  for (const pace of ["idle", "steady"] as const) {
    for (const rank of [50, 99]) {
      // A percentile of all rounds together, as one round has too few samples for a p99.
      const of = (rounds: typeof ours) =>
        percentile(
          rounds.flatMap((round) => round[pace]),
          rank,
        );
      const best =
        of(batched) <= of(unbatched)
          ? peer(graphile.name, [of(batched)])
          : peer(graphileUnbatched.name, [of(unbatched)]);
      const work = `Publish to sink, ${PACES[pace]}, ${rank === 50 ? "median" : "p99"}`;
      yield { work, unit: "ms", ours: [of(ours)], against: best, target: { times: 2 } };
    }
  }
};
