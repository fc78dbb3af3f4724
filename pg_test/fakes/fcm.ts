import { generateKeyPairSync, randomBytes, randomUUID } from "node:crypto";
import { jwtVerify } from "jose";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { hasOnly, HttpFake, jsonBody, RETRY_AFTER } from "./fake.ts";

const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const EMAIL = "push@acme.iam.gserviceaccount.test";

function refuse(status: number, errorCode: string | undefined, message: string, headers = {}) {
  const details = errorCode ? [{ "@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", errorCode }] : [];
  return { status, headers, body: { error: { code: status, message, details } } };
}

/** Firebase Cloud Messaging, and the Google endpoint that issues its access tokens. */
export class Fcm extends HttpFake {
  readonly type = "fcm";
  readonly accessTokens: string[] = [];

  get config() {
    const private_key = privateKey.export({ type: "pkcs8", format: "pem" });
    const service_account = { project_id: "acme", client_email: EMAIL, private_key, token_uri: `${this.url}/token` };
    return { service_account, base_url: this.url };
  }

  subscribe() {
    return { token: `device:APA91b${randomBytes(100).toString("base64url")}` };
  }

  protected async answer(request: SinkRequest): Promise<SinkReply> {
    if (request.path === "/token") return this.grant(new URLSearchParams(request.body));
    if (request.path !== "/v1/projects/acme/messages:send") return refuse(404, undefined, "No such project");
    if (!this.authorized(request, `Bearer ${this.accessTokens.at(-1)}`))
      return refuse(401, undefined, "Bad credentials");
    if (this.mood === "throttling") return refuse(429, "QUOTA_EXCEEDED", "Quota exceeded", RETRY_AFTER);

    const message = jsonBody(request)?.message ?? {};
    const { token, notification, data = {}, android = {} } = message;
    const valid =
      token &&
      hasOnly(message, ["token", "notification", "data", "android", "apns"]) &&
      Object.entries(data).every(([key, value]) => typeof value === "string" && !/^(from$|gcm|google)/.test(key)) &&
      /^\d+s$/.test(android.ttl ?? "0s") &&
      Buffer.byteLength(JSON.stringify({ notification, data })) <= 4096;
    if (!valid) return refuse(400, "INVALID_ARGUMENT", "Invalid message");
    if (this.unknown.has(token)) return refuse(404, "UNREGISTERED", `${token} was not found`);
    return { body: { name: `projects/acme/messages/${this.accepted.push(message)}` } };
  }

  private async grant(form: URLSearchParams): Promise<SinkReply> {
    const expected = { issuer: EMAIL, audience: `${this.url}/token`, algorithms: ["RS256"], maxTokenAge: "1h" };
    const jwt = await jwtVerify(form.get("assertion") ?? "", publicKey, expected).catch(() => undefined);
    const valid =
      form.get("grant_type") === "urn:ietf:params:oauth:grant-type:jwt-bearer" &&
      jwt?.payload.scope === "https://www.googleapis.com/auth/firebase.messaging" &&
      Number(jwt.payload.exp) - Number(jwt.payload.iat) <= 3600;
    if (!valid || this.mood === "revoked") return { status: 400, body: { error: "invalid_grant" } };
    this.accessTokens.push(`ya29.${randomUUID()}`);
    return { body: { access_token: this.accessTokens.at(-1), expires_in: 3599, token_type: "Bearer" } };
  }
}
