import { expect, test } from "vitest";
import { startGateway, startSmtp } from "../harness/index.ts";
import { eventually, startStage } from "./support/stage.ts";

const scene = await startStage();

test("catches up after the gateway restarts, and after Postgres does", async () => {
  const { cluster, databaseUrl, gateway, open, publish } = await scene();
  const tab = await (await open()).live();
  await tab.bell.click();

  await gateway.stop("SIGKILL");
  await publish("While the gateway was down");
  await eventually(tab.problem).toMatch("Can’t connect");
  await startGateway(databaseUrl, { port: gateway.port });
  await eventually(tab.titles).toEqual(["While the gateway was down"]);
  await eventually(tab.problem).toBe("");

  await cluster.restart("fast");
  await publish("After Postgres came back");
  await eventually(tab.titles).toEqual(["After Postgres came back", "While the gateway was down"]);
  await eventually(tab.badge).toBe("2");
  await eventually(tab.heard).toHaveLength(2);
});

test("renews an expired token, for the stream and for marks", async () => {
  const { open, publish, site, tokens, unread } = await scene({ tokenLife: "2 seconds" });
  const tab = await (await open()).live();
  let published: Promise<any> | undefined;
  site.fault = (call) =>
    call === "GET events" ? (published ??= publish("In the gap").then(() => undefined)) : undefined;

  await eventually(tab.heard).toEqual(["notification In the gap"]);
  expect(tokens.length).toBeGreaterThan(1);

  // A tab that follows has no stream to tell it that its token has expired.
  const follower = await open();
  await follower.bell.click();
  await eventually(follower.titles).toEqual(["In the gap"]);
  const streams = site.count("GET events");
  await eventually(() => site.count("GET events")).toBeGreaterThan(streams + 1);
  await follower.act("In the gap", "Mark as read");
  await eventually(unread).toBe(0);
});

test("polls while the stream gets 502, then goes back to it and repeats nothing", async () => {
  const { open, publish, site } = await scene();
  const tab = await (await open("alice", { pollInterval: 200 })).live();
  site.fault = (call) => (call === "GET events" ? 502 : undefined);
  site.cutStreams();

  await eventually(tab.connection).toBe("polling");
  await publish("Polled");
  await eventually(tab.badge).toBe("1");
  await eventually(tab.heard).toEqual(["notification Polled"]);

  site.fault = () => undefined;
  await tab.live();
  await publish("Streamed");
  await eventually(tab.badge).toBe("2");
  await eventually(tab.heard).toEqual(["notification Polled", "notification Streamed"]);
});

test("replaces a stream that has gone silent, and polls when a proxy holds the next one back", async () => {
  const { open, profile, publish, site } = await scene();
  await profile.clock.install();
  const tab = await (await open()).live();
  for (const stream of site.streams) stream.socket?.cork();
  await publish("Unheard");

  await profile.clock.fastForward(36_000);
  await eventually(tab.heard).toEqual(["notification Unheard"]);
  expect(site.count("GET events")).toBe(2);

  site.fault = (call) => (call === "GET events" ? { answerAfter: new Promise(() => {}) } : undefined);
  site.cutStreams();
  await eventually(() => site.count("GET events")).toBe(3);
  await publish("Buffered");
  await profile.clock.fastForward(10_000);
  await eventually(tab.badge, 5000).toBe("2");
});

test("shows an item whose transaction began earlier and committed while it was away", async () => {
  const { db, open, publish, site } = await scene();
  const smtp = await startSmtp();
  await db.sendMailTo(smtp);
  await db.query(`select notify.set_recipient('alice', email => 'alice@example.com');
                  select notify.define_kind('slow', channels => '{inbox,email}', title => 'T1')`);
  const tab = await (await open()).live();
  await tab.bell.click();
  const t1 = db.connect();
  await t1.query("begin; select notify.publish('alice', 'slow')");
  await publish("T2");
  await eventually(tab.titles).toEqual(["T2"]);

  let committed: Promise<any> | undefined;
  site.fault = (call) => (call === "GET events" ? (committed ??= t1.query("commit").then(() => undefined)) : undefined);
  site.cutStreams();

  await eventually(tab.heard).toEqual(["notification T2", "notification T1"]);
  await eventually(tab.unreadTitles).toEqual(["T2", "T1"]);
  expect((await smtp.received(1))[0].subject).toBe("T1");
});
