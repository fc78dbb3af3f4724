import { expect, test } from "vitest";
import { eventually, startStage } from "./support/stage.ts";

const scene = await startStage();

test("a mark shows at once, and a refused one is undone without undoing another", async () => {
  const { open, publishMany, site, unread } = await scene();
  await publishMany(3);
  const tab = await (await open()).live();
  await tab.bell.click();
  await eventually(tab.titles).toEqual(["3", "2", "1"]);
  const refusal = Promise.withResolvers<void>();
  site.fault = (call) => (call === "POST notifications/archive" ? refusal.promise.then(() => 500) : undefined);

  await tab.act("2", "Archive");
  expect([await tab.titles(), await tab.badge()]).toEqual([["3", "1"], "2"]);
  await tab.act("3", "Mark as read");
  await eventually(unread).toBe(2);
  await eventually(tab.badge).toBe("1");
  expect(await tab.titles()).toEqual(["3", "1"]);

  refusal.resolve();
  await eventually(tab.problem).toMatch("didn’t work");
  expect([await tab.titles(), await tab.unreadTitles()]).toEqual([
    ["3", "2", "1"],
    ["2", "1"],
  ]);
  await eventually(tab.badge).toBe("2");
});

test("a mark is undone even when nothing can be refetched", async () => {
  const { gateway, open, publish } = await scene();
  await publish("Hello");
  const tab = await open();
  await tab.bell.click();
  await eventually(tab.titles).toEqual(["Hello"]);
  await gateway.stop("SIGKILL");

  await tab.button("Mark all read").click();
  await eventually(tab.problem).toMatch("didn’t work");
  expect([await tab.unreadTitles(), await tab.badge()]).toEqual([["Hello"], "1"]);
});

test("mark all read covers what isn't loaded, and spares what commits just before it lands", async () => {
  const { db, open, publish, publishMany, site } = await scene();
  await publishMany(120);
  const tab = await (await open()).live();
  await tab.bell.click();
  await eventually(tab.titles).toHaveLength(20);
  site.fault = (call) =>
    call === "POST notifications/read-all" ? publish("Newcomer").then(() => undefined) : undefined;

  await tab.button("Mark all read").click();
  await eventually(() => db.column("select title from notify.inbox where read_at is null")).toEqual(["Newcomer"]);
  await eventually(tab.unreadTitles).toEqual(["Newcomer"]);
  await eventually(tab.badge).toBe("1");
});

test("older pages load, and stay loaded when the list changes", async () => {
  const { open, publish, publishMany } = await scene();
  await publishMany(45);
  const tab = await (await open()).live();
  await tab.bell.click();
  for (const length of [40, 45]) {
    await tab.button("Show older").click();
    await eventually(tab.titles).toHaveLength(length);
  }
  await publish("46");
  await eventually(tab.titles).toEqual(Array.from({ length: 46 }, (_, index) => String(46 - index)));
  expect(await tab.button("Show older").count()).toBe(0);
});

test("archiving, restoring and resolving reach the database", async () => {
  const { db, open, publish } = await scene();
  await publish("Task", { status: "open" });
  const tab = await open();
  await tab.bell.click();

  await tab.act("Task", "Archive");
  await eventually(() => db.column("select title from notify.archived")).toEqual(["Task"]);
  await tab.button("Archived").click();
  await tab.act("Task", "Move to inbox");
  await tab.button("All").click();
  await tab.act("Task", "Mark done");
  await eventually(() => db.column("select status from notify.inbox")).toEqual(["resolved"]);
  await tab.row("Task").getByText("Done", { exact: true }).waitFor();
});

test("marking a folded entry marks all that it folds", async () => {
  const { db, open, publish } = await scene();
  await db.query("select notify.define_kind('like', collapse => true, title => '{{ count | default(1) }} likes')");
  for (const actor of ["dana", "kenji", "priya"]) await publish("", { kind: "like", subject: "post/1", actor });
  const tab = await open();
  await tab.bell.click();
  await eventually(tab.badge).toBe("1");

  await tab.act("3 likes", "Mark as read");
  await eventually(() => db.value("select count(*) from notify.inbox where read_at is not null")).toBe(3);
  await eventually(tab.badge).toBe("");
});

test("preferences are saved as they are flipped, and a refused one flips back", async () => {
  const { db, open, site } = await scene();
  await db.query(`select notify.define_kind('reply', channels => '{inbox,email}', title => 'x', label => 'Replies');
                  select notify.define_kind('receipt', channels => '{email}', title => 'x', label => 'Receipts', required => true)`);
  const saved = () =>
    db.row("select enabled, digest from notify.preferences('alice') where kind = 'reply' and channel = 'email'");
  const tab = await open();
  await tab.bell.click();
  await tab.button("Preferences").click();
  const email = (name: string) => tab.page.getByRole("group", { name }).getByRole("switch", { name: "Email" });

  expect(await email("Receipts").isDisabled()).toBe(true);
  await tab.page.getByLabel("Email frequency").selectOption("Daily 09:00");
  await email("Replies").uncheck();
  await eventually(saved).toEqual({ enabled: false, digest: "daily 09:00" });

  const refusal = Promise.withResolvers<void>();
  site.fault = (call) => (call === "PUT preferences" ? refusal.promise.then(() => 503) : undefined);
  await email("Replies").check();
  refusal.resolve();
  await eventually(tab.problem).toMatch("didn’t work");
  expect(await email("Replies").isChecked()).toBe(false);
});
