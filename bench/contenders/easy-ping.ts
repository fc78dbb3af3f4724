import assert from "node:assert/strict";
import type { Database } from "../../pg_test/harness/index.ts";
import type { Contender } from "./contender.ts";

export const SECRET = `whsec_${Buffer.alloc(32, "bench").toString("base64")}`;

export async function defineReply(db: Database, channels: string[]): Promise<void> {
  const templates = {
    title: "{{ author }} replied to you",
    body: "{{ excerpt }}",
    url: "https://acme.test/c/{{ id }}",
  };
  await db.call("define_kind", { kind: "reply", channels, ...templates });
}

/** Sends by webhook, or by email if the sink speaks SMTP. */
export const easyPing: Contender = {
  name: "easy_ping",
  publishSql: "select notify.publish($1::text, 'reply', $3::jsonb, key => $2::text)",
  fanOutSql: `select notify.publish_many(array(select generate_series(1, $1)::text), 'reply', $3::jsonb, key => $2::text)`,
  countSql: `select items, items - (select count(*) from notify_private.log where status = 'sent') as unsent
             from (select count(*) as items from notify.inbox) inbox`,

  async install(db, { sink: { url }, concurrency }) {
    await db.query("create extension easy_ping");
    const [type, channel, config] = url.startsWith("smtp")
      ? ["smtp", "email", { from: "Acme <hi@acme.test>" }]
      : ["webhook", "webhook", { secret: SECRET }];
    await db.call("set_provider", { name: "sink", type, config: { url, concurrency, ...config } });
    await defineReply(db, ["inbox", channel]);
  },

  startWorker: (db) => db.workerPid(),

  async verify(_db, sink, count) {
    if (sink.url.startsWith("http")) assert.equal((await sink.tally()).signed, count);
  },
};

/** Gives an email address to the recipients of a fan-out, and to the prober. */
export async function addPeople(db: Database, count: number): Promise<void> {
  await db.query(
    `select count(notify.set_recipient(id, email => id || '@example.com', name => 'Person ' || id))
     from (select generate_series(1, $1)::text union all select 'prober') people (id)`,
    [count],
  );
}
