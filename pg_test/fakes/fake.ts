// What the fake services share. Each refuses what the real one's documentation says it would.

import { type SinkReply, type SinkRequest, startSink, until } from "../harness/index.ts";
import { serveHttp2 } from "./http2.ts";
import type { Certificate } from "./tls.ts";

/** How the service treats a request that is otherwise in order. */
export type Mood = "fine" | "throttling" | "revoked" | "hanging" | "garbling";

/** The wait that a throttling service asks for. */
export const RETRY_AFTER = { "retry-after": "120" };

export abstract class Fake<Accepted = any> {
  mood: Mood = "fine";
  url = "";
  /** What it would have delivered. */
  readonly accepted: Accepted[] = [];
  /** Addresses and devices that don't exist. */
  readonly unknown = new Set<string>();

  abstract readonly type: string;
  /** A provider's config that points here. */
  abstract get config(): Record<string, unknown>;
  abstract start(): Promise<this>;

  /** Waits until at least `count` messages are accepted, and returns all of them. */
  async received(count = 1): Promise<Accepted[]> {
    await until(() => this.accepted.length >= count, { what: `${count} messages at ${this.type}` });
    return this.accepted;
  }
}

export abstract class HttpFake extends Fake {
  readonly requests: SinkRequest[] = [];
  private readonly certificate?: Certificate;

  /** With a certificate it speaks only HTTP/2 over TLS. */
  constructor(certificate?: Certificate) {
    super();
    this.certificate = certificate;
  }

  async start(): Promise<this> {
    const handle = (request: SinkRequest) => this.handle(request);
    this.url = this.certificate ? await serveHttp2(this.certificate, handle) : (await startSink(handle)).url;
    return this;
  }

  protected abstract answer(request: SinkRequest): SinkReply | Promise<SinkReply>;

  private async handle(request: SinkRequest): Promise<SinkReply> {
    this.requests.push(request);
    if (this.mood === "hanging") return "hang";
    if (this.mood === "garbling") return this.garbled();
    return request.method === "POST" ? this.answer(request) : 405;
  }

  protected garbled(): SinkReply {
    return { status: 200, body: `<html>\0${"Welcome to the hotel's network. ".repeat(10_000)}` };
  }

  protected authorized(request: SinkRequest, authorization: string): boolean {
    return this.mood !== "revoked" && request.headers.authorization === authorization;
  }
}

/** The body, if it is JSON and labelled so. */
export function jsonBody(request: SinkRequest): any {
  try {
    return request.headers["content-type"]?.startsWith("application/json") ? request.json : undefined;
  } catch {
    return undefined;
  }
}

export function hasOnly(object: object, keys: string[]): boolean {
  return Object.keys(object).every((key) => keys.includes(key));
}
