// What an SMS and a Slack message hold.

import { expect, test } from "vitest";
import { SlackBot, SlackHook, Twilio } from "../fakes/index.ts";
import { startCluster, until } from "../harness/index.ts";
import { startApp } from "./setup.ts";

const cluster = await startCluster();
const data = { title: "O'Neil & <b>Co</b>", body: "<!channel> 1+1=2", url: "https://acme.test/?a=1&b=x%7Cy" };

test("an SMS has the text unchanged, from a number or a messaging service", async () => {
  const twilio = await new Twilio().start();
  const app = await startApp(cluster, twilio);
  const To = await app.enrol("alice");
  const delivery = await app.delivery(await app.publish("alice", data));
  await app.setProvider({ from: twilio.serviceSid });
  await app.publish("alice", { url: "/relative" });
  expect(await twilio.received(2)).toMatchObject([
    { sid: delivery.provider_message_id, To, From: "+14155550100", Body: `${data.title}\n${data.body}\n${data.url}` },
    { To, MessagingServiceSid: twilio.serviceSid, Body: "Dana replied\nAgreed" },
  ]);
});

test("an overlong SMS, or one to someone who said STOP, fails once and keeps the reason", async () => {
  const twilio = await new Twilio().start();
  const app = await startApp(cluster, twilio);
  twilio.optedOut.add(await app.enrol("bob"));
  await app.enrol("alice");
  const failure = (reason: RegExp) => ({ status: "failed", attempts: 1, last_error: expect.stringMatching(reason) });
  expect(await app.delivery(await app.publish("alice", { body: "x".repeat(1600) }))).toMatchObject(failure(/1600/));
  expect(await app.delivery(await app.publish("bob"))).toMatchObject(failure(/unsubscribed/));
  twilio.optedOut.clear();
  expect(await app.delivery(await app.publish("bob"))).toMatchObject({ status: "sent" });
});

test("a suppression that someone has locked holds up no other mail", async () => {
  const twilio = await new Twilio().start();
  const app = await startApp(cluster, twilio);
  const address = await app.enrol("bob");
  twilio.unknown.add(address);
  await app.enrol("alice");
  await app.db.connect().query(`begin; select notify.suppress('sms', '${address}')`);
  expect(await app.delivery(await app.publish("bob"))).toMatchObject({ status: "failed" });
  expect(await app.delivery(await app.publish("alice"))).toMatchObject({ status: "sent" });
});

test("in Slack, people's text makes no mention or link, and links are not fetched", async () => {
  const slack = await new SlackBot().start();
  const app = await startApp(cluster, slack);
  const channel = await app.enrol("alice");
  await app.publish("alice", data);
  const text = "O'Neil &amp; &lt;b&gt;Co&lt;/b&gt;\n&lt;!channel&gt; 1+1=2\n<https://acme.test/?a=1&amp;b=x%7Cy>";
  expect(await slack.received()).toEqual([{ channel, text, unfurl_links: false, unfurl_media: false }]);
});

test("a room's message is cancelled only once no recipient holds its item", async () => {
  const slack = await new SlackHook().start();
  const app = await startApp(cluster, slack, { rate: 100 });
  await app.db.call("set_route", { kind: "note", channel: "slack", delay: "5 minutes" });
  for (const [key, withdrawn] of Object.entries({ kept: ["bob"], gone: ["bob", "carol"] })) {
    const recipients = ["alice", "bob", "carol"];
    const more = { kind: "note", key, data: { ...data, title: key }, channels: ["inbox", "slack"] };
    await app.db.call("publish_many", { recipients, ...more });
    await app.db.query("select notify.delete('alice', array_agg(id)) from notify.inbox where recipient = 'alice'");
    for (const recipient of withdrawn) await app.db.call("withdraw", { recipient, kind: "note", key });
  }
  await app.later();
  const fates = () => app.db.column("select coalesce(reason, status) from notify.deliveries order by 1");
  await expect.poll(fates, { timeout: 30_000 }).toEqual(["sent", "withdrawn"]);
  expect(slack.accepted).toMatchObject([{ text: expect.stringMatching(/^kept/) }]);
});

test("a room hears of a fan-out once", async () => {
  const slack = await new SlackHook().start();
  const app = await startApp(cluster, slack, { rate: 100, concurrency: 1 });
  await app.db.call("publish_many", { recipients: ["alice", "bob", "carol"], kind: "note", data });
  await app.delivery(await app.publish("alice"));
  await until(() => app.db.value("select bool_and(status not in ('pending', 'sending')) from notify.deliveries"));
  expect(slack.accepted).toHaveLength(2);
});
