import { expect, test } from "vitest";
import { type Row, startCluster } from "../harness/index.ts";
import { device, setUp, setUpPush } from "./gateway.ts";

const cluster = await startCluster();

test("a preference is changed, and the answer is the new list", async () => {
  const { db, gateway } = await setUp(cluster);
  const ann = await gateway.as("ann");
  expect((await ann.get("/v1/preferences")).body).toEqual([]);
  await db.query("select notify.define_kind('reply', channels => '{inbox,email}', title => 'Hi')");
  const put = async (change: Row) => (await ann.send("PUT", "/v1/preferences", change)).body;
  const email = (rows: Row[]) => rows.find((row) => row.channel === "email");

  expect(email(await put({ kind: "reply", channel: "email", enabled: false }))).toMatchObject({ enabled: false });
  const rows = await put({ kind: "reply", channel: "email", digest: "daily 09:00" });
  expect(email(rows)).toMatchObject({ enabled: false, digest: "daily 09:00" });
  expect(rows).toEqual(await db.rows("select * from notify.preferences('ann')"));

  // Ignoring the misspelt key would turn off every channel.
  expect((await put({ kind: "reply", chanel: "email", enabled: false })).error).toMatch(/chanel/);
  expect(await put({ channel: "email", digest: "sometimes" })).toMatchObject({ hint: expect.any(String) });
  expect((await ann.get("/v1/preferences")).body).toEqual(rows);
});

test("a device has one owner until it is removed", async () => {
  const { db, gateway } = await setUp(cluster);
  const [ann, bob, phone] = [await gateway.as("ann"), await gateway.as("bob"), device()];
  expect((await ann.get("/v1/push-key")).status).toBe(404);
  await setUpPush(db);
  expect(Buffer.from((await ann.get("/v1/push-key")).body.key, "base64url")).toHaveLength(65);

  const added = await ann.post("/v1/devices", phone);
  expect(added.status).toBe(201);
  expect((await ann.post("/v1/devices", phone)).body).toEqual(added.body);
  expect((await bob.post("/v1/devices", phone)).status).toBe(409);
  expect((await ann.send("DELETE", "/v1/devices", phone)).body).toEqual({ removed: true });
  expect((await bob.post("/v1/devices", phone)).status).toBe(201);
  expect((await bob.post("/v1/devices", { type: "web_push", subscription: {} })).status).toBe(400);
});
