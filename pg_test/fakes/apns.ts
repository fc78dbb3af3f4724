import { generateKeyPairSync, randomBytes } from "node:crypto";
import { jwtVerify } from "jose";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { HttpFake, jsonBody, RETRY_AFTER } from "./fake.ts";

const APP = { team_id: "TEAM123456", key_id: "KEY1234567", topic: "test.acme.app" };
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

const refuse = (status: number, reason: string, headers = {}) => ({ status, headers, body: { reason } });

export class Apns extends HttpFake {
  readonly type = "apns";
  private readonly keys = generateKeyPairSync("ec", { namedCurve: "P-256" });

  get config() {
    return { ...APP, private_key: this.keys.privateKey.export({ type: "pkcs8", format: "pem" }), base_url: this.url };
  }

  subscribe() {
    return { token: randomBytes(32).toString("hex") };
  }

  protected async answer(request: SinkRequest): Promise<SinkReply> {
    const header = (name: string) => String(request.headers[name] ?? "");
    const expected = { issuer: APP.team_id, algorithms: ["ES256"], maxTokenAge: "1h" };
    const bearer = header("authorization").replace(/^bearer /i, "");
    const jwt = await jwtVerify(bearer, this.keys.publicKey, expected).catch(() => undefined);
    if (jwt?.protectedHeader.kid !== APP.key_id || this.mood === "revoked") return refuse(403, "InvalidProviderToken");
    if (this.mood === "throttling") return refuse(429, "TooManyRequests", RETRY_AFTER);

    const token = /^\/3\/device\/([0-9a-f]{64})$/.exec(request.path)?.[1];
    if (!token) return refuse(400, "BadDeviceToken");
    if (header("apns-topic") !== APP.topic) return refuse(400, "TopicDisallowed");
    if (header("apns-push-type") !== "alert") return refuse(400, "InvalidPushType");
    if (!UUID.test(header("apns-id"))) return refuse(400, "BadMessageId");
    if (header("apns-collapse-id").length > 64) return refuse(400, "BadCollapseId");
    if (!/^\d*$/.test(header("apns-expiration"))) return refuse(400, "BadExpirationDate");
    if (request.raw.length > 4096) return refuse(413, "PayloadTooLarge");
    if (!jsonBody(request)?.aps) return refuse(400, "PayloadEmpty");
    if (this.unknown.has(token)) return refuse(410, "Unregistered");
    this.accepted.push({ token, ...request.json });
    return { headers: { "apns-id": header("apns-id") } };
  }
}
