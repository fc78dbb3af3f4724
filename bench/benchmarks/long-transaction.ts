// An open transaction stops vacuum from removing the queue's dead rows. Both runs last as long, so the tables grow alike.

import assert from "node:assert/strict";
import { mean } from "d3-array";
import { easyPing } from "../contenders/easy-ping.ts";
import { Installation } from "../contenders/installation.ts";
import { type Benchmark, pluck } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { now } from "../tools/time.ts";

export const longTransaction: Benchmark = async function* (bench) {
  const [seconds, recipients, singles] = [bench.scaled(300), bench.scaled(100_000), bench.scaled(10_000, 8)];
  const measure = async (hold: boolean) => {
    const sink = await Sink.start();
    const installation = await Installation.of(easyPing, bench.cluster, { sink });
    await installation.warmUp(bench.scaled(5000));
    const holder = installation.db.connect();
    if (hold) await holder.query("begin isolation level repeatable read; select pg_current_xact_id()");

    // Single publishes leave a dead row each, and a fan-out very few.
    const times: number[] = [];
    for (const end = now() + seconds * 1000; now() < end;) {
      const [{ messages }, start] = [await sink.tally(), now()];
      const [{ done }] = await Promise.all([
        installation.publishSingly({ clients: 8, calls: Math.round(singles / 8) }),
        installation.fanOut(recipients),
      ]);
      times.push(((await sink.reached(messages + done + recipients)).lastAt - start) / (done + recipients));
    }
    assert.equal(await holder.value("select pg_current_xact_id_if_assigned() is not null"), hold);
    await installation.verifySent();
    const rate = (some: number[]) => 1000 / Number(mean(some));
    return { whole: rate(times), end: rate(times.slice(-Math.ceil(times.length / 5))) };
  };
  const [held, free] = await bench.inTurn([true, false], measure, 1);

  for (const [key, part] of [
    ["whole", "throughout"],
    ["end", "last fifth"],
  ] as const) {
    const work = `Drain with a transaction open for ${seconds} s, ${part}`;
    yield {
      work,
      unit: "/s",
      ours: pluck(held, key),
      against: { name: "without", samples: pluck(free, key) },
      target: { times: 0.8 },
    };
  }
};
