// Every route of the gateway, from a client on the same machine.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Bench, Result } from "../../tools/bench.ts";
import { openGateway, type Request } from "../../tools/gateway.ts";
import { milliseconds } from "../../tools/time.ts";
import { DEVICE, MARKS, mutations, newItems, UNSUBSCRIBE_TOKEN } from "./calls.ts";
import { growth, signedCallback, type Size, smallAndLarge } from "./databases.ts";

interface Route {
  /** What there is a hundred times as much of, if the route has that much more to do. */
  per?: string;
  /** Sets up for one request, which otherwise comes from the recipient with the huge inbox. */
  prepare?: (size: Size) => Promise<Partial<Request>>;
}

const sending = (body: unknown) => async () => ({ body });
const unsubscribeLink = async ({ db }: Size) => ({ path: `/unsubscribe?token=${await db.value(UNSUBSCRIBE_TOKEN)}` });

/** Marks are committed, so each is made by a new recipient. */
const marking = (before: string, body: (ids: string[]) => unknown): Route => ({
  per: "items",
  async prepare({ db, n }) {
    const recipient = randomUUID();
    const ids = await db.value(`select (${newItems(recipient, n, before)})::uuid[]`);
    return { token: await db.call("token", { recipient }), body: body(ids) };
  },
});

const marks = Object.entries(MARKS).map(([mark, before]) => [
  `POST /v1/notifications/${mark.replace("mark_", "")}`,
  marking(before, (ids) => (mark === "snooze" ? { ids, until: "2100-01-01T00:00:00Z" } : { ids })),
]);

const ROUTES: Record<string, Route> = {
  "GET /v1/notifications": {},
  "GET /v1/counts": { per: "items" },
  "GET /v1/events": { per: "items" },
  ...Object.fromEntries(marks),
  "POST /v1/notifications/seen-all": marking("", () => ({})),
  "POST /v1/notifications/read-all": marking("", () => ({})),
  "POST /v1/notifications/delete-read": marking("mark_read", () => ({})),
  "GET /v1/preferences": { per: "kinds" },
  "PUT /v1/preferences": { per: "kinds", prepare: sending({ kind: "kind1", enabled: false }) },
  "POST /v1/devices": { prepare: sending({ subscription: DEVICE }) },
  "DELETE /v1/devices": {
    async prepare({ db }) {
      await db.call("add_device", { recipient: "heavy", type: "web_push", subscription: DEVICE });
      return { body: { subscription: DEVICE } };
    },
  },
  "GET /v1/push-key": {},
  "GET /unsubscribe": { prepare: unsubscribeLink },
  "POST /unsubscribe": { prepare: unsubscribeLink },
  "POST /v1/callbacks/{provider}": { prepare: async () => ({ path: "/v1/callbacks/resend", ...signedCallback() }) },
  "POST /v1/mutations": {
    per: "mutations",
    prepare: async ({ db, n }) => ({
      token: await db.call("create_remote_key", { name: randomUUID() }),
      body: mutations(n),
    }),
  },
  "GET /healthz": {},
  "GET /metrics": {},
  "GET /openapi.json": {},
};

export async function* allRoutes(bench: Bench, items?: number): AsyncGenerator<Result> {
  const sizes = await smallAndLarge(bench, items);
  const [small, large] = [await openGateway(sizes[0].db), await openGateway(sizes[1].db)];

  const { paths } = JSON.parse(await small.call({ path: "/openapi.json" })) as { paths: Record<string, object> };
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  assert.deepEqual(Object.keys(ROUTES).sort(), documented.sort());

  for (const [route, { per, prepare }] of Object.entries(ROUTES)) {
    const [method, path = ""] = route.split(" ");
    yield await growth(`\`${route}\`${per ? `, 100x the ${per}` : ""}`, Boolean(per), sizes, async (size) => {
      const token = await size.db.call("token", { recipient: "heavy" });
      const request = { method, path, token, ...(await prepare?.(size)) };
      const gateway = size === sizes[0] ? small : large;
      if (path !== "/v1/events") return milliseconds(() => gateway.call(request));
      // A stream is timed to its first event.
      return milliseconds(async () => {
        const stream = await gateway.open(request);
        await once(stream, "data");
        stream.destroy();
      });
    });
  }
}
