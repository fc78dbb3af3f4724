// Any change to what CREATE EXTENSION runs shows in review, where after a release it needs an upgrade script.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pgProgram, run, startCluster } from "../harness/index.ts";

/** pgrx writes its sections in no fixed order, and comments them with line numbers and Rust types. */
function normalise(script: string): string {
  const sections = script.split("/* <begin connected objects> */").map((section) =>
    section
      .replace(/\/\*.*?\*\//gs, "")
      .split("\n")
      .map((line) => line.trimEnd())
      .filter((line) => line && !line.trimStart().startsWith("--"))
      .join("\n"),
  );
  return `${sections.filter(Boolean).sort().join("\n\n")}\n`;
}

test("the schema matches its snapshot, which `npm run snapshot` refreshes", async () => {
  const { admin } = await startCluster();
  const version = await admin.value("select default_version from pg_available_extensions where name = 'easy_ping'");
  const share = (await run(pgProgram("pg_config"), ["--sharedir"])).stdout.trim();
  const script = readFileSync(`${share}/extension/easy_ping--${version}.sql`, "utf8");
  await expect(`-- easy_ping ${version}\n\n${normalise(script)}`).toMatchFileSnapshot("easy_ping.snap");
});
