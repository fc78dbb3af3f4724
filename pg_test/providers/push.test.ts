// Pushes to browsers and phones.

import { describe, expect, test } from "vitest";
import { Apns, Fcm, WebPush } from "../fakes/index.ts";
import { until } from "../harness/index.ts";
import { startApp, startTrustingCluster } from "./setup.ts";

const { cluster, certificate } = await startTrustingCluster();

const services = [
  { name: "web_push", make: () => new WebPush(certificate), read: ({ push }) => push },
  { name: "fcm", make: () => new Fcm(), read: ({ notification, data }) => ({ ...notification, ...data }) },
  {
    name: "apns",
    make: () => new Apns(certificate),
    read: ({ aps, id, kind, url }) => ({ ...aps.alert, id, kind, url }),
  },
];

describe.each(services)("$name", ({ make, read }) => {
  test("a push has the item's id, text and link, cut to fit", async () => {
    const fake = await make().start();
    const app = await startApp(cluster, fake);
    await app.enrol("alice");
    const id = await app.publish("alice");
    const short = { id, kind: "note", title: "Dana replied", body: "Agreed", url: "https://acme.test/c/7" };
    expect((await fake.received(1)).map(read)).toEqual([short]);

    const long = await app.publish("alice", { body: '🎉"'.repeat(3000) });
    const body = expect.stringMatching(/^(🎉"){200,}(🎉)?…$/u);
    expect(read((await fake.received(2))[1])).toEqual({ ...short, id: long, body });
  });

  test("each device gets it, and one that is gone is removed", async () => {
    const fake = await make().start();
    const app = await startApp(cluster, fake);
    fake.unknown.add(await app.enrol("alice"));
    await app.enrol("alice");
    await app.enrol("alice");
    await app.publish("alice");
    const devices = await fake.received(2);
    expect(new Set(devices.map(({ endpoint, token }) => endpoint ?? token)).size).toBe(2);
    await expect.poll(() => app.db.value("select count(*) from notify.devices"), { timeout: 30_000 }).toBe(2);
  });

  test.each([
    ["row", "select from notify_private.devices for update"],
    ["table", "lock notify_private.devices in share mode"],
  ])("a gone device whose %s someone has locked holds up no other push", async (_, lock) => {
    const fake = await make().start();
    const app = await startApp(cluster, fake);
    fake.unknown.add(await app.enrol("alice"));
    await app.enrol("bob");
    await app.db.connect().query(`begin; ${lock}`);
    expect(await app.delivery(await app.publish("alice"))).toMatchObject({ status: "failed" });
    expect(await app.delivery(await app.publish("bob"))).toMatchObject({ status: "sent" });
  });

  test("one token authorises many pushes", async () => {
    const fake = await make().start();
    const app = await startApp(cluster, fake);
    for (let n = 0; n < 5; n++) await app.enrol("alice");
    await app.publish("alice");
    await fake.received(5);
    expect(new Set(fake.requests.map(({ headers }) => headers.authorization).filter(Boolean)).size).toBe(1);
  });
});

test("setting web_push again keeps the key that browsers subscribed with", async () => {
  const service = await new WebPush(certificate).start();
  const app = await startApp(cluster, service);
  await app.enrol("alice");
  await app.delivery(await app.publish("alice"));
  await app.setProvider({ subject: "https://acme.test" });
  expect(await app.delivery(await app.publish("alice"))).toMatchObject({ status: "sent" });
  expect(await app.db.call("push_key")).toBe(service.serverKey);
});

test("a push service that refuses or throttles holds up no other", async () => {
  const [sulking, healthy] = [await new WebPush(certificate).start(), await new WebPush(certificate).start()];
  const app = await startApp(cluster, sulking, { allowed_origins: [sulking.url, healthy.url] });
  await app.enrol("alice");
  await app.db.call("add_device", { recipient: "bob", type: "web_push", subscription: healthy.subscribe() });
  for (const mood of ["revoked", "throttling"] as const) {
    sulking.mood = mood;
    for (const id of await Promise.all(Array.from({ length: 20 }, () => app.publish("alice")))) await app.setback(id);
    const started = Date.now();
    expect(await app.delivery(await app.publish("bob"))).toMatchObject({ status: "sent" });
    expect(Date.now() - started).toBeLessThan(10_000);
  }
});

test("health names a push service that refuses the key for several people, though another takes it", async () => {
  const [refusing, healthy] = [await new WebPush(certificate).start(), await new WebPush(certificate).start()];
  const app = await startApp(cluster, refusing, { allowed_origins: [refusing.url, healthy.url] });
  await app.db.call("add_device", { recipient: "bob", type: "web_push", subscription: healthy.subscribe() });
  await app.delivery(await app.publish("bob"));
  const complaints = () => app.db.column("select detail from notify.health() where not ok");
  refusing.mood = "revoked";
  for (const recipient of ["ann", "cat", "dan"]) {
    expect(await complaints()).toEqual([]);
    await app.enrol(recipient);
    await app.setback(await app.publish(recipient));
  }
  expect(await complaints()).toEqual([expect.stringContaining(`VAPID refused by ${refusing.url} with HTTP 403`)]);
  refusing.mood = "fine";
  await app.later();
  await until(async () => (await complaints()).length === 0);
});

test("an endpoint that is not public is refused when stored, and again when sending", async () => {
  const service = await new WebPush(certificate).start();
  const app = await startApp(cluster, service);
  await app.enrol("alice");
  await app.setProvider({ allowed_origins: null });
  await app.db.refuses("select notify.add_device('bob', 'web_push', $1)", "22023", /public https/, [
    service.subscribe(),
  ]);
  expect((await app.delivery(await app.publish("alice"))).last_error).toMatch(/public https/);
  expect(service.requests).toEqual([]);
});

test("FCM logs in again once its token is refused", async () => {
  const fcm = await new Fcm().start();
  const app = await startApp(cluster, fcm);
  await app.enrol("alice");
  await app.delivery(await app.publish("alice"));
  fcm.accessTokens.length = 0;
  const id = await app.publish("alice");
  await app.setback(id);
  await app.later();
  expect(await app.delivery(id)).toMatchObject({ status: "sent" });
});
