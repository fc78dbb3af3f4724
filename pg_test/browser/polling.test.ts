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
  await eventually(tab.heard).toEqual(["notification New"]);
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
  const { open, profile, publish } = await scene();
  await profile.clock.install();
  await profile.clock.pauseAt(Date.now() + 60_000);
  const tab = await open("alice", { transport: "poll" });
  await eventually(tab.connection).toBe("polling");
  // While the panel is closed only a poll asks for a page; the badge fetches counts for itself too.
  await tab.page.evaluate(() => {
    const real = fetch;
    window.fetch = (url, init) => {
      if (String(url).includes("/notifications?")) Object.assign(window, { polled: true });
      return real(url, init);
    };
  });
  /** Moves the clock on until a poll starts, and then holds it until that poll has brought a new item. */
  const secondsToNextPoll = async (step = 15) => {
    await publish("News");
    const heard = (await tab.heard()).length;
    await tab.page.evaluate("polled = false");
    let seconds = 0;
    for (; !(await tab.page.evaluate("polled")); seconds += step) await profile.clock.fastForward(step * 1000);
    await eventually(tab.heard).toHaveLength(heard + 1);
    return seconds;
  };

  expect(await secondsToNextPoll()).toBe(15);
  expect(await secondsToNextPoll(3600)).toBe(3600);
  expect(await secondsToNextPoll()).toBe(300);
  await tab.page.keyboard.press("Shift");
  expect(await secondsToNextPoll()).toBe(15);
  expect(await secondsToNextPoll()).toBe(15);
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
  // A refetch may be waiting out its half second.
  const fetchesOnceQuiet = async (): Promise<number> => {
    const fetches = site.count("GET counts");
    await tab.page.waitForTimeout(1000);
    return fetches === site.count("GET counts") ? fetches : fetchesOnceQuiet();
  };

  await publish("One");
  expect(await callApi()).toBe("ok");
  await eventually(tab.badge).toBe("1");
  const before = await fetchesOnceQuiet();
  await callApi();
  expect(await fetchesOnceQuiet()).toBe(before);

  await publish("Two");
  await callApi();
  await eventually(tab.badge).toBe("2");
});
