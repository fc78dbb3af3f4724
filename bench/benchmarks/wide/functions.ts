// Every SQL function, unprepared and timed inside the server. Each call is rolled back.

import assert from "node:assert/strict";
import type { Bench, Result } from "../../tools/bench.ts";
import { type Call, calls } from "./calls.ts";
import { growth, type Size, smallAndLarge } from "./databases.ts";

const TIMER = `
  create function pg_temp.time_call(given text, call text, out milliseconds float8, out answer text) language plpgsql as $$
  declare
    start timestamptz;
  begin
    execute given into given;
    start := clock_timestamp();
    execute call into answer using given;
    milliseconds := extract(epoch from clock_timestamp() - start) * 1000;
    raise sqlstate 'UNDO0';
  exception when sqlstate 'UNDO0' then
  end $$`;

const PUBLIC_FUNCTIONS = `select distinct proname from pg_proc
                          where pronamespace = 'notify'::regnamespace and prorettype <> 'trigger'::regtype`;

const query = (sql = "null") => (sql.startsWith("select") ? sql : `select ${sql}`);
const nameOf = ({ sql }: Call) => /notify\.(\w+)/.exec(sql)?.[1];

function label(call: Call): string {
  const named = [...call.sql.matchAll(/(\w+) =>/g)].map(([, name]) => name);
  return `\`${nameOf(call)}(${named.join(", ")})\`${call.per ? `, 100x the ${call.per}` : ""}`;
}

export async function* functions(bench: Bench, items?: number): AsyncGenerator<Result> {
  const sizes = await smallAndLarge(bench, items);
  const [{ db, n }] = sizes;
  for (const { db } of sizes) await db.query(TIMER);
  const { user } = await db.role();
  const lists = new Map(sizes.map((size) => [size, calls(size.n, user)]));

  const failures = [];
  for (const [index, call] of calls(n, user).entries()) {
    const time = async (size: Size) => {
      const { given, sql } = lists.get(size)?.[index] ?? call;
      const timed = await size.db.row("select * from pg_temp.time_call($1, $2)", [query(given), query(sql)]);
      assert(![null, "0", "false"].includes(timed.answer), `it gave ${timed.answer}`);
      return timed.milliseconds;
    };
    try {
      yield await growth(label(call), Boolean(call.per), sizes, time);
    } catch (error) {
      failures.push(`${label(call)}: ${error}`);
    }
  }

  const timed = calls(n, user).map(nameOf);
  const forgotten = (await db.column(PUBLIC_FUNCTIONS)).filter((name) => !timed.includes(name));
  failures.push(...forgotten.map((name) => `${name} has no call in calls.ts`));
  assert(failures.length === 0, failures.join("\n"));
}
