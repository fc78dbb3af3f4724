// Every provider, against every way in which its service can answer.

import { describe, expect, test } from "vitest";
import { Apns, Fcm, Remote, Resend, SlackBot, SlackHook, Smtp, Twilio, Webhook, WebPush } from "../fakes/index.ts";
import { until } from "../harness/index.ts";
import { startApp, startTrustingCluster } from "./setup.ts";

const { cluster, certificate } = await startTrustingCluster();

const services = [
  { name: "smtp", make: () => new Smtp(certificate), toldToWait: false },
  { name: "resend", make: () => new Resend() },
  { name: "webhook", make: () => new Webhook() },
  { name: "web_push", make: () => new WebPush(certificate) },
  { name: "fcm", make: () => new Fcm() },
  { name: "apns", make: () => new Apns(certificate) },
  { name: "twilio", make: () => new Twilio() },
  { name: "slack bot", make: () => new SlackBot() },
  { name: "slack webhook", make: () => new SlackHook(), addressed: false },
  { name: "remote", make: () => new Remote() },
];

describe.each(services)("$name", ({ make, toldToWait = true, addressed = true }) => {
  async function start(mood = "fine", config = {}) {
    const fake = await make().start();
    const app = await startApp(cluster, fake, config);
    const address = await app.enrol("alice");
    fake.mood = mood;
    return { fake, app, address };
  }

  async function expectRecovery({ fake, app }, id: string) {
    expect(fake.accepted).toEqual([]);
    fake.mood = "fine";
    await app.setProvider();
    await app.later();
    expect(await app.delivery(id)).toMatchObject({ status: "sent" });
    expect(fake.accepted).toHaveLength(1);
  }

  test("sends, and fails a bad address at once without showing it", async () => {
    const { fake, app, address } = await start();
    expect(await app.delivery(await app.publish("alice"))).toMatchObject({ status: "sent", attempts: 1 });
    expect(fake.accepted).toHaveLength(1);
    expect(JSON.stringify(fake.accepted)).toContain("Dana replied");
    if (!addressed) return;

    fake.unknown.add(address);
    const delivery = await app.delivery(await app.publish("alice"));
    expect(delivery).toMatchObject({ status: "failed", reason: "rejected", attempts: 1 });
    expect(delivery.last_error).not.toContain(address.slice(-12));
    await app.enrol("bob");
    expect(await app.delivery(await app.publish("bob"))).toMatchObject({ status: "sent" });
  });

  test("waits when throttled", async () => {
    const context = await start("throttling");
    const id = await context.app.publish("alice");
    const delivery = await context.app.setback(id);
    expect(delivery.last_error).toMatch(/429|451/);
    expect(delivery.attempts).toBe(toldToWait ? 0 : 1);
    expect(delivery.wait).toBeGreaterThan(toldToWait ? 115 : 10);
    await expectRecovery(context, id);
  });

  test("holds the message while the credentials are bad, and shows no secret", async () => {
    const context = await start("revoked");
    const { app, fake } = context;
    const id = await app.publish("alice");
    const { last_error } = await app.setback(id);
    const complaints = () => app.db.column("select detail from notify.health() where not ok and detail ~ 'main'");
    await until(async () => (await complaints()).length);

    const shown = JSON.stringify([last_error, await complaints(), await app.db.rows("table notify.providers")]);
    const secrets = ["password", "apiKey", "secret", "authToken", "token", "path", "key"].map((name) => fake[name]);
    for (const secret of [...secrets.filter(Boolean), "PRIVATE KEY"])
      expect(shown + cluster.log()).not.toContain(secret);
    await expectRecovery(context, id);
  });

  test("gives up on a silent service at the deadline, and retries", async () => {
    const context = await start("hanging", { timeout: 0.4 });
    const id = await context.app.publish("alice");
    expect(await context.app.setback(id)).toMatchObject({ last_error: "timed out after 0.4 s" });
    await expectRecovery(context, id);
  });

  test("does not take a garbled reply for success", async () => {
    const context = await start("garbling");
    const id = await context.app.publish("alice");
    expect((await context.app.setback(id)).last_error.length).toBeLessThanOrEqual(500);
    await expectRecovery(context, id);
  });
});
