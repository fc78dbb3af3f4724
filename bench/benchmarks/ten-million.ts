// Reading again, from five times as many items.

import { inboxes } from "../contenders/inboxes.ts";
import type { Benchmark } from "../tools/bench.ts";
import { counts } from "./counts.ts";
import { pages } from "./pages.ts";
import { routes } from "./routes.ts";

export const tenMillion: Benchmark = async function* (bench) {
  const large = await inboxes(bench, 10_000_000);
  for (const benchmark of [pages, routes, counts]) yield* benchmark(bench, large);
};
