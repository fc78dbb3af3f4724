// Single publishes under conditions that the other benchmarks avoid.

import { data } from "../../contenders/data.ts";
import { easyPing } from "../../contenders/easy-ping.ts";
import { graphile } from "../../contenders/graphile.ts";
import { Installation } from "../../contenders/installation.ts";
import { type Benchmark, peer, scoped } from "../../tools/bench.ts";
import { Sink } from "../../tools/sink.ts";
import { now } from "../../tools/time.ts";

const CONDITIONS = [
  { name: "unprepared", prepared: false, bytes: 150 },
  { name: "2 KB of data", prepared: true, bytes: 2000 },
  { name: "60 KB of data", prepared: true, bytes: 60_000 },
];

export const publishing: Benchmark = async function* (bench) {
  const load = { clients: 8, seconds: bench.scaled(2) };

  const [ours, theirs] = await bench.inTurn([easyPing, graphile], async (contender) => {
    const sink = await Sink.start();
    const installation = await Installation.of(contender, bench.cluster, { sink });
    const warm = bench.scaled(2000);
    await installation.warmUp(warm);
    const start = now();
    const { done } = await installation.publishSingly(load);
    const { lastAt } = await sink.reached(warm + done);
    await installation.verifySent();
    return (done * 1000) / (lastAt - start);
  });
  yield {
    work: "Single publishes sent, 8 clients, worker running",
    unit: "/s",
    ours,
    against: peer(graphile.name, theirs),
  };

  await bench.turnOff("easy_ping.sending");
  const sink = await Sink.start();
  const rate = ({ prepared = true, bytes = 150 }) =>
    scoped(async () => {
      const installation = await Installation.of(easyPing, bench.cluster, { sink });
      const { rate } = await installation.publishSingly({ ...load, prepared }, data(bytes));
      await installation.verifyStored();
      return [rate];
    });
  const against = { name: "prepared, 150 bytes", samples: await rate({}) };
  for (const condition of CONDITIONS) {
    yield { work: `Keyed publish, 8 clients, ${condition.name}`, unit: "/s", ours: await rate(condition), against };
  }
};
