#!/usr/bin/env node
import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import pg from "pg";
import { generate, type Kind } from "./generate.js";

const USAGE = `Usage: easy-ping-types [--database-url URL] [--out FILE]

Writes TypeScript types for the data of each kind in notify.kinds.

  --database-url URL  the database, by default $DATABASE_URL
  --out FILE          where to write them, by default standard output`;

async function readKinds(connectionString: string): Promise<Kind[]> {
  const database = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
  await database.connect();
  try {
    return (await database.query<Kind>('select kind, schema from notify.kinds order by kind collate "C"')).rows;
  } finally {
    await database.end();
  }
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { "database-url": { type: "string" }, out: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) {
    console.log(USAGE);
    return;
  }
  const url = values["database-url"] ?? process.env.DATABASE_URL;
  if (!url) throw new Error("no database: pass --database-url or set DATABASE_URL");
  const types = await generate(await readKinds(url));
  if (values.out) await writeFile(values.out, types);
  else process.stdout.write(types);
}

main().catch((error: unknown) => {
  // A host with several addresses fails with one error for each, and no message of its own.
  const { message } = (error instanceof AggregateError ? error.errors[0] : error) as Error;
  console.error(`easy-ping-types: ${message}`);
  process.exitCode = 1;
});
