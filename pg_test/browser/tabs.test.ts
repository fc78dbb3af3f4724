import { expect, test } from "vitest";
import { eventually, startStage, type Tab } from "./support/stage.ts";

const scene = await startStage();
const badges = (tabs: Tab[]) => () => Promise.all(tabs.map((tab) => tab.badge()));

test("ten tabs share one stream, and carry on when the leading one closes", async () => {
  const { open, publish, site } = await scene();
  const tabs: Tab[] = [];
  while (tabs.length < 10) tabs.push(await (await open()).live());
  const [leader, ...others] = tabs;

  await publish("First");
  await eventually(badges(tabs)).toEqual(Array(10).fill("1"));
  expect(site.count("GET events")).toBe(1);
  // The browser allows six connections to a host, so with a stream in each tab this would never return.
  expect(
    await others[8].page.evaluate(async () => (await fetch("/", { signal: AbortSignal.timeout(1000) })).status),
  ).toBe(200);

  // The next leader can't connect until after the publish, so it must resume where the first one stopped.
  let published: Promise<any> | undefined;
  site.fault = (call) => (call === "GET events" ? (published ??= publish("Second").then(() => undefined)) : undefined);
  await leader.page.close();
  await eventually(badges(others)).toEqual(Array(9).fill("2"));
  for (const tab of others) await eventually(tab.heard).toEqual(["notification First", "notification Second"]);
  expect(site.streams.size).toBe(1);
});

test("a tab in use takes over from a suspended leader, which then follows", async () => {
  const { open, profile, publish, site } = await scene();
  const leader = await (await open()).live();
  const devtools = await profile.newCDPSession(leader.page);
  await devtools.send("Debugger.enable");
  const paused = new Promise((resolve) => devtools.once("Debugger.paused", resolve));
  const resumed = leader.page.evaluate("debugger");
  await paused;

  const tab = await (await open()).live();
  await publish("Hello");
  await eventually(tab.badge).toBe("1");

  await devtools.send("Debugger.resume");
  await resumed;
  await eventually(() => site.streams.size).toBe(1);
  await publish("Again");
  await eventually(badges([leader, tab])).toEqual(["2", "2"]);
  await eventually(leader.heard).toEqual(["notification Hello", "notification Again"]);
});

test("marks from two tabs leave every count the same", async () => {
  const { open, publishMany, unread } = await scene();
  await publishMany(3);
  const tabs = [await open(), await open()];
  for (const tab of tabs) {
    await tab.bell.click();
    await tab.button("Unread").click();
    await eventually(tab.titles).toEqual(["3", "2", "1"]);
  }

  const readOldest = (tab: Tab) => tab.client(async (client) => client.markRead((await client.page()).items[2]));
  await Promise.all(tabs.map(readOldest));
  await tabs[1].act("2", "Archive");

  await eventually(unread).toBe(1);
  await eventually(badges(tabs)).toEqual(["1", "1"]);
  for (const tab of tabs) await eventually(tab.titles).toEqual(["3"]);
});
