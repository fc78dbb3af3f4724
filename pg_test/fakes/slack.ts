import { randomUUID } from "node:crypto";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { HttpFake, jsonBody, RETRY_AFTER } from "./fake.ts";

/** chat.postMessage, whose errors come inside a 200. */
export class SlackBot extends HttpFake {
  readonly type = "slack";
  readonly token = `xoxb-${randomUUID()}`;

  get config() {
    return { bot_token: this.token, base_url: this.url };
  }

  protected answer(request: SinkRequest): SinkReply {
    const refuse = (error: string) => ({ body: { ok: false, error } });
    if (request.path !== "/api/chat.postMessage") return refuse("unknown_method");
    if (!this.authorized(request, `Bearer ${this.token}`)) return refuse("invalid_auth");
    if (this.mood === "throttling") return { ...refuse("ratelimited"), status: 429, headers: RETRY_AFTER };
    const post = jsonBody(request) ?? {};
    if (!/^[CDGUW][A-Z0-9]+$/.test(post.channel) || this.unknown.has(post.channel)) return refuse("channel_not_found");
    if (!post.text) return refuse("no_text");
    return { body: { ok: true, channel: post.channel, ts: `1700000000.${this.accepted.push(post)}` } };
  }
}

/** An incoming webhook, which answers in plain text. */
export class SlackHook extends HttpFake {
  readonly type = "slack";
  readonly path = `/services/T1/B1/${randomUUID()}`;

  get config() {
    return { webhook_url: this.url + this.path };
  }

  protected answer(request: SinkRequest): SinkReply {
    if (request.path !== this.path || this.mood === "revoked") return { status: 404, body: "no_service" };
    if (this.mood === "throttling") return { status: 429, headers: RETRY_AFTER, body: "rate_limited" };
    const post = jsonBody(request);
    if (!post?.text) return { status: 400, body: post ? "no_text" : "invalid_payload" };
    this.accepted.push(post);
    return { body: "ok" };
  }
}
