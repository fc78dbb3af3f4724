// explain says what then happens.

import { expect, test } from "vitest";
import { type App, minute, setUp, time } from "./app.ts";

const { startApp } = await setUp();

const EXPLAIN = `select * from notify.explain('alice', 'reply', '{"text": "it"}') where channel = 'email'`;
const quiet = (app: App) => app.person({ quiet_hours: "22-7" });
const throttled = async (app: App, throttle_window: string, more = {}) => {
  await app.route({ throttle_count: 1, throttle_window });
  await app.publish("earlier");
  await app.sent();
  await app.route({ throttle_count: 1, throttle_window, ...more });
};
const openBatch = async (app: App) => {
  await app.route({ batch_window: "30 minutes" });
  await app.publish("earlier");
  await app.at("00:20");
};

test.each<[string, string, string, (app: App) => Promise<unknown>]>([
  ["default", "send", "00:00", async () => {}],
  ["delay", "wait", "00:10", (app) => app.route({ delay: "10 minutes" })],
  ["delay", "wait", "02:00", (app) => throttled(app, "1 hour", { delay: "2 hours" })],
  ["digest", "gather", "09:00", (app) => app.prefer({ digest: "daily" })],
  ["digest", "gather", "02:00", (app) => app.route({ digest: "hourly", delay: "90 minutes" })],
  ["batch_window", "gather", "00:30", (app) => app.route({ batch_window: "30 minutes" })],
  ["batch_window", "gather", "00:30", openBatch],
  ["quiet_hours", "wait", "07:00", quiet],
  ["quiet_hours", "wait", "07:00", (app) => quiet(app).then(() => app.route({ delay: "10 minutes" }))],
  ["quiet_hours", "wait", "07:00", (app) => quiet(app).then(() => app.prefer({ digest: "hourly" }))],
])("%s: %s at %s", async (decided_by, action, at, arrange) => {
  const app = await startApp();
  await arrange(app);
  const said = await app.db.row(EXPLAIN);
  expect({ ...said, at: minute(said.at) }).toMatchObject({ action, at: time(at), decided_by, provider: "mail" });
  expect(await app.sent()).toEqual([]);

  const id = await app.publish("it");
  if (action !== "send") {
    await app.settle();
    await app.db.setClock(new Date(said.at.getTime() - 30_000));
    expect(await app.fate(id)).toBe("pending");
    await app.db.setClock(new Date(said.at.getTime() + 30_000));
  }
  expect(await app.fate(id)).toBe("sent");
});

test.each<[string, string, (app: App) => Promise<unknown>]>([
  ["route", "disabled", (app) => app.route({ enabled: false })],
  ["route", "disabled", (app) => app.route({ sources: ["till"] })],
  ["preference", "opted_out", (app) => app.route({ opt_in: true })],
  ["provider", "channel_unavailable", (app) => app.db.call("remove_provider", { name: "mail" })],
  ["address", "no_address", (app) => app.person({ clear: ["email"] })],
  ["suppression", "suppressed", (app) => app.db.call("suppress", { channel: "email", address: "alice@example.com" })],
  ["throttle", "throttled", (app) => throttled(app, "1 hour")],
  ["throttle", "throttled", (app) => throttled(app, "1 day", { delay: "10 minutes" })],
  ["template", "render_error", (app) => app.db.call("set_template", { kind: "reply", title: "{{ missing }}" })],
])("%s: skipped as %s", async (decided_by, reason, arrange) => {
  const app = await startApp();
  await arrange(app);
  expect(await app.db.row(EXPLAIN)).toMatchObject({ action: "skip", at: null, reason, decided_by });
  const id = await app.publish("it");
  expect(await app.at("00:30")).toEqual([]);
  expect(await app.fate(id)).toBe(reason);
});

test("a paused provider holds it for no set time, unless another can take it", async () => {
  const app = await startApp();
  await app.db.call("pause", { provider: "mail" });
  expect(await app.db.row(EXPLAIN)).toMatchObject({ action: "wait", at: null, decided_by: "provider" });
  expect(await app.fate(await app.publish("held"))).toBe("pending");

  await app.db.call("set_provider", { name: "spare", type: "capture", config: { rank: 9 } });
  expect(await app.db.row(EXPLAIN)).toMatchObject({ action: "send", provider: "spare", detail: "it" });
  expect(await app.fate(await app.publish("it"))).toBe("sent");
});

test("it speaks for the inbox, and of someone forgotten", async () => {
  const app = await startApp();
  const explain = () =>
    app.db.rows("select channel, action, decided_by from notify.explain('alice', 'reply', '{\"text\": 1}') order by 1");
  await app.prefer({ channel: "inbox", enabled: false });
  expect(await explain()).toEqual([
    { channel: "email", action: "send", decided_by: "default" },
    { channel: "inbox", action: "skip", decided_by: "preference" },
  ]);
  await app.db.call("forget_recipient", { recipient: "alice" });
  expect(await explain()).toMatchObject(Array(2).fill({ action: "skip", decided_by: "forgotten" }));
  expect(await app.publish("it")).toBeNull();
});

test("it refuses data that publish would", async () => {
  const app = await startApp();
  await app.db.call("define_kind", { kind: "reply", schema: { required: ["author"] } });
  await app.db.refuses(EXPLAIN, "22023", /author/);
});
