import { randomBytes } from "node:crypto";
import { Webhook as Verifier } from "standardwebhooks";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { HttpFake, jsonBody, RETRY_AFTER } from "./fake.ts";

/** An application's endpoint, which checks signatures with the Standard Webhooks library. */
export class Webhook extends HttpFake {
  readonly type = "webhook";
  readonly secret = `whsec_${randomBytes(32).toString("base64")}`;

  get config() {
    return { url: `${this.url}/hook`, secret: this.secret };
  }

  protected answer(request: SinkRequest): SinkReply {
    try {
      new Verifier(this.secret).verify(request.raw, request.headers as Record<string, string>);
    } catch {
      return 401;
    }
    if (this.mood === "revoked") return { status: 401, body: `${this.secret} is no longer the secret` };
    if (this.mood === "throttling") return { status: 429, headers: RETRY_AFTER };
    const event = jsonBody(request);
    if (!event || this.unknown.has(event.data.recipient)) return 422;
    this.accepted.push(event);
    return 204;
  }

  // Any 2xx is a success, whatever its body.
  protected garbled(): SinkReply {
    return "reset";
  }
}
