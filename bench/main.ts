// Runs the benchmarks on what is already built. scripts/bench builds first, and describes the arguments.

import { availableParallelism, cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { checkout, cleanUp, run, startCluster } from "../pg_test/harness/index.ts";
import { select } from "./benchmarks/index.ts";
import { RESULTS, save, SMOKE_RESULTS } from "./report/results.ts";
import { cells, isMet } from "./report/verdict.ts";
import { Bench, type Result, scoped } from "./tools/bench.ts";
import { makeCertificate } from "./tools/certificate.ts";
import { now } from "./tools/time.ts";

/** Full durability, with the memory and WAL allowance of a small production server. */
const SETTINGS = { fsync: "on", shared_buffers: "2GB", max_wal_size: "8GB", checkpoint_timeout: "30min" };
const COLUMNS = [66, 12, 32, 16, 18, 0];

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      scale: { type: "string" },
      rounds: { type: "string" },
      debug: { type: "boolean" },
      list: { type: "boolean" },
    },
  });
  const scale = Number(values.scale ?? 1);
  const rounds = Number(values.rounds ?? (scale < 1 ? 1 : 3));
  if (!(scale > 0 && scale <= 1)) throw new Error("--scale takes a fraction above 0 and up to 1, such as 0.01");
  if (!(Number.isInteger(rounds) && rounds > 0)) throw new Error("--rounds takes a whole number above 0");
  return { benchmarks: select(positionals), scale, rounds, debug: values.debug ?? false, list: values.list };
}

async function measure({ benchmarks, scale, rounds, debug }: ReturnType<typeof readArguments>): Promise<void> {
  const certificate = await makeCertificate();
  const cluster = await startCluster(SETTINGS, { SSL_CERT_FILE: certificate.file });
  const bench = new Bench(cluster, certificate, scale, rounds);
  const file = debug || scale < 1 ? SMOKE_RESULTS : RESULTS;
  const conditions = {
    date: new Date().toISOString(),
    commit: await run("git", ["describe", "--always", "--dirty"], { cwd: checkout }).then(
      ({ stdout }) => stdout.trim(),
      () => null,
    ),
    machine: `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`,
    postgres: await cluster.admin.value("show server_version"),
    node: process.version,
    ...{ settings: SETTINGS, scale, rounds, debug },
  };
  console.log(`${conditions.machine}; Postgres ${conditions.postgres}; Node ${conditions.node}`);

  const [all, failed] = [[] as Result[], [] as string[]];
  for (const [name, benchmark] of benchmarks) {
    console.log(`\n${name}`);
    const [results, start] = [[] as Result[], now()];
    const seconds = () => Math.round((now() - start) / 1000);
    try {
      await scoped(async () => {
        for await (const result of benchmark(bench)) {
          results.push(result);
          console.log(
            `  ${cells(result)
              .map((cell, index) => cell.padEnd(COLUMNS[index] ?? 0))
              .join(" ")
              .trimEnd()}`,
          );
        }
      });
      save(file, name, { conditions, seconds: seconds(), results });
      all.push(...results);
    } catch (error) {
      console.error(error, `\nThe end of the server's log:\n${cluster.log().slice(-1500)}`);
      save(file, name);
      failed.push(name);
    }
    console.log(`  (${seconds()} s)`);
  }

  const tally = (met: boolean) => all.filter((result) => isMet(result) === met).length;
  console.log(`\nTargets: ${tally(true)} met, ${tally(false)} missed. Saved in ${file}`);
  if (file === SMOKE_RESULTS) console.log("This was a smoke run: its figures mean nothing.");
  if (failed.length > 0) throw new Error(`did not finish: ${failed.join(", ")}`);
}

try {
  const options = readArguments();
  if (options.list) console.log(options.benchmarks.map(([name]) => name).join("\n"));
  else await measure(options).finally(cleanUp);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
