import { randomBytes, randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { hasOnly, HttpFake, jsonBody, RETRY_AFTER } from "./fake.ts";

const FIELDS = ["from", "to", "subject", "html", "text", "cc", "bcc", "reply_to", "headers", "attachments", "tags"];
const MAILBOX = /^(?:(?:"(?:[^"\\]|\\.)*"|[^<>",]*) ?<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/;

const refuse = (status: number, name: string, message: string, headers = {}) => ({
  status,
  headers,
  body: { statusCode: status, name, message },
});

export class Resend extends HttpFake {
  readonly type = "resend";
  readonly apiKey = `re_${randomBytes(12).toString("hex")}`;
  readonly webhookSecret = `whsec_${randomBytes(24).toString("base64")}`;
  quotaSpent = false;
  /** How many more requests to carry out and then drop without a reply. */
  repliesToLose = 0;
  private readonly replies = new Map<unknown, { body: string; reply: SinkReply }>();

  get config() {
    const from = "Acme <hi@acme.test>";
    return { api_key: this.apiKey, from, base_url: this.url, webhook_secret: this.webhookSecret };
  }

  /** A signed report about an accepted email. */
  callback(type: string, email: { id: string; to: string[] }, more = {}, at = new Date()) {
    const id = `msg_${randomUUID()}`;
    const body = JSON.stringify({ type, created_at: at, data: { email_id: email.id, to: email.to, ...more } });
    const headers = {
      "svix-id": id,
      "svix-timestamp": String(Math.floor(at.getTime() / 1000)),
      "svix-signature": new Webhook(this.webhookSecret).sign(id, at, body),
    };
    return { url: "https://acme.test/v1/callbacks/resend", headers, body };
  }

  protected answer(request: SinkRequest): SinkReply {
    if (!request.headers["user-agent"]) return { status: 403, body: "error code: 1010" };
    if (!this.authorized(request, `Bearer ${this.apiKey}`))
      return refuse(400, "validation_error", "API key is invalid");
    if (this.mood === "throttling") return refuse(429, "rate_limit_exceeded", "Too many requests", RETRY_AFTER);
    if (this.quotaSpent) return refuse(429, "daily_quota_exceeded", "You have reached your daily quota");

    const key = request.headers["idempotency-key"];
    if (key !== undefined && (key.length < 1 || key.length > 256))
      return refuse(400, "invalid_idempotency_key", "Bad key");
    const earlier = this.replies.get(key);
    if (earlier && earlier.body !== request.body) return refuse(409, "invalid_idempotent_request", "Another body");
    const reply = earlier?.reply ?? this.carryOut(request);
    if (key) this.replies.set(key, { body: request.body, reply });
    return this.repliesToLose-- > 0 ? "reset" : reply;
  }

  private carryOut(request: SinkRequest): SinkReply {
    const batch = request.path === "/emails/batch";
    if (!batch && request.path !== "/emails") return refuse(404, "not_found", "No such endpoint");
    const emails: any[] = batch ? jsonBody(request) : [jsonBody(request)];
    if (!Array.isArray(emails) || emails.length < 1 || emails.length > 100)
      return refuse(422, "validation_error", "1 to 100");

    const faults = emails.map((email) => this.fault(email, batch));
    const errors = faults.flatMap((message, index) => (message ? [{ index, message }] : []));
    const permissive = batch && request.headers["x-batch-validation"] === "permissive";
    if (errors[0] && !permissive) return refuse(422, "validation_error", errors[0].message);
    const valid = emails.filter((_, index) => !faults[index]).map((email) => ({ id: randomUUID(), ...email }));
    if (valid.some(({ from }) => !/@acme\.test>?$/.test(from)))
      return refuse(403, "validation_error", "The domain is not verified");

    this.accepted.push(...valid);
    const data = valid.map(({ id }) => ({ id }));
    return { body: batch ? { data, ...(permissive && { errors }) } : data[0] };
  }

  private fault(email: any, batch: boolean): string | undefined {
    if (!email || !hasOnly(email, FIELDS) || Object.values(email).includes(null)) return "Invalid body";
    if (!MAILBOX.test(email.from)) return "Invalid `from` field";
    const bad = [email.to].flat().find((to) => !MAILBOX.test(to) || this.unknown.has(to));
    if (bad) return `Invalid \`to\` field: ${bad}`;
    if (!email.subject || /[\r\n]/.test(email.subject)) return "Invalid `subject` field";
    if (!email.html && !email.text) return "Missing `html` or `text` field";
    if (email.attachments?.some((file: any) => batch || !file.filename || !file.content)) return "Invalid attachment";
  }
}
