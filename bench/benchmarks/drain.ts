// From the call of a fan-out until the sink has every webhook, and the worker's memory meanwhile.

import type { Contender } from "../contenders/contender.ts";
import { easyPing } from "../contenders/easy-ping.ts";
import { graphile } from "../contenders/graphile.ts";
import { Installation } from "../contenders/installation.ts";
import { type Bench, type Benchmark, commas, versus } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { watchMemory } from "../tools/usage.ts";

export async function drainOnce(
  bench: Bench,
  contender: Contender,
  recipients: number,
  { delay = 0, concurrency = 100 } = {},
) {
  const sink = await Sink.start({ delay });
  const installation = await Installation.of(contender, bench.cluster, { sink, concurrency });
  const peakMemory = watchMemory(await installation.warmUp(bench.scaled(5000)));
  const seconds = (await installation.drain(recipients)) / 1000;
  const memory = peakMemory();
  await installation.verifySent();
  return { seconds, rate: recipients / seconds, memory, inFlight: (await sink.tally()).mostInFlight };
}

export const drain: Benchmark = async function* (bench) {
  const recipients = bench.scaled(100_000);
  const [ours, theirs] = await bench.inTurn([easyPing, graphile], (contender) =>
    drainOnce(bench, contender, recipients),
  );
  const both = versus(graphile.name, ours, theirs);
  yield {
    work: `From the call until ${commas(recipients)} webhooks arrive`,
    unit: "s",
    ...both("seconds"),
    target: { times: 2 },
  };
  yield { work: "Worker's private memory while draining", unit: "MB", ...both("memory"), target: { times: 4 } };
};
