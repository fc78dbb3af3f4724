// Digests on real providers: retries, outages, unsubscribing and devices.

import { expect, test } from "vitest";
import { Fcm } from "../fakes/index.ts";
import { startSink, startSmtp } from "../harness/index.ts";
import { setUp, time } from "./app.ts";

const { startApp } = await setUp();

/** A digest of a, b and c to a webhook, whose first attempt has failed. */
async function failedOnce() {
  const app = await startApp("the worker");
  const hook = await startSink(() => (hook.requests.length === 1 ? 500 : 200));
  await app.db.call("set_provider", { name: "hook", type: "webhook", config: { url: hook.url } });
  await app.db.call("define_kind", { kind: "reply", channels: ["inbox", "webhook"], title: "{{ text }}" });
  await app.prefer({ digest: "hourly" });
  const ids = [];
  for (const text of ["a", "b", "c"]) ids.push(await app.publish(text, { revision: 1 }));
  await app.at("01:00");
  expect(hook.requests[0].json).toMatchObject({ type: "digest", data: { title: "[c b a]", data: { count: 3 } } });
  return { app, ids, requests: hook.requests };
}

test("a retry keeps its key and body, whatever is published, revised, read or reworded meanwhile", async () => {
  const { app, ids, requests } = await failedOnce();
  await app.publish("d");
  await app.publish("a, revised", { key: "a", revision: 2 });
  await app.read(ids[1]);
  await app.db.call("set_template", { kind: "digest", title: "Reworded {{ count }}" });
  await app.at("01:05");
  expect(requests.map(({ headers, body }) => [headers["webhook-id"], body])).toEqual(
    Array(2).fill([requests[0].headers["webhook-id"], requests[0].body]),
  );
  expect(await Promise.all(ids.map((id) => app.fate(id, "webhook")))).toEqual(["sent", "sent", "sent"]);
  await app.at("02:00");
  expect(requests.slice(2).map(({ json }) => json.data.title)).toEqual(["Reworded 1"]);
});

test("a retry leaves out what was withdrawn, and is still the same digest", async () => {
  const { app, requests } = await failedOnce();
  for (const key of ["b", "c"]) await app.db.call("withdraw", { recipient: "alice", kind: "reply", key });
  await app.at("01:05");
  expect(requests).toHaveLength(2);
  expect(requests[1].json).toMatchObject({ type: "digest", data: { title: "[a]" } });
  expect(requests[1].headers["webhook-id"]).toBe(requests[0].headers["webhook-id"]);
});

test("opting out stops a retry", async () => {
  const { app, ids, requests } = await failedOnce();
  await app.prefer({ channel: "webhook", enabled: false });
  await app.at("01:05");
  expect(requests).toHaveLength(1);
  expect(await Promise.all(ids.map((id) => app.fate(id, "webhook")))).toEqual(Array(3).fill("opted_out"));
});

test("the digests that a paused provider held go as one, even if their newest item is cancelled", async () => {
  const app = await startApp();
  await app.prefer({ digest: "hourly" });
  await app.db.call("pause", { provider: "mail" });
  await app.publish("a");
  await app.at("01:00");
  await app.publish("b");
  const newest = await app.publish("c");
  expect(await app.at("02:30")).toEqual([]);
  await app.db.query("select notify.cancel(array(select id from notify.deliveries where notification_id = $1))", [
    newest,
  ]);
  await app.db.call("resume", { provider: "mail" });
  expect(await app.sent()).toEqual(["[b a]"]);
});

test("an emailed digest has the one-click headers and footer, and its link stops the next but for required kinds", async () => {
  const app = await startApp("the worker");
  const smtp = await startSmtp();
  await app.db.sendMailTo(smtp);
  await app.db.call("configure", { name: "public_url", value: "https://notify.acme.test" });
  await app.route({ kind: null, digest: "hourly" });
  const kinds = ["reply", "news", "invoice"];
  for (const kind of kinds) await app.publish(kind, { kind });
  await app.at("01:00");
  const [first] = await smtp.received(1);
  const link = /https:\/\/notify\.acme\.test\/unsubscribe\?token=([\w.-]+)/.exec(first.text!)!;
  expect(first.subject).toBe("[invoice news reply]");
  expect(first.html).toContain(link[1]);
  expect(first.raw.replace(/\r\n\s+/g, " ")).toContain(`List-Unsubscribe: <${link[0]}>`);
  expect(first.raw).toContain("List-Unsubscribe-Post: List-Unsubscribe=One-Click");

  for (const kind of kinds) await app.publish(`${kind}2`, { kind });
  await app.db.call("unsubscribe", { token: link[1] });
  await app.at("02:00");
  const [, second] = await smtp.received(2);
  expect(second.subject).toBe("[invoice2]");
  expect(second.raw).not.toMatch(/unsubscribe/i);
});

test("each of two devices gets each digest once", async () => {
  const app = await startApp("the worker");
  const fcm = await new Fcm().start();
  await app.db.call("set_provider", { name: "phones", type: "fcm", config: fcm.config });
  await app.db.call("define_kind", { kind: "reply", channels: ["push"], title: "{{ text }}" });
  const devices = [fcm.subscribe(), fcm.subscribe()];
  for (const subscription of devices)
    await app.db.call("add_device", { recipient: "alice", type: "fcm", subscription });
  await app.prefer({ digest: "hourly" });
  const id = await app.publish("a");
  await app.publish("b");
  await app.at("01:00");
  await app.publish("c");
  await app.at("02:00");
  const pushes = (await fcm.received(4)).map(({ token, notification }) => [token, notification.title]);
  expect(pushes.sort()).toEqual(
    devices
      .flatMap(({ token }) => [
        [token, "[b a]"],
        [token, "[c]"],
      ])
      .sort(),
  );
  expect(await app.fate(id, "push")).toBe("sent,sent");
});

test("a push with a send_at goes to the devices that there are by then", async () => {
  const app = await startApp("the worker");
  const fcm = await new Fcm().start();
  await app.db.call("set_provider", { name: "phones", type: "fcm", config: fcm.config });
  await app.db.call("define_kind", { kind: "reply", channels: ["push"], title: "{{ text }}" });
  const [old, current] = [fcm.subscribe(), fcm.subscribe()];
  await app.db.call("add_device", { recipient: "alice", type: "fcm", subscription: old });
  const id = await app.publish("a", { send_at: time("+5 12:00") });
  await app.at("+1 00:00");
  await app.db.call("add_device", { recipient: "alice", type: "fcm", subscription: current });
  await app.at("+5 12:00");
  expect(await app.fate(id, "push")).toBe("sent,sent");
  expect((await fcm.received(2)).map(({ token }) => token).sort()).toEqual([old.token, current.token].sort());
});

test("an external sender claims a digest as one message", async () => {
  const app = await startApp();
  await app.db.call("set_provider", { name: "mail", type: "external", config: { channel: "email" } });
  await app.prefer({ digest: "hourly" });
  const ids = [await app.publish("a"), await app.publish("b")];
  await app.at("01:00");
  const { id, lease, title } = await app.db.row("select * from notify.claim('email', 5)");
  expect(title).toBe("[b a]");
  await app.db.call("complete", { id, lease });
  expect(await Promise.all(ids.map((id) => app.fate(id)))).toEqual(["sent", "sent"]);
});
