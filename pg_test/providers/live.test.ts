// Sends one real message through each service listed in the file that EASY_PING_LIVE names. See docs/providers.md.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { startApp } from "./setup.ts";

const file = process.env.EASY_PING_LIVE;

test.runIf(file)("each live service accepts a message", { timeout: 600_000 }, async () => {
  const services = JSON.parse(readFileSync(file, "utf8"));
  expect(services.length).toBeGreaterThan(0);
  const cluster = await startCluster();
  for (const { type, config, recipient, subscription } of services) {
    const app = await startApp(cluster, { type, config });
    await app.db.call("set_recipient", { recipient: "tester", ...recipient });
    if (subscription) await app.db.call("add_device", { recipient: "tester", type, subscription });
    const id = await app.publish("tester", { title: "easy_ping live test", body: `Sent through ${type}.` });
    const { status, reason, last_error } = await app.delivery(
      id,
      "(status not in ('pending', 'sending') or last_error <> '')",
    );
    expect.soft({ type, status, reason, last_error }).toEqual({ type, status: "sent", reason: null, last_error: null });
  }
});
