import { expect, test } from "vitest";
import { startRelay } from "../browser/support/relay.ts";
import { freePort, HOST, startCluster, startPgBouncer, until } from "../harness/index.ts";
import { Caller, serve, setUp } from "./gateway.ts";

const cluster = await startCluster();
const publish = (title: string, revision = 1) =>
  `select notify.publish('ann', 'note', '{"title": "${title}", "revision": ${revision}}', key => '${title}', revision => ${revision})`;

test("a stream outlives a restart of Postgres, during which requests get 503", async () => {
  const { db, gateway } = await setUp(cluster, { args: ["--poll-interval", "0.1"] });
  const ann = await gateway.as("ann");
  const stream = await ann.stream();

  await cluster.stop();
  const reply = await ann.get("/v1/counts");
  expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "1"]);
  expect((await ann.get("/healthz")).status).toBe(503);
  await until(async () => (await gateway.metric("stream_reads_total")) > 1);

  await cluster.start();
  await db.query(publish("after"));
  await stream.unread(1);
  expect(stream.titles).toEqual(["after"]);
  await gateway.wakeUps("listening");
});

test("a stream outlives a crash of Postgres, and asks for a refetch", async () => {
  const { db, gateway } = await setUp(cluster, { args: ["--poll-interval", "0.1"] });
  const stream = await (await gateway.as("ann")).stream();
  await stream.unread(0);

  await db.close();
  await cluster.restart("immediate");
  await until(() => stream.events.some((event) => event.data.reset));
  await db.query(publish("after"));
  await stream.unread(1);
  expect(stream.titles).toEqual(["after"]);
});

test("a gateway that starts before Postgres waits for it", async () => {
  const db = await cluster.database();
  const [{ url: databaseUrl }, port] = [await db.role("gateway"), await freePort()];
  await cluster.stop();
  const starting = serve(db, { databaseUrl, port });
  await until(async () => (await fetch(`http://${HOST}:${port}/healthz`)).status === 503);
  await cluster.start();
  await (await starting).wakeUps("listening");
});

test("a link that goes silent is noticed, and what was missed arrives", async () => {
  const db = await cluster.database();
  const relay = await startRelay(cluster.port);
  const databaseUrl = (await db.role("gateway")).url.replace(`:${cluster.port}`, `:${relay.port}`);
  const gateway = await serve(db, { databaseUrl });
  await gateway.wakeUps("listening");
  const stream = await (await gateway.as("ann")).stream();

  relay.silence();
  await db.query(publish("unheard"));
  await stream.unread(1);
  expect(stream.titles).toEqual(["unheard"]);
  expect(gateway.log()).toContain("does not answer");
  await gateway.wakeUps("listening");
});

test("through PgBouncer, where LISTEN is deaf, streams poll and report changes alone", async () => {
  const db = await cluster.database();
  const role = await db.role("gateway");
  const databaseUrl = (await startPgBouncer(db, { default_pool_size: 2 })).url(role.user);
  const gateway = await serve(db, { databaseUrl, args: ["--poll-interval", "0.1"] });
  const ann = await gateway.as("ann");
  const stream = await ann.stream();

  await db.query(publish("polled"));
  await stream.unread(1);
  const replies = await Promise.all(Array.from({ length: 40 }, () => ann.titles()));
  expect(replies).toEqual(Array(40).fill(["polled"]));
  await until(() => gateway.log().includes("--direct-database-url"));
  await gateway.wakeUps("polling");

  const [events, reads] = [stream.events.length, await gateway.metric("stream_reads_total")];
  await until(async () => (await gateway.metric("stream_reads_total")) > reads + 3);
  expect(stream.events).toHaveLength(events);
  await db.query(publish("polled", 2));
  await until(() => stream.events.length > events);

  const direct = await serve(db, { databaseUrl, args: ["--direct-database-url", role.url, "--poll-interval", "3600"] });
  await direct.wakeUps("listening");
  const heard = await (await direct.as("ann")).stream();
  await db.query(publish("heard"));
  await heard.unread(2);
});

test("with no worker to send wake-ups, streams still catch up", async () => {
  const bare = await startCluster({ shared_preload_libraries: undefined });
  const { db, gateway } = await setUp(bare, { args: ["--poll-interval", "0.05"] });
  const stream = await (await gateway.as("ann")).stream();
  await db.query(publish("unannounced"));
  await stream.unread(1);
  expect(await gateway.metric("wake_ups_total")).toBe(0);
});

test("shutting down ends streams and finishes requests, and another gateway takes over", async () => {
  const { db, gateway, publish } = await setUp(cluster);
  const ann = await gateway.as("ann");
  const ids = [await publish("ann", "before")];
  const stream = await ann.stream();

  const blocker = db.connect();
  await blocker.query("begin");
  await blocker.call("mark_seen", { recipient: "ann", ids });
  const request = ann.post("/v1/notifications/read", { ids });
  await until(() => db.value("select exists (select from pg_locks where not granted)"));
  const exit = gateway.stop();
  expect(await until(() => stream.end)).toBe("finished");
  await blocker.query("commit");
  expect((await request).body).toEqual({ count: 1 });
  expect(await exit).toBe(0);

  await publish("ann", "in the gap");
  const resumed = await new Caller((await serve(db)).url, ann.token).stream(stream.lastId);
  await expect.poll(() => resumed.titles).toEqual(["in the gap"]);
});
