import type { BrowserContext, Page } from "playwright-core";
import { expect } from "vitest";
import type { Client } from "../../../client/src/index.ts";

/** Retries an assertion about the page until it holds. */
export const eventually = <T>(read: () => T | Promise<T>, timeout = 30_000) =>
  expect.poll(read, { timeout, interval: 40 });

/** A tab with a bell in it. */
export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** Loads the page under test. `options` go to `createClient`. */
  static async open(profile: BrowserContext, url: string, user: string, options: object = {}): Promise<Tab> {
    const tab = new Tab(await profile.newPage());
    await tab.page.goto(url);
    await tab.signIn(user, options);
    return tab;
  }

  signIn(user: string, options: object = {}): Promise<void> {
    return this.page.evaluate(([user, options]) => (window as any).signIn(user, options), [user, options]);
  }

  /** Runs `use` in the page, on its client. */
  client<T>(use: (client: Client) => T): Promise<Awaited<T>> {
    return this.page.evaluate(`(${use})(window.client)`);
  }

  get bell() {
    return this.page.locator(".ep-bell > button");
  }

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  row = (title: string) => this.page.getByRole("listitem").filter({ has: this.page.getByText(title, { exact: true }) });
  act = (title: string, name: string) => this.row(title).getByRole("button", { name, exact: true }).click();

  badge = async () => (await this.page.locator(".ep-badge").allTextContents()).join();
  titles = () => this.page.locator(".ep-title").allTextContents();
  unreadTitles = () => this.page.locator("[data-unread] .ep-title").allTextContents();
  problem = () => this.page.getByRole("alert").textContent();
  connection = () => this.client((client) => client.connection.get());
  /** The events that the client emitted, such as `notification Hello`. */
  heard = () => this.page.evaluate<string[]>("heard");

  async live(): Promise<this> {
    await eventually(this.connection).toBe("live");
    return this;
  }
}
