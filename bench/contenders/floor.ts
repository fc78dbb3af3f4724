import type { Contender } from "./contender.ts";

export const INBOX_TABLE = `
  create table inbox (
    id uuid primary key default gen_random_uuid(),
    user_id text not null,
    kind text not null,
    dedupe_key text not null,
    data jsonb not null,
    created_at timestamptz not null default now(),
    read_at timestamptz,
    unique (user_id, dedupe_key)
  );
  create index on inbox (user_id, created_at desc)`;

const INSERT = "insert into inbox (user_id, kind, dedupe_key, data)";

/** A home-made inbox table, which sends nothing. The job queues are put beside it. */
export const floor: Contender = {
  name: "floor",
  publishSql: `${INSERT} values ($1::text, 'reply', $2::text, $3::jsonb)`,
  fanOutSql: `${INSERT} select generate_series(1, $1)::text, 'reply', $2::text, $3::jsonb`,
  countSql: "select count(*) as items from inbox",
  install: async (db) => void (await db.query(INBOX_TABLE)),
  startWorker: () => Promise.reject(new Error("the floor has no worker")),
};

/** Inserts into the inbox, then runs `enqueue` over the new rows, which it sees as `item (payload)`. */
export const withJobs = (insert: string, enqueue: string) =>
  `with item as (${insert} returning json_build_object('to', user_id, 'data', data) as payload) ${enqueue}`;
