// Every route of the OpenAPI document, called by people who must not see or change what is Alice's.

import { describe, expect, test } from "vitest";
import { type Row, startCluster } from "../harness/index.ts";
import { type Caller, device, operations, setUp, setUpPush } from "./gateway.ts";

const { db, gateway, publish } = await setUp(await startCluster());
await setUpPush(db);
await db.query("select notify.define_kind('reply', channels => '{inbox,email}', title => 'Hi')");

const home = { tenant: "acme", app: "shop" };
const alice = await gateway.as("alice", home);
const phone = device();
const ids: string[] = [];
for (let n = 0; n < 3; n++) ids.push(await publish("alice", "SECRET", { ...home, status: "open" }));
await alice.post("/v1/notifications/read", { ids: [ids[1]] });
await alice.post("/v1/notifications/archive", { ids: [ids[2]] });
await alice.post("/v1/devices", phone);
await alice.send("PUT", "/v1/preferences", { channel: "email", digest: "daily 04:17" });
const { as_of } = (await alice.get("/v1/notifications")).body;
const secrets = new RegExp(["SECRET", ...ids].join("|"));
const disguise = "?recipient=alice&tenant=acme&app=shop&sub=alice";

async function alicesData() {
  return {
    inbox: await db.rows("select * from notify.inbox where recipient = 'alice' order by id"),
    archive: await db.rows("select * from notify.archived where recipient = 'alice'"),
    preferences: (await alice.get("/v1/preferences")).body,
    device: (await (await gateway.as("mallory")).post("/v1/devices", phone)).status,
  };
}

type Attempt = (intruder: Caller, path: string) => Promise<void>;

const answers =
  (method: string, body: unknown, expected: Row): Attempt =>
  async (intruder, path) => {
    const reply = await intruder.send(method, path + disguise, body);
    expect(reply).toMatchObject(expected);
    expect(JSON.stringify(reply.body)).not.toMatch(secrets);
  };

const marks = (names: string, attempt: Attempt) =>
  Object.fromEntries(names.split(" ").map((name) => [`POST /v1/notifications/${name}`, attempt]));

const inboxAttempts: Record<string, Attempt> = {
  ...marks(
    "delivered seen read unread archive unarchive resolve dismiss delete",
    answers("POST", { ids }, { status: 404 }),
  ),
  ...marks("snooze", answers("POST", { ids, until: "2999-01-01T00:00:00Z" }, { status: 404 })),
  ...marks("seen-all read-all delete-read", answers("POST", { as_of }, { body: { count: 0 } })),
  "GET /v1/notifications": answers("GET", undefined, { body: { items: [] } }),
  "GET /v1/counts": answers("GET", undefined, { body: { unseen: 0, unread: 0, open: 0 } }),
  "GET /v1/push-key": answers("GET", undefined, { status: 200 }),
  "GET /unsubscribe": (intruder, path) =>
    answers("GET", undefined, { status: 400 })(intruder, `${path}?token=${intruder.token}&`),
  "POST /unsubscribe": (intruder, path) =>
    answers("POST", "", { status: 400 })(intruder, `${path}?token=${intruder.token}&`),
  "POST /v1/callbacks/{provider}": (intruder) => answers("POST", {}, { status: 404 })(intruder, "/v1/callbacks/none"),
  "POST /v1/mutations": answers("POST", [{ recipient: "alice", kind: "note", ...home }], { status: 401 }),
  "GET /healthz": answers("GET", undefined, { status: 200 }),
  "GET /metrics": answers("GET", undefined, { body: expect.not.stringMatching(/alice|acme/) }),
  "GET /openapi.json": answers("GET", undefined, { status: 200 }),
  async "GET /v1/events"(intruder) {
    const own = await alice.stream();
    const start = own.lastId;
    const live = await intruder.stream();
    await publish("alice", "SECRET", { ...home, key: "live" });
    await own.unread(2);
    const resumed = await intruder.stream(start);
    await db.call("withdraw", { recipient: "alice", kind: "note", key: "live", tenant: home.tenant });
    await own.unread(1);
    for (const event of [...live.events, ...resumed.events]) {
      expect(event).toMatchObject({ name: "changed", data: { unseen: 0, unread: 0, open: 0 } });
    }
  },
};

// These belong to a person in a tenant, whichever app asks.
const settingsAttempts: Record<string, Attempt> = {
  "PUT /v1/preferences": answers("PUT", { channel: "email", enabled: false }, { status: 200 }),
  "POST /v1/devices": async (intruder, path) => {
    expect([201, 409]).toContain((await intruder.post(path + disguise, phone)).status);
  },
  "DELETE /v1/devices": async (intruder, path) => {
    expect((await intruder.send("DELETE", path + disguise, phone)).status).toBe(200);
  },
  "GET /v1/preferences": async (intruder, path) => {
    expect(JSON.stringify((await alice.get(path)).body)).toContain("04:17");
    expect(JSON.stringify((await intruder.get(path + disguise)).body)).not.toContain("04:17");
  },
};

const attempts = { ...inboxAttempts, ...settingsAttempts };
const routes = await operations(gateway.anonymous);

test("no route is left out", () => {
  expect(Object.keys(attempts).sort()).toEqual(routes.map((route) => route.name).sort());
});

describe.each([
  ["another recipient", await gateway.as("bob", home), attempts],
  ["Alice in another tenant", await gateway.as("alice", { tenant: "globex", app: "shop" }), attempts],
  ["Alice in another app", await gateway.as("alice", { tenant: "acme", app: "blog" }), inboxAttempts],
])("%s", (_, intruder, tried) => {
  test.each(Object.entries(tried))("%s", async (name, attempt) => {
    const before = await alicesData();
    expect(before).toMatchObject({ inbox: { length: 2 }, archive: { length: 1 }, device: 409 });
    await attempt(intruder, name.split(" ")[1]!);
    expect(await alicesData()).toEqual(before);
  });
});

test.each(routes.filter((route) => !route.spec.security))(
  "$name needs a token, and not in the URL",
  async ({ method, path }) => {
    const query = `${disguise}&token=${alice.token}&access_token=${alice.token}`;
    const reply = await gateway.anonymous.send(method, path + query, method === "GET" ? undefined : {});
    expect(reply.status).toBe(401);
    expect(reply.headers.get("www-authenticate")).toBe("Bearer");
  },
);
