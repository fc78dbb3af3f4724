import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, defer, freePort, HOST, Process, startCluster, startGateway } from "../harness/index.ts";
import { startChromium } from "./support/chromium.ts";
import { eventually, Tab } from "./support/tab.ts";

test("in the demo, one person's actions ring another's bell and send the email that they chose", async () => {
  const db = await (await startCluster()).database();
  const gateway = await startGateway((await db.role("gateway")).url);
  const [port, smtpPort] = [await freePort(), await freePort()];
  const env = {
    ...process.env,
    DATABASE_URL: db.url,
    GATEWAY_URL: gateway.url,
    PORT: `${port}`,
    SMTP_PORT: `${smtpPort}`,
  };
  const demo = new Process(process.execPath, ["server/main.ts"], {
    cwd: join(checkout, "demo"),
    env,
  });
  defer(() => demo.stop("SIGKILL"));
  await demo.ready(() => fetch(`http://${HOST}:${port}`));
  const tab = new Tab(await (await (await startChromium())()).newPage());
  const { page } = tab;
  await page.goto(`http://${HOST}:${port}`);
  const subjects = () => page.locator(".mailbox li").allTextContents();

  await page.getByLabel("Message to Alice").fill("It's <b>fine</b> \\o/");
  await tab.button("Reply").click();
  await eventually(tab.badge).toBe("1");
  await page.frameLocator("iframe").getByText("It's <b>fine</b> \\o/").last().waitFor();

  await page.getByLabel("Roll back").check();
  await tab.button("Assign").click();
  await page.getByText("rollback;").waitFor();
  await page.getByLabel("Roll back").uncheck();
  await page.getByRole("group", { name: "Replies" }).getByRole("switch", { name: "Email" }).uncheck();
  await eventually(() => db.column("select kind from notify.preferences('alice') where not enabled")).toEqual([
    "comment_reply",
  ]);
  for (const [index, name] of ["Reply", "Like", "Invoice"].entries()) {
    await tab.button(name).click();
    await eventually(tab.badge).toBe(String(index + 2));
  }
  await eventually(subjects).toEqual(["Acme Invoice 5 from Dana", "Acme Dana replied to you"]);

  await page.getByLabel("Act as").selectOption("Kenji");
  await tab.button("Like").click();
  await tab.bell.click();
  await eventually(tab.titles).toContain("Kenji and 1 more liked your post");
  await page.getByLabel("Watch").selectOption("Priya");
  await eventually(tab.badge).toBe("");
  expect(await subjects()).toEqual([]);
});
