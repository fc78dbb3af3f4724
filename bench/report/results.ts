// The saved results: for each benchmark, its latest run.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Result } from "../tools/bench.ts";
import { OUTPUT } from "../tools/program.ts";

export interface Run {
  /** The machine, versions and settings. */
  conditions: Record<string, unknown>;
  seconds: number;
  results: Result[];
}

export const RESULTS = join(OUTPUT, "results.json");
/** Kept apart, so that a scaled or debug run never replaces a real figure. */
export const SMOKE_RESULTS = join(OUTPUT, "smoke.json");

export function load(file: string): Record<string, Run> {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

/** With no run, forgets the benchmark's last one. */
export function save(file: string, name: string, run?: Run): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify({ ...load(file), [name]: run }, null, 2)}\n`);
}
