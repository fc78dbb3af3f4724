// The worker's memory must not depend on the size of a fan-out.

import { easyPing } from "../contenders/easy-ping.ts";
import { type Benchmark, commas, pluck } from "../tools/bench.ts";
import { drainOnce } from "./drain.ts";

export const fiveMillion: Benchmark = async function* (bench) {
  const [few, many] = [bench.scaled(100_000), bench.scaled(5_000_000)];
  const [small, large] = await bench.inTurn([few, many], (recipients) => drainOnce(bench, easyPing, recipients), 1);
  const both = (key: "memory" | "rate") => ({
    ours: pluck(large, key),
    against: { name: commas(few), samples: pluck(small, key) },
  });
  yield {
    work: `Worker's private memory, draining ${commas(many)}`,
    unit: "MB",
    ...both("memory"),
    target: { within: 1.25 },
  };
  yield { work: `Webhooks, draining ${commas(many)}`, unit: "/s", ...both("rate") };
};
