import type { BrowserContext } from "playwright-core";
import { type Database, startCluster, startGateway } from "../../harness/index.ts";
import { startChromium } from "./chromium.ts";
import { buildApp, startSite } from "./site.ts";
import { Tab } from "./tab.ts";

export { eventually, Tab } from "./tab.ts";

interface Options {
  /** Puts something between the gateway and Postgres, and returns the URL for the gateway's role to use. */
  link?: (db: Database, role: string) => Promise<string>;
  args?: string[];
  tokenLife?: string;
}

/** Starts what a file's tests share. Returns what gives one test its own database, gateway, site and browser profile. */
export async function startStage() {
  const cluster = await startCluster();
  const newProfile = await startChromium();
  const app = await buildApp();

  return async function scene({ link, args = [], tokenLife = "1 hour" }: Options = {}) {
    const db = await cluster.database();
    const role = await db.role("gateway");
    const databaseUrl = (await link?.(db, role.user)) ?? role.url;
    const gateway = await startGateway(databaseUrl, { args });
    const tokens: string[] = [];
    const token = async (user: string) => {
      tokens.push(user);
      return db.value("select notify.token($1, $2::interval)", [user, tokenLife]);
    };
    const site = await startSite(app, gateway.url, token);
    const profile = await newProfile();
    const open = (user = "alice", options = {}, where: BrowserContext = profile) =>
      Tab.open(where, site.url, user, options);

    /** Publishes a kind that nobody defined, which takes its title from its data. */
    const publish = (title: string, { data = {}, ...more }: Record<string, any> = {}) =>
      db.call("publish", { recipient: "alice", kind: "note", data: { title, ...data }, ...more });
    /** Publishes items titled 1 to `count`, in one transaction. */
    const publishMany = (count: number) =>
      db.query(
        "select notify.publish('alice', 'note', jsonb_build_object('title', n::text)) from generate_series(1, $1) n",
        [count],
      );
    const unread = () => db.value("select unread from notify.counts('alice')");

    return {
      cluster,
      db,
      databaseUrl,
      gateway,
      site,
      profile,
      newProfile,
      token,
      tokens,
      open,
      publish,
      publishMany,
      unread,
    };
  };
}
