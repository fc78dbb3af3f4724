import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Database, temporaryDirectory } from "../harness/index.ts";
import type { Example } from "./page.ts";

/** Runs examples in one psql session, as if pasted, and returns its output. An error names the page's own line. */
export function paste(db: Database, page: string, examples: Example[]): Promise<string> {
  const lines: string[] = [];
  for (const { line, sql } of examples) {
    sql.split("\n").forEach((text, offset) => (lines[line - 1 + offset] = text));
  }
  const file = join(temporaryDirectory(), basename(page));
  writeFileSync(file, lines.join("\n"));
  return db.runFile(file);
}
