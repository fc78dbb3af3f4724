import { expect, test } from "vitest";
import { startNginx } from "../browser/support/nginx.ts";
import { startCluster } from "../harness/index.ts";
import { Caller, manual, setUp } from "./gateway.ts";

const { db, gateway } = await setUp(await startCluster());

test("the manual's nginx configuration streams, takes large mutations and hides the metrics", async () => {
  const locations = manual.match(/```nginx\n([^`]*)```/)![1]!.replace("http://127.0.0.1:8080", gateway.url);
  const url = `${await startNginx(locations)}/ping`;
  const ann = new Caller(url, (await gateway.as("ann")).token);
  const stream = await ann.stream();

  const remote = new Caller(url, await db.call("create_remote_key", { name: "billing" }));
  const mutations = JSON.stringify([{ recipient: "ann", kind: "note" }]).padEnd(2_000_000);
  expect((await remote.post("/v1/mutations", mutations)).status).toBe(200);
  await stream.unread(1);
  expect((await ann.get("/metrics")).status).toBe(404);
});
