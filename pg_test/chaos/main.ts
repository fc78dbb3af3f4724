// The command line of scripts/chaos.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { checkout, cleanUp } from "../harness/index.ts";
import { type FaultName, FAULTS } from "./faults.ts";
import { runChaos } from "./run.ts";

function refuse(message: string): never {
  console.error(`error: ${message}`);
  process.exit(2);
}

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    faults: { type: "string", default: "30" },
    notifications: { type: "string", default: "10000" },
    only: { type: "string", multiple: true },
    "plant-loss": { type: "boolean" },
  },
});

function number(name: "seed" | "faults" | "notifications"): number {
  const digits = values[name].replace(/[,_]/g, "");
  return /^\d+$/.test(digits) ? Number(digits) : refuse(`--${name} takes a whole number, not "${values[name]}"`);
}

const only = values.only?.map((name) =>
  name in FAULTS ? (name as FaultName) : refuse(`--only takes one of: ${Object.keys(FAULTS).join(", ")}`),
);

try {
  const { violations, figures, outcomes, log } = await runChaos({
    seed: number("seed"),
    faults: number("faults"),
    notifications: number("notifications"),
    only,
    plantLoss: values["plant-loss"],
    progress: console.log,
  });
  console.table(figures);
  console.table(outcomes);
  for (const violation of violations.slice(0, 20)) console.log(violation);
  writeFileSync(join(checkout, ".build/chaos.log"), log);
  console.log(`${violations.length} violations with seed ${values.seed}; the server's log is in .build/chaos.log`);
  process.exitCode = violations.length > 0 ? 1 : 0;
} finally {
  await cleanUp();
}
