import { expect, test } from "vitest";
import type { Target, Unit } from "../tools/bench.ts";
import { cells } from "./verdict.ts";

test.each<[Unit, number[], number, Target, string, string]>([
  ["/s", [1, 200, 900], 100, { times: 2 }, "2x", "met"],
  ["/s", [79], 100, { times: 0.8 }, "0.79x", "missed"],
  ["ms", [50], 100, { times: 2 }, "2x", "met"],
  ["ms", [200], 100, { times: 2 }, "0.5x", "missed"],
  ["ms", [140], 100, { within: 1.5 }, "1.4x the cost", "met"],
  ["/s", [40], 100, { within: 2 }, "2.5x the cost", "missed"],
  ["MB", [21], 21, { atMost: 20 }, "1x", "missed"],
])("%s: %j against %d for %j", (unit, ours, theirs, target, ratio, verdict) => {
  const row = cells({ work: "", unit, ours, against: { name: "peer", samples: [theirs] }, target });
  expect(row).toMatchObject({ 3: ratio, 5: verdict });
});
