import { expect, test } from "vitest";
import { eventually, startStage, Tab } from "./support/stage.ts";

const scene = await startStage();

test("forced polling opens no stream, and announces only what is new", async () => {
  const { db, open, publish, publishMany, site } = await scene();
  await publishMany(25);
  const tab = await open("alice", { transport: "poll", pollInterval: 100 });
  await eventually(tab.connection).toBe("polling");

  // This moves an old item up into the first page.
  await db.query("select notify.archive('alice', array(select id from notify.inbox where title = '25'))");
  await eventually(tab.badge).toBe("24");
  await publish("New");
  await eventually(tab.badge).toBe("25");
  expect(await tab.heard()).toEqual(["notification New"]);
  expect(site.count("GET events")).toBe(0);
});

test("a page on plain HTTP, which can't share a stream, polls", async () => {
  const { profile, publish, site } = await scene();
  const tab = await Tab.open(profile, site.url.replace("127.0.0.1", "plain.test"), "alice", { pollInterval: 100 });
  await eventually(tab.connection).toBe("polling");
  await publish("Hello");
  await eventually(tab.badge).toBe("1");
  expect(site.count("GET events")).toBe(0);
});

test("polling slows while the user is idle, and speeds up when they return", async () => {
  const { open, profile } = await scene();
  await profile.clock.install();
  const tab = await open("alice", { transport: "poll" });
  await eventually(tab.connection).toBe("polling");
  await tab.page.evaluate(() => {
    const real = fetch;
    Object.assign(window, { polls: 0 });
    window.fetch = (url, init) => (((window as any).polls += Number(String(url).endsWith("/counts"))), real(url, init));
  });
  const pollsIn = async (seconds: number) => {
    await tab.page.evaluate("polls = 0");
    for (let passed = 0; passed < seconds; passed += 15) await profile.clock.fastForward(15_000);
    return tab.page.evaluate<number>("polls");
  };

  await profile.clock.fastForward("01:00:00");
  expect(await pollsIn(330)).toBe(1);
  await tab.page.keyboard.press("Shift");
  expect(await pollsIn(60)).toBeGreaterThanOrEqual(2);
});

test("an instrumented fetch refreshes when the inbox's version changes, and only then", async () => {
  const { db, open, profile, publish, site } = await scene();
  await profile.route("**/api", async (route) =>
    route.fulfill({
      body: "ok",
      headers: { "Easy-Ping-Version": await db.value("select notify.inbox_version('alice')") },
    }),
  );
  const tab = await open("alice", { transport: "poll", pollInterval: 3_600_000 });
  await eventually(tab.connection).toBe("polling");
  const callApi = () => tab.client(async (client) => (await client.instrument(fetch)("/api")).text());

  await publish("One");
  expect(await callApi()).toBe("ok");
  await eventually(tab.badge).toBe("1");
  const before = site.count("GET counts");
  await callApi();
  await tab.page.waitForTimeout(700);
  expect(site.count("GET counts")).toBe(before);

  await publish("Two");
  await callApi();
  await eventually(tab.badge).toBe("2");
});
