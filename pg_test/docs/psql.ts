import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Database, pgProgram, run, temporaryDirectory } from "../harness/index.ts";
import type { Example } from "./page.ts";

/** Runs examples in one psql session, as if pasted, and returns its output. An error names the page's own line. */
export async function paste(db: Database, page: string, examples: Example[]): Promise<string> {
  const lines: string[] = [];
  for (const { line, sql } of examples) {
    sql.split("\n").forEach((text, offset) => (lines[line - 1 + offset] = text));
  }
  const cwd = temporaryDirectory();
  writeFileSync(join(cwd, basename(page)), lines.join("\n"));
  const args = ["-X", "-v", "ON_ERROR_STOP=1", "-f", basename(page), db.url];
  return (await run(pgProgram("psql"), args, { cwd })).stdout;
}
