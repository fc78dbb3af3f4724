import { expect, test } from "vitest";
import { eventually, startStage } from "./support/stage.ts";

const scene = await startStage();

test("an arrival rings the bell, is announced, and is marked delivered and then seen", async () => {
  const { db, open, publish } = await scene();
  const [alice, bob] = [await (await open()).live(), await (await open("bob")).live()];

  await publish("Hello");
  await eventually(alice.badge).toBe("1");
  expect(await alice.bell.getAttribute("aria-label")).toBe("Notifications, 1 unread");
  expect(await alice.page.getByRole("status").textContent()).toBe("New notification: Hello");
  const state = () =>
    db.row("select delivered_at is not null as delivered, seen_at is not null as seen, read_at from notify.inbox");
  await eventually(state).toEqual({ delivered: true, seen: false, read_at: null });

  await alice.bell.click();
  await eventually(state).toEqual({ delivered: true, seen: true, read_at: null });
  await eventually(alice.heard).toEqual(["notification Hello"]);
  expect([await bob.badge(), await bob.heard()]).toEqual(["", []]);
});

test("an open list follows arrivals, revisions and withdrawals", async () => {
  const { db, open, publish } = await scene();
  const tab = await (await open()).live();
  await tab.bell.click();
  await tab.page.getByText("No notifications yet").waitFor();

  await publish("Draft", { key: "post", revision: 1 });
  await eventually(tab.titles).toEqual(["Draft"]);
  await publish("Final", { key: "post", revision: 2 });
  await eventually(tab.titles).toEqual(["Final"]);
  await db.call("withdraw", { recipient: "alice", kind: "note", key: "post" });
  await eventually(tab.titles).toEqual([]);
  await eventually(tab.badge).toBe("");
});

test("a signal is heard and leaves the badge alone", async () => {
  const { db, open, publish } = await scene();
  await db.query("select notify.define_kind('typing', channels => '{live}', title => 'Dana is typing')");
  const tab = await (await open()).live();
  await publish("", { kind: "typing" });
  await eventually(tab.heard).toEqual(["signal Dana is typing"]);
  expect(await tab.badge()).toBe("");
});

test("markup stays text, and a script url is no link", async () => {
  const { db, open, publish } = await scene();
  const name = `O'Neil & <b>Co</b> <img src=x>`;
  await db.query(
    "select notify.define_kind('greeting', title => '{{ name }}', body => '{{ name }}', url => '/people/7')",
  );
  await publish("", { kind: "greeting", data: { name } });
  await publish("Script", { data: { url: " JavaScript:void(0)" } });
  const tab = await open();
  await tab.bell.click();

  await eventually(tab.titles).toEqual(["Script", name]);
  expect(await tab.page.locator(".ep-body").textContent()).toBe(name);
  expect(await tab.page.locator(".ep b, .ep img").count()).toBe(0);
  expect(await tab.page.getByRole("link").evaluateAll((links) => links.map((a) => a.getAttribute("href")))).toEqual([
    "/people/7",
  ]);
});

test("props and CSS variables change the words, content, count, navigation and look", async () => {
  const { open, publish, unread } = await scene();
  await publish("Task", { status: "open", data: { url: "/task/7", owner: "Dana" } });
  await publish("Notice");
  const tab = await open();
  await tab.page.addStyleTag({ content: ":root { --ep-accent: rgb(11, 122, 92) }" });
  await tab.page.evaluate(`signIn("alice", {}, {
    count: "open",
    filter: { status: "open" },
    locale: "de",
    labels: { resolve: "Erledigt" },
    renderBody: (item) => item.data.owner,
    onOpen: (item, event) => (event.preventDefault(), heard.push("opened " + item.url)),
  })`);
  await eventually(() => tab.bell.getAttribute("aria-label")).toBe("Notifications, 1 open");
  await tab.bell.click();

  await eventually(() => tab.page.getByRole("listitem").allInnerTexts()).toEqual([
    expect.stringMatching(/Task\s+Dana\s+jetzt/),
  ]);
  expect(await tab.button("Erledigt").evaluate((button) => getComputedStyle(button).backgroundColor)).toBe(
    "rgb(11, 122, 92)",
  );
  await tab.row("Task").click();
  await eventually(unread).toBe(1);
  expect([await tab.heard(), await tab.bell.getAttribute("aria-expanded")]).toEqual([["opened /task/7"], "false"]);
});

test("a cookie serves in place of a token function", async () => {
  const { open, profile, publish, site, token } = await scene();
  await profile.addCookies([{ name: "easy_ping_token", value: await token("alice"), url: site.url, httpOnly: true }]);
  const tab = await (await open("nobody in particular", { token: undefined })).live();
  await publish("Hello");
  await tab.bell.click();
  await tab.act("Hello", "Mark as read");
  await eventually(tab.badge).toBe("");
  expect(await tab.problem()).toBe("");
});

test("a burst costs a few requests, not one for each item", async () => {
  const { open, publish, site } = await scene();
  const tab = await (await open()).live();
  await tab.bell.click();
  const start = Date.now();
  for (let n = 1; n <= 120; n++) await publish(String(n));
  await eventually(async () => (await tab.titles())[0]).toBe("120");
  await eventually(tab.badge).toBe("99+");
  expect(site.count("GET notifications")).toBeLessThan(3 + (Date.now() - start) / 500);
});
