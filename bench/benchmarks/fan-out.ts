// What a fan-out costs its caller, with sending off.

import { easyPing } from "../contenders/easy-ping.ts";
import { graphile } from "../contenders/graphile.ts";
import { Installation } from "../contenders/installation.ts";
import { type Benchmark, commas, versus } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { milliseconds } from "../tools/time.ts";

const SIZES =
  "select pg_database_size(current_database()) as disk, (pg_current_wal_insert_lsn() - '0/0')::bigint as wal";

export const fanOut: Benchmark = async function* (bench) {
  await bench.turnOff("easy_ping.sending");
  const sink = await Sink.start();
  const recipients = bench.scaled(100_000);
  const [ours, theirs] = await bench.inTurn([easyPing, graphile], async (contender) => {
    const installation = await Installation.of(contender, bench.cluster, { sink });
    await installation.fanOut(2);
    const before = await installation.db.row(SIZES);
    const time = await milliseconds(() => installation.fanOut(recipients));
    const after = await installation.db.row(SIZES);
    await installation.verifyStored();
    return { time, disk: (after.disk - before.disk) / recipients, wal: (after.wal - before.wal) / recipients };
  });
  const both = versus(graphile.name, ours, theirs);
  yield {
    work: `Fan-out to ${commas(recipients)}, as the caller waits`,
    unit: "ms",
    ...both("time"),
    target: { times: 3 },
  };
  yield { work: "Fan-out, disk a recipient", unit: "bytes", ...both("disk"), target: { times: 2 } };
  yield { work: "Fan-out, WAL a recipient", unit: "bytes", ...both("wal") };
};
