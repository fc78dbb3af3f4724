// Messages built on one core. Ours are whole requests with their VAPID header; the peer's are only encrypted.

import assert from "node:assert/strict";
import { createECDH, randomBytes } from "node:crypto";
import { encrypt } from "web-push";
import { run } from "../../pg_test/harness/index.ts";
import { built } from "../../pg_test/harness/system.ts";
import { type Benchmark, peer } from "../tools/bench.ts";
import { now } from "../tools/time.ts";

/** As providers/examples/web_push_rate.rs builds it. */
const PAYLOAD = JSON.stringify({
  id: "00000000-0000-0000-0000-000000000000",
  kind: "comment_reply",
  title: "Dana replied to you",
  body: "x".repeat(150),
  url: "https://acme.test/c/7",
});

export const browserKeys = () => ({
  p256dh: createECDH("prime256v1").generateKeys("base64url"),
  auth: randomBytes(16).toString("base64url"),
});

export const webPush: Benchmark = async function* (bench) {
  const ourRate = async () => Number((await run(built("web_push_rate"))).stdout);
  const theirRate = async () => {
    const browsers = Array.from({ length: 100 }, browserKeys);
    const start = now();
    let count = 0;
    for (; now() - start < bench.scaled(2000); count += browsers.length) {
      for (const { p256dh, auth } of browsers) {
        assert(encrypt(p256dh, auth, PAYLOAD, "aes128gcm").cipherText.length > PAYLOAD.length);
      }
    }
    return (count * 1000) / (now() - start);
  };
  const [ours, theirs] = await bench.inTurn([ourRate, theirRate], (rate) => rate());
  yield {
    work: "Web push messages built on one core",
    unit: "/s",
    ours,
    against: peer("web-push", theirs),
    target: { times: 2 },
  };
};
