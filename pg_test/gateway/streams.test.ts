import { expect, test } from "vitest";
import { seeded, startCluster, until } from "../harness/index.ts";
import { setUp } from "./gateway.ts";

const { db, gateway, publish } = await setUp(await startCluster(), { args: ["--rate-limit", "0"] });
// Opened first, so that the other tests pass the time until its heartbeat.
const idle = await (await gateway.as("idle")).stream();

async function publishTogether(recipient: string, titles: string[]) {
  await db.query("begin");
  for (const title of titles) await publish(recipient, title);
  await db.query("commit");
}

test("a stream opens with the counts, then has each new item and the new counts", async () => {
  await publish("ann", "before");
  const ann = await gateway.as("ann");
  const stream = await ann.stream();
  expect(stream.response.headers.get("content-type")).toBe("text/event-stream");
  expect(stream.response.headers.get("x-accel-buffering")).toBe("no");

  await publish("ann", "after");
  await stream.unread(2);
  const id = expect.stringMatching(/./);
  expect(stream.events[0]).toEqual({ name: "changed", id, data: { unseen: 1, unread: 1, open: 0 } });
  const [item] = (await ann.get("/v1/notifications")).body.items;
  expect(stream.named("notification")).toEqual([{ name: "notification", id, data: item }]);
});

test("the starting point is fixed before the headers are sent", async () => {
  for (let n = 0; n < 10; n++) {
    const response = await (await gateway.as(`prompt${n}`)).fetch("GET", "/v1/events");
    await publish(`prompt${n}`, "at once");
    let text = "";
    for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
      if ((text += chunk).includes('"unread":1')) break;
    }
    expect(text).toContain("event: notification");
  }
});

test("a change that moves no count is announced, but not as a new item", async () => {
  await publish("bea", "draft", { key: "doc", revision: 1 });
  const stream = await (await gateway.as("bea")).stream();
  await publish("bea", "one more");
  await stream.unread(2);
  const seen = stream.events.length;
  await publish("bea", "final", { key: "doc", revision: 2 });
  await until(() => stream.events.length > seen);
  expect(stream.titles).toEqual(["one more"]);
});

test("a mark in one tab reaches the others", async () => {
  const cat = await gateway.as("cat");
  const ids = [await publish("cat", "item")];
  const tabs = [await cat.stream(), await cat.stream()];
  await cat.post("/v1/notifications/read", { ids });
  for (const tab of tabs) await tab.unread(0);
});

test("a signal is shown now and kept in no inbox", async () => {
  const dan = await gateway.as("dan");
  const stream = await dan.stream();
  await publish("dan", "typing", { channels: ["live"] });
  expect((await until(() => stream.named("signal")[0])).data.title).toBe("typing");
  expect(stream.titles).toEqual([]);
  expect(await dan.titles()).toEqual([]);
});

test("text that looks like an event stays text", async () => {
  const stream = await (await gateway.as("eve")).stream();
  const text = 'x\r\n\r\nevent: signal\ndata: {"title":"forged"}\n\n\u2028';
  await publish("eve", "", { data: { title: "real", text } });
  await stream.unread(1);
  expect(stream.named("notification")[0]?.data.data.text).toBe(text);
  expect(stream.named("signal")).toEqual([]);
});

test("a client that drops after any event of a batch gets exactly the rest", async () => {
  const fay = await gateway.as("fay");
  const whole = await fay.stream();
  const titles = ["1", "2", "3", "4"];
  await publishTogether("fay", titles);
  await whole.unread(4);
  expect(whole.titles).toEqual(titles);

  let received = 0;
  for (const event of [...whole.events]) {
    if (event.name === "notification") received++;
    // Twice: the `changed` that opens the second stream must not move the client on either.
    const resumed = await fay.stream((await fay.stream(event.id)).events[0]?.id);
    await until(() => resumed.titles.length >= titles.length - received);
    await resumed.unread(4);
    expect(resumed.titles).toEqual(titles.slice(received));
  }
});

test("a transaction that began earlier and committed later is caught up, once", async () => {
  const gus = await gateway.as("gus");
  const before = await gus.stream();
  const slow = db.connect();
  await slow.query(`begin; select notify.publish('gus', 'note', '{"title": "slow"}')`);
  await publishTogether("gus", ["quick 1", "quick 2"]);
  await before.unread(2);
  before.close();
  await slow.query("commit");

  const after = await gus.stream(before.lastId);
  await until(() => after.titles.length);
  await after.unread(3);
  expect(after.titles).toEqual(["slow"]);

  const fromMidBatch = await gus.stream(before.named("notification")[0]?.id);
  await until(() => fromMidBatch.titles.includes("quick 2") && fromMidBatch.titles.includes("slow"));
});

test("no item is lost across random publishes, rollbacks and disconnections", async () => {
  const random = seeded(6);
  const hal = await gateway.as("hal");
  const writers = [db.connect(), db.connect(), db.connect()].map((session) => ({ session, open: [] as string[] }));
  const [committed, received] = [new Set<string>(), new Set<string>()];
  let stream = await hal.stream();

  for (let step = 0; step < 150; step++) {
    const writer = random.pick(writers);
    if (random.chance(0.15)) {
      const kept = stream.events.slice(0, random.int(1, stream.events.length));
      stream.close();
      for (const event of kept) if (event.name === "notification") received.add(event.data.title);
      stream = await hal.stream(kept.at(-1)?.id);
    } else if (random.chance(0.55)) {
      if (writer.open.push(`${step}`) === 1) await writer.session.query("begin");
      await writer.session.call("publish", { recipient: "hal", kind: "note", data: { title: `${step}` } });
    } else {
      const commit = random.chance(0.8);
      await writer.session.query(commit ? "commit" : "rollback");
      for (const title of writer.open.splice(0)) if (commit) committed.add(title);
    }
  }
  expect(committed.size).toBeGreaterThan(20);
  await expect.poll(() => new Set([...received, ...stream.titles]), { timeout: 20_000 }).toEqual(committed);
});

test.each(["nonsense", "é:zz", "x".repeat(5000)])("a garbled Last-Event-ID asks for a refetch (%#)", async (id) => {
  const ida = await gateway.as(`ida${id.length}`);
  const stream = await ida.stream(id);
  expect(stream.events[0]?.data.reset).toBe(true);
  expect((await ida.stream(stream.lastId)).events[0]?.data.reset).toBeUndefined();
});

test("more items than are worth streaming ask for a refetch", async () => {
  const stream = await (await gateway.as("jo")).stream();
  await db.query("select notify.publish('jo', 'note') from generate_series(1, 2000)");
  await stream.unread(2000);
  expect(stream.events.some((event) => event.data.reset)).toBe(true);
});

test("an announcement reaches every stream in a few statements, each with its own item", async () => {
  const recipients = Array.from({ length: 300 }, (_, n) => `reader${n}`);
  const streams = await Promise.all(recipients.map(async (recipient) => (await gateway.as(recipient)).stream()));
  const batches = await gateway.metric("stream_batch_seconds_count");

  await db.call("publish_many", { recipients, kind: "note", data: { title: "all" } });
  for (const stream of streams) await stream.unread(1);
  const delivered = streams.map((stream) => stream.named("notification").map((event) => event.data.recipient));
  expect(delivered).toEqual(recipients.map((recipient) => [recipient]));
  expect((await gateway.metric("stream_batch_seconds_count")) - batches).toBeLessThan(60);
});

test("an idle stream gets a heartbeat, and nobody else's events", async () => {
  await until(() => idle.heartbeats);
  expect(idle.events.filter((event) => event.name !== "changed")).toEqual([]);
});
