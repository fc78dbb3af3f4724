// Two databases with some of everything, one a hundred times the size of the other.

import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Database, until } from "../../../pg_test/harness/index.ts";
import { SECRET } from "../../contenders/easy-ping.ts";
import { inboxes } from "../../contenders/inboxes.ts";
import type { Bench, Result } from "../../tools/bench.ts";
import { now } from "../../tools/time.ts";

const GROWTH = 100;
const FURNISH = readFileSync(join(import.meta.dirname, "furnish.sql"), "utf8");

export interface Size {
  db: Database;
  /** How many of something a call is given: 10, or 1,000. */
  n: number;
}

export async function smallAndLarge(bench: Bench, items = 2_000_000): Promise<[Size, Size]> {
  const furnished = async (share: number): Promise<Size> => {
    const { db } = await inboxes(bench, items * share, 100_000 * share);
    const n = bench.scaled(1000 * share, 2);
    if (await db.value("select to_regclass('invoices') is null")) {
      await db.query(FURNISH.replaceAll(":n", String(n)).replaceAll(":secret", SECRET));
      await until(() => db.value("select not exists (select from notify_private.outbox)"), { timeout: 120_000 });
      await db.query("analyze");
    }
    return { db, n };
  };
  return [await furnished(1 / GROWTH), await furnished(1)];
}

/** Times a call at both sizes. One that `grows` is given a hundred times the work; any other should cost the same. */
export async function growth(
  work: string,
  grows: boolean,
  [small, large]: [Size, Size],
  time: (size: Size) => Promise<number>,
): Promise<Result> {
  const sample = async (size: Size) => {
    const times = [];
    for (const start = now(); times.length < 9 && now() - start < 200;) times.push(await time(size));
    return times;
  };
  const against = { name: "small", samples: await sample(small) };
  return { work, unit: "ms", ours: await sample(large), against, target: { within: grows ? 2 * GROWTH : 3 } };
}

/** Resend's report that a message was delivered. */
export function signedCallback() {
  const body = {
    type: "email.delivered",
    created_at: new Date(),
    data: { email_id: "unknown", to: ["1@example.com"] },
  };
  const timestamp = String(Math.floor(Date.now() / 1000));
  const mac = createHmac("sha256", Buffer.from(SECRET.replace("whsec_", ""), "base64"));
  const signature = mac.update(`event.${timestamp}.${JSON.stringify(body)}`).digest("base64");
  return { body, headers: { "svix-id": "event", "svix-timestamp": timestamp, "svix-signature": `v1,${signature}` } };
}
