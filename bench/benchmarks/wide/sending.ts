// A fan-out's drain under conditions that the other benchmarks avoid, each beside plain webhooks.

import type { Database } from "../../../pg_test/harness/index.ts";
import { data } from "../../contenders/data.ts";
import { addPeople, easyPing } from "../../contenders/easy-ping.ts";
import { Installation } from "../../contenders/installation.ts";
import type { SinkOptions } from "../../programs/sink.ts";
import { type Benchmark, scoped } from "../../tools/bench.ts";
import { Sink } from "../../tools/sink.ts";

interface Condition {
  sink?: SinkOptions;
  bytes?: number;
  recipients?: number;
  prepare?: (db: Database, people: number) => Promise<unknown>;
}

async function useDirectory(db: Database, people: number): Promise<void> {
  await db.query(`create table users as select id, id || '@example.com' as email from generate_series(1, ${people * 10}) id;
                  alter table users add primary key (id);
                  analyze users;
                  create view people as select id as recipient, email from users`);
  await db.call("use_directory", { recipients: "people" });
}

const setPreferences = (db: Database, people: number) =>
  db.query(
    `select count(notify.set_preference(n::text, kind => 'reply', channel => channel, enabled => channel <> 'sms'))
     from generate_series(1, $1) n, unnest('{inbox,webhook,sms}'::text[]) channel`,
    [people],
  );

export const sending: Benchmark = async function* (bench) {
  const conditions: Record<string, Condition> = {
    "webhooks with 2 KB of data": { bytes: 2000 },
    "webhooks with 60 KB of data": { bytes: 60_000, recipients: 5000 },
    "webhooks over TLS": { sink: { tls: bench.certificate } },
    "webhooks, three preferences each": { prepare: setPreferences },
    "email by SMTP": { sink: { smtp: true }, prepare: addPeople },
    "email by SMTP, addresses from a directory view": { sink: { smtp: true }, prepare: useDirectory },
  };
  const rate = ({ sink, bytes, recipients = 20_000, prepare }: Condition) =>
    scoped(async () => {
      const people = bench.scaled(recipients);
      const installation = await Installation.of(easyPing, bench.cluster, { sink: await Sink.start(sink) });
      await prepare?.(installation.db, people);
      await installation.warmUp(Math.ceil(people / 10));
      const time = await installation.drain(people, data(bytes));
      await installation.verifySent();
      return [(people * 1000) / time];
    });
  const against = { name: "plain webhooks", samples: await rate({}) };
  for (const [name, condition] of Object.entries(conditions)) {
    yield { work: `Drain of ${name}`, unit: "/s", ours: await rate(condition), against };
  }
};
