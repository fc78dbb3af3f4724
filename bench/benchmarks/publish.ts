// A keyed publish to the inbox and one outside channel, with sending off.

import { easyPing } from "../contenders/easy-ping.ts";
import { floor } from "../contenders/floor.ts";
import { graphile } from "../contenders/graphile.ts";
import { Installation } from "../contenders/installation.ts";
import { type Benchmark, peer } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";

export const publish: Benchmark = async function* (bench) {
  await bench.turnOff("easy_ping.sending");
  const sink = await Sink.start();
  for (const clients of [1, 8, 32]) {
    const [ours, table, queue] = await bench.inTurn([easyPing, floor, graphile], async (contender) => {
      const installation = await Installation.of(contender, bench.cluster, { sink });
      const { rate } = await installation.publishSingly({ clients, seconds: bench.scaled(6) });
      await installation.verifyStored();
      return rate;
    });
    const result = {
      work: `Keyed publish, ${clients} ${clients > 1 ? "clients" : "client"}`,
      unit: "/s",
      ours,
    } as const;
    yield { ...result, against: peer(floor.name, table), target: { times: 0.8 } };
    yield { ...result, against: peer(graphile.name, queue), target: clients === 32 ? { times: 6 } : undefined };
  }
};
