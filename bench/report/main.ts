// Renders saved results: prints the table, draws performance.svg, and refills the tables of performance.md.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { markdownTable } from "markdown-table";
import { checkout } from "../../pg_test/harness/index.ts";
import { ALL, select } from "../benchmarks/index.ts";
import { chart } from "./chart.ts";
import { load, RESULTS } from "./results.ts";
import { cells, HEADINGS } from "./verdict.ts";

const { values } = parseArgs({
  options: { from: { type: "string", default: RESULTS }, to: { type: "string", default: join(checkout, "docs") } },
});
const runs = load(values.from);
const measured = ALL.map(([name]) => name).filter((name) => name in runs);
if (measured.length === 0) throw new Error(`${values.from} holds no results: run scripts/bench first`);

const resultsOf = (names: string[]) =>
  select(names).flatMap(([name]) => {
    if (!runs[name]) throw new Error(`${values.from} lacks ${name}: run scripts/bench ${name}`);
    return runs[name].results;
  });
const table = (names: string[]) =>
  markdownTable([HEADINGS, ...resultsOf(names).map(cells)], { alignDelimiters: false });

console.log(table(measured));
writeFileSync(join(values.to, "performance.svg"), chart(select([]).flatMap(([name]) => runs[name]?.results ?? [])));

const page = join(values.to, "performance.md");
if (existsSync(page)) {
  const refill = (_: string, names: string) =>
    `<!-- bench: ${names} -->\n\n${table(names.split(/\s+/))}\n\n<!-- /bench -->`;
  writeFileSync(page, readFileSync(page, "utf8").replaceAll(/<!-- bench: (.*?) -->.*?<!-- \/bench -->/gs, refill));
}
