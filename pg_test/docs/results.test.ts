// These pages print a result under their examples. Each must be what the example gives.

import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { examplesOf, nodesOf } from "./page.ts";

const cluster = await startCluster();

const cells = (line: string) => line.split("|").map((cell) => cell.trim());

test.each([
  ["docs/recipes.md", 6],
  ["docs/templates.md", 3],
  ["docs/triggers-and-reminders.md", 2],
])("%s prints true results", async (page, count) => {
  const db = await cluster.database();
  const nodes = nodesOf(page);
  let compared = 0;
  for (const { line, sql } of examplesOf(page)) {
    const rows = await db.rows(sql);
    const next = nodes[nodes.findIndex((node) => node.type === "code" && node.position?.start.line === line - 1) + 1];
    if (next?.type !== "code" || next.lang !== "text") continue;
    const [header, , ...printed] = next.value.split("\n").map(cells);
    const actual = rows.map((row) => Object.values(row).map((value) => String(value ?? "")));
    expect([Object.keys(rows[0] ?? {}), ...actual], `${page}:${line}`).toEqual([header, ...printed]);
    compared++;
  }
  expect(compared).toBe(count);
});
