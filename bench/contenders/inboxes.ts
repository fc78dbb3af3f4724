// A database of many inboxes, held twice over: by easy_ping and by the floor's table. It is built once for each size.

import assert from "node:assert/strict";
import type { Database } from "../../pg_test/harness/index.ts";
import type { Bench } from "../tools/bench.ts";
import { data } from "./data.ts";
import { defineReply } from "./easy-ping.ts";
import { INBOX_TABLE } from "./floor.ts";

export const ORDINARY_ITEMS = 100;
const BATCH = 50_000;

/** Recipient `heavy` has `heavy` items, and recipients 1 to `people` have 100 each. All are unread. */
export interface Inboxes {
  db: Database;
  items: number;
  heavy: number;
  people: number;
}

// Everyone's items arrive in turn, a second apart, so each inbox is scattered over the table as it would be in use.
const ROWS = `select case when n % $3 = 0 then 'heavy' else ((n - n / $3 - 1) % $4 + 1)::text end as recipient,
                     n::text as key, timestamptz '2025-01-01' + n * interval '1 s' as created_at
              from generate_series($1::integer, $2) n`;
const FILL = [
  `select count(notify.publish(recipient, 'reply', $5::jsonb, key => key, created_at => created_at)) from (${ROWS}) rows`,
  `insert into inbox (user_id, dedupe_key, created_at, kind, data) select *, 'reply', $5::jsonb from (${ROWS}) rows`,
];

export async function inboxes(bench: Bench, items = 2_000_000, heavy = 100_000): Promise<Inboxes> {
  const spacing = items / heavy;
  heavy = bench.scaled(heavy, ORDINARY_ITEMS);
  items = heavy * spacing;
  const people = Math.floor((items - heavy) / ORDINARY_ITEMS);
  const name = `inboxes_${items}_${heavy}`;
  const { admin } = bench.cluster;
  const exists = await admin.value("select exists (select from pg_database where datname = $1)", [name]);
  if (!exists) await admin.query(`create database ${name}`);
  const db = bench.cluster.open(name);

  if (!exists) {
    await db.query(`create extension easy_ping; ${INBOX_TABLE}`);
    await defineReply(db, ["inbox"]);
    const fill = async (sql: string) => {
      const session = db.connect();
      for (let first = 1; first <= items; first += BATCH) {
        await session.query(sql, [first, Math.min(first + BATCH - 1, items), spacing, people, data()]);
      }
    };
    await Promise.all(FILL.map(fill));
    await db.query("vacuum analyze");
    await db.query("checkpoint");
  }
  for (const table of ["notify.inbox", "inbox"]) {
    assert.equal(await db.value(`select count(*) from ${table} where created_at < '2026-01-01'`), items);
  }
  return { db, items, heavy, people };
}
