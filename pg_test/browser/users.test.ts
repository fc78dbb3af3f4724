import { expect, test } from "vitest";
import { startSink } from "../harness/index.ts";
import { fakePushService } from "./support/push.ts";
import { eventually, startStage, type Tab } from "./support/stage.ts";

const scene = await startStage();

async function withPush() {
  const parts = await scene();
  const sink = await startSink(() => 201);
  const config = { subject: "mailto:ops@acme.test", allowed_origins: [sink.url] };
  await parts.db.call("set_provider", { name: "push", type: "web_push", config });
  await parts.db.query("select notify.define_kind('note', channels => '{inbox,push}', title => '{{ title }}')");
  await fakePushService(parts.profile, `${sink.url}/shared`);
  return { ...parts, sink };
}

async function enablePush(tab: Tab) {
  await tab.page.evaluate(async () => void (await navigator.serviceWorker.ready));
  await tab.client((client) => client.enablePush());
}

test("after a change of user, nothing of the first one shows in any tab, not even a late answer", async () => {
  const { open, publish, site } = await scene();
  const [tab, other] = [await (await open()).live(), await (await open()).live()];
  await publish("For Alice");
  await publish("For Bob", { recipient: "bob" });
  for (const each of [tab, other]) await each.bell.click();
  await eventually(other.titles).toEqual(["For Alice"]);

  const late = Promise.withResolvers<void>();
  site.fault = (call) => (call === "GET notifications" ? { answerAfter: late.promise } : undefined);
  const fetches = site.count("GET notifications");
  await tab.client((client) => client.refresh());
  await eventually(() => site.count("GET notifications")).toBeGreaterThan(fetches);
  await tab.client((client) => client.signOut());
  await eventually(() => tab.page.content()).not.toContain("For Alice");
  await tab.page.evaluate(() => {
    const note = () => Object.assign(window, { shown: (window as any).shown + document.body.textContent });
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await tab.signIn("bob");
  late.resolve();

  await eventually(tab.titles).toEqual(["For Bob"]);
  await publish("For Alice again");
  await publish("For Bob again", { recipient: "bob" });
  await eventually(tab.titles).toEqual(["For Bob again", "For Bob"]);
  expect(await tab.page.evaluate("shown")).not.toContain("For Alice");
  expect(await other.page.content()).not.toContain("For Alice");
  expect([await other.badge(), await other.connection(), site.streams.size]).toEqual(["", "idle", 1]);
  await expect(other.client((client) => client.page())).rejects.toThrow("alice has signed out");
});

test("after a sign-out, the browser's endpoint gets only the next user's pushes", async () => {
  const { db, newProfile, open, publish, sink } = await withPush();
  const phone = await newProfile();
  await fakePushService(phone, `${sink.url}/phone`);
  await enablePush(await open("alice", {}, phone));
  const tab = await open();
  await enablePush(tab);

  await tab.client((client) => client.signOut());
  await tab.signIn("bob");
  await enablePush(tab);
  await publish("For Alice");
  await eventually(() => db.column("select status from notify.deliveries where channel = 'push'")).toEqual(["sent"]);
  await publish("For Bob", { recipient: "bob" });
  expect((await sink.received(2)).map(({ path }) => path)).toEqual(["/phone", "/shared"]);
});

test("a subscription whose user never signed out is ended when another signs in", async () => {
  const { open } = await withPush();
  const tab = await open();
  await tab.page.evaluate(async () => void (await navigator.serviceWorker.ready));
  await tab.bell.click();
  await tab.button("Preferences").click();
  await tab.page.getByRole("switch", { name: "Push notifications" }).check();
  const subscribed = () => tab.page.evaluate("localStorage.subscribed");
  await eventually(subscribed).toBe("yes");
  await eventually(() => tab.client((client) => client.push.get().data)).toBe("on");

  await tab.page.reload();
  await tab.signIn("bob");
  await eventually(subscribed).toBeUndefined();
});

test("the service worker shows a push once, and a sign-out takes it down", async () => {
  const { open, profile, site } = await withPush();
  const tab = await open();
  await enablePush(tab);
  const devtools = await profile.newCDPSession(tab.page);
  const registered = new Promise<any>((resolve) => devtools.once("ServiceWorker.workerRegistrationUpdated", resolve));
  await devtools.send("ServiceWorker.enable");
  const { registrationId } = (await registered).registrations[0];
  const shown = () =>
    tab.page.evaluate(async () => {
      const notifications = await (await navigator.serviceWorker.ready).getNotifications();
      return notifications.map(({ title, body, data }) => [title, body, data.url]);
    });

  // Chromium may forget a notification that is listed while it is still being put up.
  const [worker] = profile.serviceWorkers();
  await worker.evaluate(`{
    const show = registration.showNotification.bind(registration);
    registration.showNotification = (title, options) => show(title, options).then(() => (self.lastShown = title));
  }`);

  for (const title of ["First try", "<b>Hello</b>"]) {
    const data = JSON.stringify({ id: "7", kind: "note", title, body: null, url: "/c/7" });
    await devtools.send("ServiceWorker.deliverPushMessage", { origin: site.url, registrationId, data });
    await eventually(() => worker.evaluate("self.lastShown")).toBe(title);
    await eventually(shown).toEqual([[title, "", "/c/7"]]);
  }
  await tab.client((client) => client.signOut());
  await eventually(shown).toEqual([]);
});
