// What easy_ping costs when it has sent something and has nothing more to do.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "d3-array";
import { easyPing } from "../contenders/easy-ping.ts";
import { Installation } from "../contenders/installation.ts";
import type { Benchmark } from "../tools/bench.ts";
import { Sink } from "../tools/sink.ts";
import { sleep } from "../tools/time.ts";
import { cpuSeconds } from "../tools/usage.ts";

// Postgres notes its running transactions for standbys once more after any activity.
const WAL = `select coalesce(sum(record_length), 0) from pg_get_wal_records_info($1, pg_current_wal_flush_lsn())
             where resource_manager <> 'Standby'`;

export const idle: Benchmark = async function* (bench) {
  const { admin, dataDirectory } = bench.cluster;
  await bench.turnOff("autovacuum");
  await admin.query("create extension if not exists pg_walinspect");
  const sink = await Sink.start();
  const installation = await Installation.of(easyPing, bench.cluster, { sink });
  await installation.warmUp(10);
  const probe = await installation.prober();
  await sleep(2000);

  // The postmaster inherits the time of any worker that exits.
  const postmaster = parseInt(readFileSync(join(dataDirectory, "postmaster.pid"), "utf8"));
  const cpu = async () => {
    const pids = await admin.column("select pid from pg_stat_activity where backend_type like 'easy_ping%'");
    return sum([postmaster, ...pids], cpuSeconds);
  };
  const seconds = bench.scaled(30, 2);
  const before = await cpu();
  const start = await admin.value("select pg_current_wal_insert_lsn()");
  await sleep(seconds * 1000);
  const used = (await cpu()) - before;
  const wal = (await admin.value("select pg_current_wal_flush_lsn() > $1", [start]))
    ? await admin.value(WAL, [start])
    : 0;

  await probe();
  const latency = await sink.latencies(1);
  await installation.verifySent();
  yield {
    work: "Idle, share of a core",
    unit: "%",
    ours: [(used * 100) / seconds],
    target: { atMost: 0.1 },
  };
  yield { work: `Idle, WAL in ${seconds} s`, unit: "bytes", ours: [wal], target: { atMost: 0 } };
  yield { work: `Publish to sink, once, after ${seconds} s of silence`, unit: "ms", ours: latency };
};
