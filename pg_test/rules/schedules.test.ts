// When digests go: once a period, on the recipient's own clock.

import { describe, expect, test } from "vitest";
import { until } from "../harness/index.ts";
import { type App, DRIVERS, setUp, time } from "./app.ts";

const { cluster, startApp } = await setUp();

/** From `start`, an item waits until each of these times and no longer. */
async function expectDigestsAt(app: App, start: string, times: string[]) {
  await app.at(start);
  for (const [n, at] of times.entries()) {
    await app.publish(`${n}`);
    await app.settle();
    await app.db.setClock(new Date(time(at).getTime() - 60_000));
    expect(await app.sent(), `just before ${at}`).toEqual([]);
    expect(await app.at(at), at).toEqual([`[${n}]`]);
  }
}

describe.each(DRIVERS)("through %s", (driver) => {
  test.each([
    ["Europe/Berlin", "daily 09:00", "2027-03-27 00:00", ["2027-03-27 08:00", "2027-03-28 07:00"]],
    ["America/New_York", "daily 02:30", "2027-03-13 12:00", ["2027-03-14 07:00", "2027-03-15 06:30"]],
    ["America/New_York", "daily 01:30", "2027-11-06 12:00", ["2027-11-07 05:30", "2027-11-08 06:30"]],
  ])("in %s, %s fires once a day as the clocks change", async (timezone, digest, start, times) => {
    const app = await startApp(driver);
    await app.person({ timezone });
    await app.prefer({ digest });
    await expectDigestsAt(app, start, times);
  });
});

test.each([
  [null, "Daily 9:00", "00:00", ["09:00", "+1 09:00"]],
  ["Asia/Kathmandu", "hourly", "00:00", ["00:15", "01:15"]],
  ["America/New_York", "hourly", "2027-03-14 05:30", ["2027-03-14 06:00", "2027-03-14 07:00", "2027-03-14 08:00"]],
  ["America/New_York", "hourly", "2027-11-07 04:30", ["2027-11-07 05:00", "2027-11-07 07:00"]],
  ["Europe/Berlin", "weekly mon 09:00", "2027-03-20 00:00", ["2027-03-22 08:00", "2027-03-29 07:00"]],
  ["Pacific/Auckland", "weekly sun 8am", "00:00", ["+5 20:00", "+12 20:00"]],
])("in %s, %s from %s", async (timezone, digest, start, times) => {
  const app = await startApp();
  await app.person({ timezone });
  await app.prefer({ digest });
  await expectDigestsAt(app, start, times);
});

test("after days of downtime there is one digest, and the next is on time", async () => {
  const app = await startApp("the worker");
  await app.prefer({ digest: "daily 09:00" });
  await app.publish("a");
  await app.settle();
  await cluster.restart("fast", { shared_preload_libraries: "" });
  for (const [at, text] of [
    ["+1 08:00", "b"],
    ["+2 08:00", "c"],
    ["+3 10:00", "d"],
  ]) {
    await app.db.setClock(time(at));
    await app.publish(text);
  }
  await cluster.restart("fast", { shared_preload_libraries: "easy_ping" });
  await until(() => app.db.value("select true"));
  expect(await app.sent()).toEqual(["[c b a]"]);
  expect(await app.at("+4 08:59")).toEqual([]);
  expect(await app.at("+4 09:00")).toEqual(["[d]"]);
});

test.each([
  ["a later hour", (app: App) => app.prefer({ digest: "daily 18:00" }), "+1 18:00"],
  ["an earlier hour", (app: App) => app.prefer({ digest: "daily 06:00" }), "+1 06:00"],
  ["a move west", (app: App) => app.person({ timezone: "America/New_York" }), "+1 13:00"],
  ["a move east", (app: App) => app.person({ timezone: "Asia/Tokyo" }), "+1 00:00"],
])("%s after today's digest brings no second one today", async (_, change, next) => {
  const app = await startApp();
  await app.prefer({ digest: "daily 09:00" });
  await expectDigestsAt(app, "00:00", ["09:00"]);
  await change(app);
  await app.publish("b");
  await app.db.setClock(new Date(time(next).getTime() - 60_000));
  expect(await app.sent()).toEqual([]);
  expect(await app.at(next)).toEqual(["[b]"]);
});

test("what is waiting follows a new hour or zone, and goes at once if that is past", async () => {
  const app = await startApp();
  await app.prefer({ digest: "daily 18:00" });
  await app.publish("a");
  expect(await app.at("12:00")).toEqual([]);
  await app.prefer({ digest: "daily 11:00" });
  expect(await app.sent()).toEqual(["[a]"]);

  await app.publish("b");
  await app.settle();
  await app.person({ timezone: "Europe/Berlin" });
  expect(await app.at("+1 09:00")).toEqual(["[b]"]);
});

test("two daily times share one digest a day, and a weekly one is apart", async () => {
  const app = await startApp();
  await app.prefer({ kind: "reply", digest: "daily 09:00" });
  await app.prefer({ kind: "news", digest: "daily 18:00" });
  await app.route({ kind: "invoice", digest: "weekly mon 09:00" });
  for (const kind of ["reply", "news", "invoice"]) await app.publish(kind, { kind });
  expect(await app.at("09:00")).toEqual(["[invoice]", "[news reply]"]);
  await app.publish("more", { kind: "news" });
  expect(await app.at("18:00")).toEqual([]);
  expect(await app.at("+1 18:00")).toEqual(["[more]"]);
});

test("what waits when the clock is set back counts from then", async () => {
  const app = await startApp();
  await app.prefer({ digest: "hourly" });
  await app.publish("a");
  await app.db.setClock(time("2026-01-01 00:30"));
  expect(await app.at("2026-01-01 01:00")).toEqual(["[a]"]);
});
