// Reading and every other call again, among five times as many items.

import { inboxes } from "../contenders/inboxes.ts";
import type { Benchmark } from "../tools/bench.ts";
import { counts } from "./counts.ts";
import { pages } from "./pages.ts";
import { routes } from "./routes.ts";
import { functions } from "./wide/functions.ts";
import { allRoutes } from "./wide/routes.ts";

const ITEMS = 10_000_000;

export const tenMillion: Benchmark = async function* (bench) {
  const large = await inboxes(bench, ITEMS);
  for (const benchmark of [pages, routes, counts]) yield* benchmark(bench, large);
};

export const tenMillionWide: Benchmark = async function* (bench) {
  for (const benchmark of [functions, allRoutes]) yield* benchmark(bench, ITEMS);
};
