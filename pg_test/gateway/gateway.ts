// A gateway in front of a database, and HTTP callers of it.

import assert from "node:assert/strict";
import { createECDH, randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createParser } from "eventsource-parser";
import type { GatewayOptions } from "../harness/gateway.ts";
import { type Cluster, type Database, defer, type Row, startGateway, until } from "../harness/index.ts";

export const manual = readFileSync(new URL("../../docs/gateway.md", import.meta.url), "utf8");

type Headers = Record<string, string>;

export interface Reply {
  status: number;
  headers: Response["headers"];
  /** Parsed if it is JSON. */
  body: any;
}

export class Caller {
  readonly url: string;
  readonly token?: string;

  constructor(url: string, token?: string) {
    this.url = url;
    this.token = token;
  }

  /** A string or bytes go as they are, and any other body as JSON. */
  fetch(method: string, path: string, body?: unknown, headers: Headers = {}, signal?: AbortSignal) {
    return fetch(this.url + path, {
      method,
      signal,
      body: typeof body === "string" || body instanceof Uint8Array ? (body as string) : JSON.stringify(body),
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(body !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
    });
  }

  async send(method: string, path: string, body?: unknown, headers?: Headers): Promise<Reply> {
    const response = await this.fetch(method, path, body, headers);
    const text = await response.text();
    const isJson = text && response.headers.get("content-type") === "application/json";
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  get(path: string, headers?: Headers): Promise<Reply> {
    return this.send("GET", path, undefined, headers);
  }

  post(path: string, body?: unknown, headers?: Headers): Promise<Reply> {
    return this.send("POST", path, body, headers);
  }

  /** The titles on the first page of the feed. */
  async titles(query = ""): Promise<string[]> {
    return (await this.get(`/v1/notifications${query}`)).body.items.map((item: Row) => item.title);
  }

  async stream(lastEventId?: string): Promise<Stream> {
    const abort = new AbortController();
    const headers: Headers = lastEventId === undefined ? {} : { "last-event-id": lastEventId };
    const response = await this.fetch("GET", "/v1/events", undefined, headers, abort.signal);
    if (response.status !== 200) assert.fail(`${response.status}: ${await response.text()}`);
    const stream = new Stream(response, abort);
    defer(() => stream.close());
    await until(() => stream.events.length);
    return stream;
  }
}

export class Stream {
  readonly events: Array<{ name?: string; id?: string; data: Row }> = [];
  heartbeats = 0;
  /** How it ended, once it has. */
  end?: "finished" | "broken";
  readonly response: Response;
  private readonly abort: AbortController;

  constructor(response: Response, abort: AbortController) {
    this.response = response;
    this.abort = abort;
    const parser = createParser({
      onEvent: ({ event, id, data }) => this.events.push({ name: event, id, data: JSON.parse(data) }),
      onComment: () => this.heartbeats++,
    });
    response.body
      ?.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }))
      .then(
        () => (this.end = "finished"),
        () => (this.end = "broken"),
      );
  }

  named(name: string) {
    return this.events.filter((event) => event.name === name);
  }

  get titles(): string[] {
    return this.named("notification").map((event) => event.data.title);
  }

  get lastId(): string | undefined {
    return this.events.at(-1)?.id;
  }

  /** Waits until the latest event is `changed` with this unread count. */
  async unread(count: number): Promise<void> {
    await until(() => this.events.at(-1)?.data.unread === count, { what: `an unread count of ${count}` });
  }

  close(): void {
    this.abort.abort();
  }
}

/** Starts a gateway at `databaseUrl`, by default as a new role that holds the gateway level alone. */
export async function serve(db: Database, options: GatewayOptions & { databaseUrl?: string } = {}) {
  const gateway = await startGateway(options.databaseUrl ?? (await db.role("gateway")).url, options);
  const anonymous = new Caller(gateway.url);
  return {
    ...gateway,
    anonymous,
    as: async (recipient: string, binding: Row = {}) =>
      new Caller(gateway.url, await db.call("token", { recipient, ttl: "1 hour", ...binding })),
    wakeUps: (mode: "listening" | "polling") =>
      until(async () => (await anonymous.get("/healthz")).body.wake_ups === mode, { what: mode }),
    async metric(name: string): Promise<number> {
      const lines: string[] = (await anonymous.get("/metrics")).body.split("\n");
      return Number(lines.find((line) => line.startsWith(`easy_ping_gateway_${name} `))?.split(" ")[1]);
    },
  };
}

/** A new database, and a gateway that hears its wake-ups. */
export async function setUp(cluster: Cluster, options: GatewayOptions = {}) {
  const db = await cluster.database();
  const gateway = await serve(db, options);
  await gateway.wakeUps("listening");
  const publish = (recipient: string, title: string, more: Row = {}): Promise<string> =>
    db.call("publish", { recipient, kind: "note", data: { title }, ...more });
  return { db, gateway, publish };
}

/** A provider that takes the subscriptions of `device`. Nothing is pushed unless a kind has that channel. */
export async function setUpPush(db: Database): Promise<void> {
  const config = { subject: "mailto:ops@acme.test", allowed_origins: ["http://127.0.0.1:9"] };
  await db.call("set_provider", { name: "push", type: "web_push", config });
}

export function device() {
  const keys = {
    p256dh: createECDH("prime256v1").generateKeys("base64url"),
    auth: randomBytes(16).toString("base64url"),
  };
  return { type: "web_push", subscription: { endpoint: `http://127.0.0.1:9/${randomUUID()}`, keys } };
}

/** Every operation of the OpenAPI document, named like "GET /v1/counts". */
export async function operations(caller: Caller) {
  const { paths } = (await caller.get("/openapi.json")).body;
  return Object.entries<Row>(paths).flatMap(([path, methods]) =>
    Object.entries<Row>(methods).map(([verb, spec]) => {
      const method = verb.toUpperCase();
      return { name: `${method} ${path}`, method, path, spec };
    }),
  );
}
