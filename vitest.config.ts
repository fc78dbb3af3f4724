import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["pg_test/**/*.test.ts"],
    setupFiles: ["pg_test/harness/setup.ts"],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Tests mostly wait on their clusters, so one a core leaves room for those.
    maxWorkers: "100%",
  },
});
