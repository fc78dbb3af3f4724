import { createECDH, createPublicKey, type ECDH, randomBytes, randomUUID } from "node:crypto";
import { decrypt } from "http_ece";
import { jwtVerify } from "jose";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { HttpFake, RETRY_AFTER } from "./fake.ts";

/** The least that any service takes: Firefox on Android. */
const MAX_BODY = 2744;

/** A push service together with its browsers, which decrypt with http_ece. */
export class WebPush extends HttpFake {
  readonly type = "web_push";
  private readonly browsers = new Map<string, { privateKey: ECDH; authSecret: string }>();
  /** The key of the first push, to which all subscriptions are then tied. */
  serverKey?: string;

  get config() {
    return { subject: "mailto:ops@acme.test", allowed_origins: [this.url] };
  }

  subscribe() {
    const [endpoint, privateKey] = [`${this.url}/push/${randomUUID()}`, createECDH("prime256v1")];
    const keys = { p256dh: privateKey.generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };
    this.browsers.set(endpoint, { privateKey, authSecret: keys.auth });
    return { endpoint, expirationTime: null, keys };
  }

  protected async answer({ path, headers, raw }: SinkRequest): Promise<SinkReply> {
    const endpoint = this.url + path;
    const browser = this.browsers.get(endpoint);
    if (!browser || this.unknown.has(endpoint)) return { status: 410, body: `${path} has expired` };
    if (this.mood === "revoked" || !(await this.isVapid(headers.authorization).catch(() => false))) return 403;
    if (this.mood === "throttling") return { status: 429, headers: RETRY_AFTER };
    if (headers["content-encoding"] !== "aes128gcm" || !/^[1-9]\d*$/.test(String(headers.ttl))) return 400;
    if (!/^(very-low|low|normal|high)$/.test(String(headers.urgency ?? "normal"))) return 400;
    if (raw.length > MAX_BODY) return 413;
    const push = JSON.parse(decrypt(raw, { version: "aes128gcm", ...browser }).toString());
    this.accepted.push({ endpoint, urgency: headers.urgency, push });
    return 201;
  }

  protected garbled(): SinkReply {
    return "reset";
  }

  private async isVapid(authorization = ""): Promise<boolean> {
    const [, token = "", key = ""] = /^vapid t=([\w.-]+), ?k=([\w-]{87})$/.exec(authorization) ?? [];
    const point = Buffer.from(key, "base64url");
    const [x, y] = [point.toString("base64url", 1, 33), point.toString("base64url", 33)];
    const publicKey = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
    const { payload } = await jwtVerify(token, publicKey, { audience: this.url, algorithms: ["ES256"] });
    const withinADay = Number(payload.exp) <= Date.now() / 1000 + 86_400;
    return withinADay && /^(mailto:|https:\/\/)[^\s<>]+$/.test(payload.sub ?? "") && key === (this.serverKey ??= key);
  }
}
