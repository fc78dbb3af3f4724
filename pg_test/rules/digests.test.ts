// What a digest holds.

import { describe, expect, test } from "vitest";
import { DRIVERS, setUp, time } from "./app.ts";

const { startApp } = await setUp();

describe.each(DRIVERS)("through %s", (driver) => {
  test("it has every kind's items, newest first, but not those read, withdrawn, deleted or expired", async () => {
    const app = await startApp(driver);
    await app.prefer({ digest: "daily 09:00" });
    const ids = [await app.publish("a"), await app.publish("b", { kind: "news" })];
    for (const text of ["read", "withdrawn", "deleted"]) ids.push(await app.publish(text));
    ids.push(await app.publish("expired", { expires_at: time("08:30") }));
    await app.publish("bob's", { recipient: "bob" });
    expect(await app.at("08:00")).toEqual(["bob's"]);

    await app.read(ids[2]);
    await app.db.call("withdraw", { recipient: "alice", kind: "reply", key: "withdrawn" });
    await app.db.call("delete", { recipient: "alice", ids: [ids[4]] });
    expect(await app.at("08:59")).toEqual([]);
    expect(await app.at("09:00")).toEqual(["[b a]"]);
    const fates = await Promise.all(ids.map((id) => app.fate(id)));
    expect(fates).toEqual(["sent", "sent", "already_read", "withdrawn", "withdrawn", "expired"]);
  });

  test("an empty one isn't sent", async () => {
    const app = await startApp(driver);
    await app.prefer({ digest: "hourly" });
    const id = await app.publish("a");
    await app.settle();
    await app.read(id);
    expect(await app.at("01:00")).toEqual([]);
    expect(await app.at("02:00")).toEqual([]);
    expect(await app.fate(id)).toBe("already_read");
  });

  test("items that nothing had looked at when their digest fell due are still in it", async () => {
    const app = await startApp(driver);
    await app.prefer({ digest: "daily 09:00" });
    await app.publish("a");
    await app.at("08:00");
    await app.db.query(`select notify.publish('alice', 'reply', '{"text": "b"}');
                        select notify.publish_many(array(select 'p' || generate_series(1, 50)) || '{alice}', 'reply', '{"text": "c"}');
                        select notify.set_clock('${time("09:00").toISOString()}')`);
    expect(await app.sent()).toEqual(["[c b a]"]);
  });
});

test("past 50 it says how many more, and all are logged as sent", async () => {
  const app = await startApp();
  await app.db.call("remove_template", { kind: "digest" });
  await app.prefer({ digest: "hourly" });
  await app.db.query(
    "select notify.publish('alice', 'reply', jsonb_build_object('text', 'No. ' || n)) from generate_series(1, 62) n",
  );
  await app.db.setClock(time("01:00"));
  const [digest, ...others] = await app.messages();
  expect(others).toEqual([]);
  expect(digest).toMatchObject({ kind: "digest", title: "62 new notifications" });
  for (const part of [digest.body, digest.html]) {
    expect(part.match(/No\. \d+/g).slice(-50)).toEqual(Array.from({ length: 50 }, (_, n) => `No. ${62 - n}`));
    expect(part).toContain("12 more");
  }
  expect(await app.db.value("select count(*) from notify.deliveries where status = 'sent'")).toBe(62);
});

test("past 20,000 the rest go in the next", async () => {
  const app = await startApp();
  await app.db.call("set_template", { kind: "digest", title: "{{ count }}" });
  await app.db.call("define_kind", { kind: "tick", channels: ["email"] });
  await app.prefer({ digest: "hourly" });
  await app.db.query("select count(notify.publish('alice', 'tick')) from generate_series(1, 20007)");
  expect(await app.at("01:00")).toEqual(["20000"]);
  expect(await app.at("02:00")).toEqual(["7"]);
});

test("an item that is revised, or alerted again, is listed once as it now reads", async () => {
  const app = await startApp();
  await app.prefer({ digest: "hourly" });
  await app.publish("first", { key: "k", revision: 1 });
  await app.settle();
  await app.publish("second", { key: "k", revision: 2, realert: true });
  expect(await app.at("01:00")).toEqual(["[second]"]);
});

test("tenants and one-off addresses have digests of their own", async () => {
  const app = await startApp();
  await app.prefer({ digest: "hourly" });
  await app.publish("a");
  await app.publish("b", { tenant: "globex" });
  await app.publish("c", { address: { email: "work@example.com" } });
  await app.publish("d", { address: { email: "work@example.com" } });
  await app.db.setClock(time("01:00"));
  expect((await app.messages()).map(({ title, tenant, address }) => [title, tenant, address]).sort()).toEqual([
    ["[a]", "", "alice@example.com"],
    ["[b]", "globex", "alice@example.com"],
    ["[d c]", "", "work@example.com"],
  ]);
});

test("urgent kinds and email with attachments go at once, and required kinds follow only the route", async () => {
  const app = await startApp();
  await app.prefer({ digest: "hourly" });
  await app.publish("alarm", { kind: "alarm" });
  await app.publish("invoice", { kind: "invoice" });
  await app.publish("file", { attachments: JSON.stringify([{ filename: "a.txt", content: btoa("a") }]) });
  expect(await app.sent()).toEqual(["alarm", "file", "invoice"]);

  await app.route({ kind: null, digest: "daily 09:00" });
  await app.publish("alarm 2", { kind: "alarm" });
  await app.publish("invoice 2", { kind: "invoice" });
  await app.publish("reply");
  expect(await app.sent()).toEqual(["alarm 2"]);
  expect(await app.at("01:00")).toEqual(["[reply]"]);
  expect(await app.at("09:00")).toEqual(["[invoice 2]"]);
});

test("a delay or send_at that ends after one digest puts the item in the next", async () => {
  const app = await startApp();
  await app.prefer({ digest: "hourly" });
  await app.route({ delay: "70 minutes" });
  await app.publish("now", { kind: "news" });
  const delayed = await app.publish("delayed");
  await app.publish("later", { kind: "news", send_at: time("02:30") });
  await app.settle();
  const due = await app.db.value("select next_attempt_at from notify.deliveries where notification_id = $1", [delayed]);
  expect(due).toEqual(time("02:00"));
  expect(await app.at("01:00")).toEqual(["[now]"]);
  expect(await app.at("02:00")).toEqual(["[delayed]"]);
  expect(await app.at("02:30")).toEqual([]);
  expect(await app.at("03:00")).toEqual(["[later]"]);
});

test("turning the digest off sends what was waiting, one by one", async () => {
  const app = await startApp();
  await app.prefer({ digest: "weekly fri 17:00" });
  await app.publish("a");
  await app.publish("b");
  expect(await app.at("+1 12:00")).toEqual([]);
  await app.prefer({ digest: "off" });
  expect(await app.sent()).toEqual(["a", "b"]);
});
