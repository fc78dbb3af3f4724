import axe from "axe-core";
import { expect, test } from "vitest";
import { eventually, startStage, type Tab } from "./support/stage.ts";

const scene = await startStage();

async function violations({ page }: Tab) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

test.each(["light", "dark"] as const)("axe finds nothing in the %s theme", async (colorScheme) => {
  const { db, newProfile, open, publish, site } = await scene();
  await db.query(`select notify.define_kind('reply', channels => '{inbox,email}', title => 'x', category => 'social');
                  select notify.define_kind('receipt', channels => '{email}', title => 'x', required => true)`);
  await publish("Read", { data: { body: "Some text" } });
  await db.query("select notify.mark_all_read('alice')");
  await publish("Task", { status: "open", data: { body: "Some text", url: "/task" } });
  site.fault = (call) => (call === "POST notifications/archive" ? 500 : undefined);
  const tab = await open("alice", {}, await newProfile({ colorScheme, reducedMotion: "reduce" }));

  await tab.bell.click();
  await tab.act("Read", "Archive");
  await eventually(tab.problem).not.toBe("");
  expect(await violations(tab)).toEqual([]);
  await tab.button("Preferences").click();
  await tab.page.getByLabel("Email frequency").waitFor();
  expect(await violations(tab)).toEqual([]);
});

test("the keyboard alone opens, walks, archives and closes", async () => {
  const { open, publishMany } = await scene();
  await publishMany(3);
  const tab = await open();
  await eventually(tab.badge).toBe("3");
  const focused = () =>
    tab.page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
  const press = async (...keys: string[]) => {
    for (const key of keys) await tab.page.keyboard.press(key);
    return focused();
  };

  await press("Tab", "Enter");
  await eventually(tab.titles).toHaveLength(3);
  expect(await tab.bell.getAttribute("aria-expanded")).toBe("true");
  expect(await press("Tab")).toBe("Mark all read");
  expect(await press("Tab", "Tab", "Tab", "Tab", "Tab")).toBe("3");
  expect(await press("ArrowDown", "ArrowDown", "ArrowUp")).toBe("2");
  expect(await press("Tab", "Tab")).toBe("Archive");
  expect(await press("Enter")).toBe("1");
  expect(await press("Escape")).toBe("Notifications, 2 unread");
  await eventually(() => tab.bell.getAttribute("aria-expanded")).toBe("false");
});

test("on a small phone the panel fits the screen, whatever is in it", async () => {
  const { newProfile, open, publish, publishMany } = await scene();
  await publishMany(20);
  await publish("W".repeat(200), { data: { body: "line\n".repeat(100) } });
  const tab = await open("alice", {}, await newProfile({ viewport: { width: 320, height: 480 }, hasTouch: true }));
  await tab.bell.tap();
  await eventually(tab.titles).toHaveLength(20);

  const overflow = () =>
    tab.page.getByRole("dialog").evaluate((panel) => {
      const { left, right, bottom } = panel.getBoundingClientRect();
      const list = panel.querySelector(".ep-scroll")!;
      return Math.max(0, -left, right - innerWidth, bottom - innerHeight, list.scrollWidth - list.clientWidth);
    });
  await eventually(overflow).toBe(0);
});
