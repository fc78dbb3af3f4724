// Run by `npm run release-dump`: makes the current version's dump and expected values.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cleanUp, type Database, until } from "../harness/index.ts";
import { type Expected, filesOf, read, startServers, summariseEmail, summariseWebhook, versionOf } from "./release.ts";

const CALLS = [
  "select notify.feed('alice', tenant => 'acme') -> 'items' as items",
  "select * from notify.counts('alice', tenant => 'acme')",
  "select * from notify.preferences('cy')",
  "select notify.push_key(), notify.wake_key('alice')",
];

/** What only a database with no worker keeps: an outbox, a review, and an erasure of an item that was about to be sent. */
const UNHANDLED = `
  select notify.publish('cy', 'reply', '{"author": "Eve"}'), notify.publish('erased', 'reply', '{"author": "Eve"}');
  select notify.forget_recipient('erased');
  select notify.set_route('reply', 'sms', enabled => false);
  select notify.set_template(kind, body => 'Reworded') from unnest('{reply,news,alert,digest}'::text[]) kind`;

async function readings(db: Database): Promise<Expected["readings"]> {
  const views = await db.column(
    "select 'table notify.' || viewname from pg_views where schemaname = 'notify' order by 1",
  );
  const all = [...views, ...CALLS].map(async (query) => [query, await read(db, query)] as const);
  return Object.fromEntries(await Promise.all(all));
}

try {
  const { cluster, db, smtp, sink } = await startServers();
  const major = await db.value("select current_setting('server_version_num')::int / 10000");
  assert.equal(major, 15, "only a dump from the oldest supported Postgres restores on all: set PG_CONFIG");

  // A refused email waits sealed, and an unanswered webhook stays in its parcel.
  smtp.onMessage = () => "451 later";
  sink.reply = () => "hang";
  await cluster.restart("fast", { shared_preload_libraries: "easy_ping" });
  await db.query("create extension easy_ping");
  await db.runFile(join(import.meta.dirname, "application.sql"));
  const claim = await until(() => db.row("select idempotency_key, title, body from notify.claim('pager')"));
  await sink.received(2);
  await until(() => db.value("select count(*) = 2 from notify_private.waiting where sealed is not null"));

  // A watermark stays while an item under it is locked. One item is enough for the dump.
  await db.query("select notify.publish('fay', 'note', key => n::text) from generate_series(1, 2000) n");
  await db.connect().query("begin; select from notify_private.items where recipient = 'fay' and key = '1' for update");
  await db.query(`select notify.mark_all_read('fay');
                  delete from notify_private.items where recipient = 'fay' and key <> '1'`);

  await cluster.restart("fast", { shared_preload_libraries: "" });
  await db.query(UNHANDLED);
  const expected: Expected = {
    remoteKey: await db.call("create_remote_key", { name: "erp", tenant: "acme" }),
    clock: await db.value("select notify_private.now()::text"),
    emails: smtp.messages.map(summariseEmail),
    webhooks: sink.requests.map(summariseWebhook),
    claim,
    readings: await readings(db),
  };

  // Privileges name each function's arguments, to which a later release may add.
  const dump = await db.dump({ args: ["--format=plain", "--no-acl"] });
  const files = filesOf(await versionOf(db));
  mkdirSync(dirname(files.dump), { recursive: true });
  // An older psql doesn't know these two commands.
  writeFileSync(files.dump, readFileSync(dump, "utf8").replace(/^\\(un)?restrict .*\n\n/gm, ""));
  writeFileSync(files.expected, `${JSON.stringify(expected, null, 2)}\n`);
  console.log(`Wrote ${dirname(files.dump)}`);
} finally {
  await cleanUp();
}
