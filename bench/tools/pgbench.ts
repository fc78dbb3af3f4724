import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pgProgram, run, temporaryDirectory } from "../../pg_test/harness/index.ts";

/** A value for $1, $2 and so on: fixed, or drawn for each call from 1 to `upTo`. */
export type Parameter = string | { upTo: number };

export interface Load {
  clients?: number;
  seconds?: number;
  /** For each client, in place of `seconds`. */
  calls?: number;
  perSecond?: number;
  prepared?: boolean;
}

/** Runs one statement over and over, each time in a transaction of its own. */
export async function pgbench(url: string, sql: string, parameters: Parameter[], load: Load) {
  const { clients = 1, seconds, calls, perSecond, prepared = true } = load;
  const flags = ["--no-vacuum", `--client=${clients}`, `--jobs=${Math.min(clients, availableParallelism())}`];
  flags.push(
    `--protocol=${prepared ? "prepared" : "extended"}`,
    calls ? `--transactions=${calls}` : `--time=${seconds}`,
  );
  if (perSecond) flags.push(`--rate=${perSecond}`);

  let script = "";
  for (const [index, value] of parameters.entries()) {
    if (typeof value === "string") flags.push(`--define=p${index + 1}=${value}`);
    else script += `\\set p${index + 1} random(1, ${value.upTo})\n`;
  }
  const file = join(temporaryDirectory(), "script.sql");
  writeFileSync(file, script + sql.replaceAll(/\$(\d)/g, ":p$1"));

  const { stdout } = await run(pgProgram("pgbench"), [...flags, `--file=${file}`, url]);
  const done = Number(/actually processed: (\d+)/.exec(stdout)?.[1]);
  const rate = Number(/tps = ([\d.]+)/.exec(stdout)?.[1]);
  assert(done > 0 && rate > 0, `pgbench did nothing:\n${stdout}`);
  return { done, rate };
}
