// Whether a delivery goes at all, and the waits that a route or a publisher asks for.

import { describe, expect, test } from "vitest";
import { type App, DRIVERS, setUp, time } from "./app.ts";

const { startApp } = await setUp();

test("a route that is off stops required kinds too, in its own tenant alone", async () => {
  const app = await startApp();
  await app.route({ kind: null, tenant: "globex", enabled: false });
  await app.prefer({ enabled: false });
  expect(await app.fate(await app.publish("a", { kind: "invoice", tenant: "globex" }))).toBe("disabled");
  expect(await app.fate(await app.publish("b", { kind: "invoice", tenant: "acme" }))).toBe("sent");
  expect(await app.fate(await app.publish("c", { kind: "alarm" }))).toBe("opted_out");
});

test("an opt-in route sends to those who asked", async () => {
  const app = await startApp();
  await app.route({ opt_in: true });
  await app.prefer({ category: "social", enabled: true });
  expect(await app.fate(await app.publish("a"))).toBe("sent");
  expect(await app.fate(await app.publish("b", { recipient: "bob" }))).toBe("opted_out");
});

test("only the listed sources count", async () => {
  const app = await startApp();
  await app.route({ sources: ["till", "web"] });
  for (const [source, fate] of [
    ["web", "sent"],
    ["import", "disabled"],
    [null, "disabled"],
  ]) {
    expect(await app.fate(await app.publish(`${source}`, { source }))).toBe(fate);
  }
});

test("a muted inbox has a log row, and the email still goes", async () => {
  const app = await startApp();
  await app.prefer({ kind: "reply", channel: "inbox", enabled: false });
  await app.route({ kind: "news", channel: "inbox", enabled: false });
  expect(await app.fate(await app.publish("a"), "inbox")).toBe("opted_out");
  expect(await app.fate(await app.publish("b", { kind: "news" }), "inbox")).toBe("disabled");
  expect(await app.sent()).toEqual(["a", "b"]);
  expect(await app.db.rows("table notify.inbox")).toEqual([]);
});

describe.each(DRIVERS)("through %s", (driver) => {
  test("each tenant has its own delay, and unless_read skips what was read in it", async () => {
    const app = await startApp(driver);
    await app.route({ delay: "10 minutes", unless_read: true });
    await app.route({ tenant: "globex", delay: "1 hour" });
    await app.publish("unread");
    const read = [await app.publish("read"), await app.publish("read at globex", { tenant: "globex" })];
    await app.at("00:05");
    await app.read(read[0]);
    await app.db.call("mark_read", { recipient: "alice", ids: [read[1]], tenant: "globex" });
    expect(await app.at("00:09")).toEqual([]);
    expect(await app.at("00:11")).toEqual(["unread"]);
    expect(await app.fate(read[0])).toBe("already_read");
    expect(await app.at("01:01")).toEqual(["read at globex"]);
  });

  test("content follows revisions until it is sent, and a later one resends nothing", async () => {
    const app = await startApp(driver);
    await app.route({ delay: "10 minutes" });
    await app.publish("first", { key: "k", revision: 1 });
    await app.at("00:05");
    await app.publish("second", { key: "k", revision: 2 });
    expect(await app.at("00:11")).toEqual(["second"]);
    await app.publish("third", { key: "k", revision: 3 });
    expect(await app.at("01:00")).toEqual([]);
    await app.publish("fourth", { key: "k", revision: 4, realert: true });
    expect(await app.at("01:11")).toEqual(["fourth"]);
  });
});

test("it goes only between send_at and expires_at, and the delay counts from send_at", async () => {
  const app = await startApp();
  await app.route({ delay: "10 minutes" });
  await app.publish("in time", { send_at: time("02:00"), expires_at: time("02:30") });
  const late = await app.publish("too late", { send_at: time("02:00"), expires_at: time("02:05") });
  await app.publish("urgent", { kind: "alarm", send_at: time("02:00") });
  expect(await app.at("01:59")).toEqual([]);
  expect(await app.at("02:06")).toEqual(["urgent"]);
  expect(await app.fate(late)).toBe("expired");
  expect(await app.at("02:10")).toEqual(["in time"]);
});

test("a revision may move send_at either way, and the preferences that count are those at that time", async () => {
  const app = await startApp();
  await app.prefer({ channel: "email", enabled: false });
  await app.publish("sooner", { revision: 1, send_at: time("05:00") });
  await app.publish("later", { revision: 1, send_at: time("02:00") });
  await app.at("01:00");
  await app.publish("sooner", { revision: 2, send_at: time("03:00") });
  await app.publish("later", { revision: 2, send_at: time("04:00") });
  await app.settle();
  await app.prefer({ channel: "email", enabled: true });
  expect(await app.at("03:00")).toEqual(["sooner"]);
  expect(await app.at("04:00")).toEqual(["later"]);
});

const alice = { recipient: "alice" };
const changesOfMind: Array<[string, (app: App) => Promise<unknown>, string]> = [
  ["opting out", (app) => app.prefer({ channel: "email", enabled: false }), "opted_out"],
  ["cancel", (app) => app.db.query("select notify.cancel(array(select id from notify.deliveries))"), "withdrawn"],
  ["withdraw", (app) => app.db.call("withdraw", { ...alice, kind: "reply", key: "a" }), "withdrawn"],
  ["remove_recipient", (app) => app.db.call("remove_recipient", alice), "no_address"],
  ["suppress", (app) => app.db.call("suppress", { channel: "email", address: "alice@example.com" }), "suppressed"],
  // Erasure takes the log too.
  ["forget_recipient", (app) => app.db.call("forget_recipient", alice), ""],
];

describe.each([{ delay: "10 minutes" }, { digest: "hourly" }, { batch_window: "10 minutes" }])("with %o", (route) => {
  test.each(changesOfMind)("%s at minute 5 stops the email", async (_, change, reason) => {
    const app = await startApp();
    await app.route(route);
    const id = await app.publish("a");
    await app.at("00:05");
    expect(await app.fate(id)).toBe("pending");
    await change(app);
    expect(await app.at("02:00")).toEqual([]);
    expect(await app.fate(id)).toBe(reason);
  });
});
