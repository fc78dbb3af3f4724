import { expect, test } from "vitest";
import { seeded } from "../harness/index.ts";
import { FAULTS } from "./faults.ts";
import { runChaos } from "./run.ts";

const { seed } = seeded();

test("one fault of each kind loses nothing", { timeout: 240_000 }, async () => {
  const { violations, figures } = await runChaos({ seed, faults: Object.keys(FAULTS).length, notifications: 2000 });
  expect(violations).toEqual([]);
  expect(figures["committed notifications"]).toBeGreaterThan(500);
  expect(figures["of them repeats"]).toBeGreaterThan(0);
});

test("a planted loss fails the check", async () => {
  const { violations } = await runChaos({ seed, faults: 0, notifications: 100, plantLoss: true });
  expect(violations).toEqual([
    expect.stringMatching(/is missing from the inbox/),
    "u1/lost is logged as sent, and no provider took it",
  ]);
});
