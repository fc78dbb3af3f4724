import { readdirSync, readFileSync } from "node:fs";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { until } from "../harness/index.ts";
import { contentsOf, LEFT_OUT } from "../lifecycle/support.ts";
import { type Expected, filesOf, read, startServers, summariseEmail, summariseWebhook, versionOf } from "./release.ts";

const VERSIONS = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

async function restore(version?: string) {
  const servers = await startServers();
  const files = filesOf(version ?? (await versionOf(servers.db)));
  const expected: Expected = JSON.parse(readFileSync(files.expected, "utf8"));
  await servers.db.runFile(files.dump);
  await servers.db.setClock(expected.clock);
  return { ...servers, expected };
}

test("this version's dump, which `npm run release-dump` makes, has every table, box and stored form", async () => {
  const { db } = await restore();
  const tables = Object.entries(await contentsOf(db)).filter(([table]) => !LEFT_OUT.includes(table));
  const empty = tables.filter(([, rows]) => rows.length === 0).map(([table]) => table);
  expect(empty, "give these rows in application.sql").toEqual([]);
  expect(await db.column("select distinct box from notify_private.items order by 1")).toEqual([..."adiuw"]);
  expect(await db.value("select count(sealed) from notify_private.waiting")).toBe(2);
  expect(await db.column("select distinct channel from notify_private.parcels order by 1")).toEqual([
    "pager",
    "webhook",
  ]);
});

test.each(VERSIONS)("the dump of %s reads as it did, and knows what it has seen", async (version) => {
  const { db, expected } = await restore(version);
  // A later release may add columns.
  for (const [query, rows] of Object.entries(expected.readings))
    expect(await read(db, query), query).toMatchObject(rows);

  const mutation = (key: string, revision: number) => ({
    recipient: "alice",
    kind: "note",
    data: { text: key },
    key,
    revision,
  });
  const mutations = [
    mutation("unread", 2),
    mutation("deleted", 2),
    mutation("withdrawn", 2),
    mutation("read", 3),
    { recipient: "bob", kind: "news", data: { what: "June" }, key: "june" },
    { recipient: "erased", kind: "note" },
  ];
  const outcomes = await db.column("select outcome from notify.apply($1) order by index", [JSON.stringify(mutations)]);
  expect(outcomes).toEqual(["duplicate", "duplicate", "stale", "updated", "duplicate", "forgotten"]);

  const remote = `select outcome from notify.apply_remote($1, '[{"recipient": "bob", "kind": "note"}]')`;
  expect(await db.value(remote, [expected.remoteKey])).toBe("created");

  const sent = expected.emails.find(({ to }) => to[0] === "alice@example.com");
  await db.call("unsubscribe", { token: /token=(\S+)/.exec(sent.text)[1] });
  expect(await db.rows("select kind, channel from notify.preferences('alice') where not enabled")).toEqual([
    { kind: "reply", channel: "email" },
  ]);
});

test.each(VERSIONS)(
  "the dump of %s sends its mail as first sealed, once activated, and carries on",
  async (version) => {
    const { cluster, db, smtp, sink, expected } = await restore(version);
    await db.setClock("2026-06-01 14:00Z");
    await cluster.restart("fast", { shared_preload_libraries: "easy_ping" });
    await db.query("select notify.activate('send')");

    const claim = await until(() => db.row("select * from notify.claim('pager')"));
    expect(claim).toMatchObject(expected.claim);
    await db.call("complete", { id: claim.id, lease: claim.lease });
    await Promise.all([smtp.received(4), sink.received(3)]);
    await until(() => db.value("select bool_and(status = 'sent') from notify.deliveries where channel <> 'inbox'"));

    // Cy's were held by her quiet hours, so they alone follow the templates as they are now.
    const reworded = expect.stringContaining("Reworded");
    const unsealed = () => expect.objectContaining({ to: ["cy@example.com"], text: reworded });
    expect(new Set(smtp.messages.map(summariseEmail))).toEqual(new Set([...expected.emails, unsealed(), unsealed()]));
    expect(new Set(sink.requests.map(summariseWebhook))).toEqual(
      new Set([...expected.webhooks, expect.objectContaining({ body: reworded })]),
    );
    const signer = new Webhook(Buffer.from("a secret of the test dump").toString("base64"));
    for (const { body, headers } of sink.requests) signer.verify(body, headers);

    await db.query("insert into tasks values (2, 'di', 'Second task')");
    await db.setClock("2026-06-02 10:00Z");
    const titles = (recipient) =>
      db.column("select title from notify.inbox where recipient = $1 order by 1", [recipient]);
    await until(async () => (await titles("di")).includes("Second invoice"));
    expect(await titles("di")).toEqual(["First invoice", "First task", "Second invoice", "Second task"]);
    expect(await titles("alice")).toEqual(expect.arrayContaining(["scheduled", "snoozed"]));
  },
);
