import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { setUp } from "./gateway.ts";

const { db, gateway, publish } = await setUp(await startCluster());

test("the feed and counts are those of the SQL API, and are never cached", async () => {
  await publish("ann", "one");
  await publish("ann", "two", { status: "open" });
  const ann = await gateway.as("ann");

  const feed = await ann.get("/v1/notifications");
  expect(feed.body.items).toEqual((await db.call("feed", { recipient: "ann" })).items);
  expect(feed.body.items).toHaveLength(2);
  expect(feed.headers.get("cache-control")).toBe("private, no-store");
  expect((await ann.get("/v1/counts")).body).toEqual({ unseen: 2, unread: 2, open: 1 });
});

test("the feed takes every filter, and pages", async () => {
  const read = await publish("bea", "read");
  const archived = await publish("bea", "archived");
  await publish("bea", "open", { status: "open" });
  await publish("bea", "other", { kind: "other" });
  const bea = await gateway.as("bea");
  await bea.post("/v1/notifications/read", { ids: [read] });
  await bea.post("/v1/notifications/archive", { ids: [archived] });

  expect(await bea.titles("?unread=true")).toEqual(["other", "open"]);
  expect(await bea.titles("?unread=1&cursor=&kind=")).toEqual(["other", "open"]);
  expect(await bea.titles("?kind=other")).toEqual(["other"]);
  expect(await bea.titles("?status=open")).toEqual(["open"]);
  expect(await bea.titles("?archived=true")).toEqual(["archived"]);

  const { body } = await bea.get("/v1/notifications?page_size=2&total=true");
  expect(body.total).toBe(3);
  expect(await bea.titles(`?page_size=2&cursor=${encodeURIComponent(body.next_cursor)}`)).toEqual(["read"]);
});

test("each mark does what its name says", async () => {
  const cat = await gateway.as("cat");
  const id = await publish("cat", "item", { status: "open" });
  const mark = async (name: string, more = {}) => {
    const reply = await cat.post(`/v1/notifications/${name}`, { ids: [id, randomUUID()], ...more });
    expect([name, reply.status, reply.body]).toEqual([name, 200, { count: 1 }]);
    return (await db.rows("select * from notify.inbox where id = $1", [id]))[0];
  };

  expect(await mark("delivered")).toMatchObject({ delivered_at: expect.any(Date), seen_at: null });
  expect(await mark("seen")).toMatchObject({ seen_at: expect.any(Date), read_at: null });
  expect(await mark("read")).toMatchObject({ read_at: expect.any(Date) });
  expect(await mark("read")).toMatchObject({ read_at: expect.any(Date) });
  expect(await mark("unread")).toMatchObject({ read_at: null });
  expect(await mark("archive")).toBeUndefined();
  expect(await mark("unarchive")).toMatchObject({ id, archived_at: null });
  expect(await mark("delete")).toBeUndefined();
});

test.each([
  ["resolve", {}],
  ["dismiss", {}],
  ["snooze", { until: "2999-01-01T00:00:00+02:00" }],
])("%s takes an open item off the count", async (name, more) => {
  const caller = await gateway.as(name);
  const ids = [await publish(name, "task", { status: "open" })];
  expect((await caller.post(`/v1/notifications/${name}`, { ids, ...more })).body).toEqual({ count: 1 });
  expect((await caller.get("/v1/counts")).body.open).toBe(0);
});

test("marking everything leaves alone what arrived after as_of", async () => {
  const dan = await gateway.as("dan");
  await publish("dan", "old");
  const { as_of } = (await dan.get("/v1/notifications")).body;
  await publish("dan", "new");

  expect((await dan.post("/v1/notifications/seen-all", { as_of })).body).toEqual({ count: 1 });
  expect((await dan.get("/v1/counts")).body).toMatchObject({ unseen: 1, unread: 2 });
  await dan.post("/v1/notifications/read-all", { as_of });
  expect(await dan.titles("?unread=true")).toEqual(["new"]);
  await dan.post("/v1/notifications/read-all", {});
  await dan.post("/v1/notifications/delete-read", { as_of });
  expect(await dan.titles()).toEqual(["new"]);
});

test.each([
  ["GET", "/v1/notifications?page_size=many", undefined, 400, /many/],
  ["GET", "/v1/notifications?page_size=-1", undefined, 400, /page_size/],
  ["GET", "/v1/notifications?cursor=nonsense", undefined, 400, /cursor/],
  ["POST", "/v1/notifications/read", { ids: ["7"] }, 400, /ids\[0\]/],
  ["POST", "/v1/notifications/read", { id: [] }, 400, /unknown field `id`/],
  ["POST", "/v1/notifications/read", "{", 400, /JSON/],
  ["POST", "/v1/notifications/read", { ids: [randomUUID()] }, 404, /none of these/],
  ["POST", "/v1/notifications/snooze", { ids: [], until: "soon" }, 400, /until/],
  ["POST", "/v1/notifications/read-all", { as_of: "nonsense" }, 400, /as_of/],
  ["GET", "/v1/notifications/read", undefined, 405, /method/],
  ["GET", "/v1/nothing", undefined, 404, /route/],
])("%s %s %j is refused with the cause", async (method, path, body, status, cause) => {
  const reply = await (await gateway.as("eve")).send(method, path, body);
  expect(reply).toMatchObject({ status, body: { error: expect.stringMatching(cause) } });
});
