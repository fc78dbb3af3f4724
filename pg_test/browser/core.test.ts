// The core in Node, where there is no page and there are no other tabs.

import { expect, test, vi } from "vitest";
import { type Client, createClient, GatewayError } from "../../client/src/index.ts";
import { safeLink } from "../../client/src/core/link.ts";
import { handleNotificationClick } from "../../client/src/sw/index.ts";
import { defer, seeded, startCluster, startGateway } from "../harness/index.ts";
import { eventually } from "./support/tab.ts";

const cluster = await startCluster();
const db = await cluster.database();
const gateway = await startGateway((await db.role("gateway")).url, { args: ["--rate-limit", "0"] });

const clientOf = (user: string) =>
  createClient({ url: gateway.url, user, token: () => db.value("select notify.token($1)", [user]) });
const publish = (user: string, from: number, to = from) =>
  db.query(
    `select notify.publish($1, 'note', jsonb_build_object('title', n::text), status => case n % 3 when 0 then 'open' else 'notice' end)
     from generate_series($2::int, $3) n`,
    [user, from, to],
  );

test("paging meets each item once, though one arrives and the cursor's row is archived", async () => {
  const client = clientOf("pager");
  await publish("pager", 1, 25);
  const titles: string[] = [];
  let cursor: string | null = null;
  do {
    const page = await client.page({ pageSize: 10, cursor });
    titles.push(...page.items.map((item) => item.title));
    await publish("pager", 99);
    await client.archive(page.items.at(-1)!);
    cursor = page.next_cursor;
  } while (cursor);
  expect(titles).toEqual(Array.from({ length: 25 }, (_, index) => String(25 - index)));
});

test("more ids than fit in one request are all marked", async () => {
  await publish("many", 1, 2500);
  await clientOf("many").markRead(await db.column("select id from notify.inbox where recipient = 'many'"));
  expect(await db.value("select unread from notify.counts('many')")).toBe(0);
});

test("each mark predicts what the database then does", async () => {
  const random = seeded(6);
  const client = clientOf("model");
  await publish("model", 1, 12);
  const filters = [{}, { unread: true }, { status: "open" as const }];
  const feeds = filters.map((filter) => client.feed(filter));
  for (const store of [client.counts, ...feeds]) defer(store.subscribe(() => undefined));
  const brief = (items: any[]) => items.map((item) => [item.title, item.status, !item.seen_at, !item.read_at]);
  const shown = () => ({ counts: client.counts.get().data, items: brief(feeds[0].get().data.items) });
  const stored = async () => ({
    counts: await db.row("select * from notify.counts('model')"),
    items: brief((await client.page()).items),
  });

  const marks = [
    "markSeen",
    "markRead",
    "markUnread",
    "resolve",
    "dismiss",
    "archive",
    "delete",
  ] satisfies (keyof Client)[];
  await eventually(shown).toEqual(await stored());
  for (const mark of random.shuffle([...marks, ...marks.slice(0, 5), ...marks.slice(0, 5)])) {
    const saving = client[mark](random.shuffle(feeds[0].get().data.items).slice(0, random.int(1, 3)));
    const predicted = shown();
    await saving;
    expect(predicted, mark).toEqual(await stored());
    await eventually(shown).toEqual(predicted);
  }
  for (const [index, filter] of filters.entries()) {
    await eventually(() => brief(feeds[index].get().data.items)).toEqual(brief((await client.page(filter)).items));
  }
});

test("snoozing and the bulk marks reach the database", async () => {
  const client = clientOf("bulk");
  await publish("bulk", 1, 3);
  const titles = async () => (await client.page()).items.map((item) => item.title);
  const { items } = await client.page();
  await client.snooze(items[0], new Date(Date.now() + 3_600_000));
  expect(await titles()).toEqual(["2", "1"]);
  await client.markRead(items[1].id);
  await client.deleteRead();
  expect(await titles()).toEqual(["1"]);
});

test("a refusal carries the gateway's status and words", async () => {
  const error = await clientOf("alice")
    .setPreference({ channel: "email", digest: "fortnightly" })
    .catch((error) => error);
  expect(error).toBeInstanceOf(GatewayError);
  expect(error).toMatchObject({
    status: 400,
    message: expect.stringContaining("fortnightly"),
    hint: expect.any(String),
  });
});

test("a token function that fails is asked again, and a bad token shows as an error", async () => {
  const answers = [() => Promise.reject(new Error("no session")), () => "<h1>\n502\n</h1>"];
  const token = () => answers.shift()?.() ?? "nonsense";
  const client = createClient({ url: gateway.url, user: "alice", token });
  await expect(client.page()).rejects.toThrow("no session");
  defer(client.counts.subscribe(() => undefined));
  await eventually(() => client.counts.get()).toMatchObject({ loading: false, error: { status: 401 } });
});

test.each([
  [{ user: "alice" }, "url"],
  [{ url: "/notify" }, "user"],
  [{ url: "/notify", user: "alice", token: "abc" }, "token"],
  [{ url: "/notify", user: "alice", transport: "polling" }, "transport"],
  [{ url: "/notify", user: "alice", pollInterval: 0 }, "pollInterval"],
])("bad options are refused by name: %j", (options, name) => {
  expect(() => createClient(options as any)).toThrow(`createClient: ${name} must`);
});

test("only relative and http(s) urls are links", () => {
  const good = ["/c/7", "c/7?x=1", "#top", "https://acme.test/", "HTTP://acme.test"];
  const bad = [
    "javascript:void(0)",
    " JavaScript:void(0)",
    "java\nscript:void(0)",
    "data:text/html,x",
    "http://",
    "",
    null,
  ];
  expect([...good, ...bad].filter(safeLink)).toEqual(good);
});

// No browser lets a test click a system notification.
test.each([
  ["/c/7", "focus https://acme.test/c/7"],
  ["/c/8", "open https://acme.test/c/8"],
  ["javascript:void(0)", "open https://acme.test/"],
  [null, "open https://acme.test/"],
])("a click on a push whose url is %s leads to: %s", async (url, expected) => {
  const done: string[] = [];
  const tab = { url: "https://acme.test/c/7", focus: async () => done.push(`focus ${tab.url}`) };
  const clients = { matchAll: async () => [tab], openWindow: async (url: string) => done.push(`open ${url}`) };
  vi.stubGlobal("self", { clients, registration: { scope: "https://acme.test/" } });
  defer(vi.unstubAllGlobals);
  const notification = { data: { url }, close: () => done.push("close") };
  await new Promise((waitUntil) => handleNotificationClick({ notification, waitUntil } as any));
  expect(done).toEqual(["close", expected]);
});
