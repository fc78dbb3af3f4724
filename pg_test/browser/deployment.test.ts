import { expect, test } from "vitest";
import { startGateway, startPgBouncer } from "../harness/index.ts";
import { startNginx } from "./support/nginx.ts";
import { startRelay } from "./support/relay.ts";
import { eventually, startStage, Tab } from "./support/stage.ts";

const scene = await startStage();

/** An item arrives over the stream, and marking it reaches the database. */
async function roundTrip(tab: Tab, { publish, unread }: Awaited<ReturnType<typeof scene>>) {
  await tab.live();
  await publish("Hello");
  await eventually(tab.heard).toEqual(["notification Hello"]);
  await tab.bell.click();
  await tab.act("Hello", "Mark as read");
  await eventually(unread).toBe(0);
  expect(await tab.connection()).toBe("live");
}

test("through nginx with its default buffering", async () => {
  const parts = await scene();
  const url = await startNginx(`location / { proxy_pass ${parts.site.url}; }
                                location /notify/ { proxy_pass ${parts.gateway.url}/; }`);
  await roundTrip(await Tab.open(parts.profile, url, "alice"), parts);
});

test("through PgBouncer in transaction mode", async () => {
  const parts = await scene({
    link: async (db, role) => (await startPgBouncer(db)).url(role),
    args: ["--poll-interval", "1"],
  });
  await roundTrip(await parts.open(), parts);
});

test("with the gateway on another origin", async () => {
  const parts = await scene();
  const { url } = await startGateway(parts.databaseUrl, { args: ["--allow-origin", parts.site.url] });
  await roundTrip(await parts.open("alice", { url }), parts);
});

test("when the gateway's connections to the database go silent", async () => {
  let relay!: Awaited<ReturnType<typeof startRelay>>;
  const { open, publish } = await scene({
    async link(db, role) {
      relay = await startRelay(db.cluster.port);
      return Object.assign(new URL(db.cluster.url(db.name, role)), { port: relay.port }).href;
    },
  });
  const tab = await (await open()).live();
  relay.silence();
  await publish("In the gap");
  await eventually(tab.badge, 60_000).toBe("1");
  await eventually(tab.heard).toEqual(["notification In the gap"]);
});
