// Quiet hours and throttles.

import { describe, expect, test } from "vitest";
import { startSink } from "../harness/index.ts";
import { DRIVERS, setUp, time } from "./app.ts";

const { startApp } = await setUp();

describe.each(DRIVERS)("through %s", (driver) => {
  test("quiet hours hold all but urgent kinds, on the recipient's clock", async () => {
    const app = await startApp(driver);
    await app.person({ timezone: "Europe/Berlin", quiet_hours: "22:00-07:00" });
    for (const kind of ["reply", "invoice", "alarm"]) await app.publish(kind, { kind });
    const expiring = await app.publish("expiring", { expires_at: time("03:00") });
    expect(await app.at("04:59")).toEqual(["alarm"]);
    expect(await app.fate(expiring)).toBe("expired");
    expect(await app.at("05:00")).toEqual(["invoice", "reply"]);
  });

  test("a throttle counts each recipient's messages of one kind in a sliding window", async () => {
    const app = await startApp(driver);
    await app.route({ kind: null, throttle_count: 2, throttle_window: "1 hour" });
    await app.publish("a");
    expect(await app.at("00:30")).toEqual(["a"]);
    await app.publish("b");
    const third = await app.publish("c");
    await app.publish("bob's", { recipient: "bob" });
    await app.publish("news", { kind: "news" });
    await app.publish("globex", { tenant: "globex" });
    expect(await app.at("01:01")).toEqual(["b", "bob's", "globex", "news"]);
    expect(await app.fate(third)).toBe("throttled");
    await app.publish("d");
    await app.publish("e");
    expect(await app.sent()).toEqual(["d"]);
  });
});

test("ending quiet hours early sends what they held", async () => {
  const app = await startApp();
  await app.person({ quiet_hours: "22-7" });
  await app.publish("a");
  expect(await app.at("02:00")).toEqual([]);
  await app.person({ clear: ["quiet_hours"] });
  expect(await app.sent()).toEqual(["a"]);
});

test.each([{ digest: "hourly" }, { digest: "daily 03:00" }, { batch_window: "10 minutes" }])(
  "with %o, a night of quiet ends in one message",
  async (route) => {
    const app = await startApp();
    await app.route(route);
    await app.person({ quiet_hours: "22:00-07:30" });
    await app.publish("a");
    expect(await app.at("07:28")).toEqual([]);
    await app.publish("b");
    expect(await app.at("07:30")).toEqual(["[b a]"]);
  },
);

test("of what quiet hours held, a throttle lets the oldest through", async () => {
  const app = await startApp();
  await app.route({ throttle_count: 1, throttle_window: "1 hour" });
  await app.person({ quiet_hours: "22-7" });
  await app.publish("a", { revision: 1 });
  await app.publish("b");
  await app.settle();
  await app.publish("a, revised", { key: "a", revision: 2 });
  expect(await app.at("07:00")).toEqual(["a, revised"]);
});

test("a batch counts once against a throttle", async () => {
  const app = await startApp();
  await app.route({ batch_window: "10 minutes", throttle_count: 2, throttle_window: "1 day" });
  const sent = [];
  for (const hour of [1, 2, 3]) {
    for (const text of ["a", "b", "c"]) await app.publish(`${text}${hour}`);
    sent.push(...(await app.at(`0${hour}:00`)));
  }
  expect(sent).toEqual(["[c1 b1 a1]", "[c2 b2 a2]"]);
});

test("a shared room has one throttle, and no one person's quiet hours or reading", async () => {
  const app = await startApp("the worker");
  const room = await startSink(() => ({ body: "ok" }));
  await app.db.call("set_provider", { name: "room", type: "slack", config: { webhook_url: room.url } });
  await app.db.call("define_kind", { kind: "reply", channels: ["inbox", "slack"], title: "{{ text }}" });
  await app.route({
    channel: "slack",
    delay: "1 minute",
    unless_read: true,
    throttle_count: 1,
    throttle_window: "1 hour",
  });
  await app.person({ quiet_hours: "22-7" });
  const ids = [await app.publish("a"), await app.publish("b", { recipient: "bob" })];
  await app.read(ids[0]);
  await app.at("00:02");
  expect([await app.fate(ids[0], "slack"), await app.fate(ids[1], "slack")]).toEqual(["sent", "throttled"]);
  expect(room.requests).toHaveLength(1);
});
