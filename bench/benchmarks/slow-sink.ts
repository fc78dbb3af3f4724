// The drain again, to a sink that takes 100 ms, with the same number of requests allowed in flight.

import assert from "node:assert/strict";
import { easyPing } from "../contenders/easy-ping.ts";
import { graphile } from "../contenders/graphile.ts";
import { pgBoss } from "../contenders/pg-boss.ts";
import { type Benchmark, commas, versus } from "../tools/bench.ts";
import { drainOnce } from "./drain.ts";

export const slowSink: Benchmark = async function* (bench) {
  const [recipients, concurrency] = [bench.scaled(100_000), bench.scaled(4000)];
  const [ours, first, second] = await bench.inTurn([easyPing, graphile, pgBoss], async (contender) => {
    const sample = await drainOnce(bench, contender, recipients, { delay: 100, concurrency });
    assert(sample.inFlight <= concurrency, `${contender.name} had ${sample.inFlight} requests in flight`);
    return sample;
  });
  const result = {
    work: `Webhooks to a 100 ms sink, ${commas(concurrency)} at once`,
    unit: "/s",
    target: { times: 2 },
  } as const;
  yield { ...result, ...versus(graphile.name, ours, first)("rate") };
  yield { ...result, ...versus(pgBoss.name, ours, second)("rate") };
  yield {
    work: `Worker's private memory, ${commas(concurrency)} at once`,
    unit: "MB",
    ...versus(graphile.name, ours, first)("memory"),
  };
};
