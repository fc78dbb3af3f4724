import { randomUUID } from "node:crypto";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { HttpFake, jsonBody, RETRY_AFTER } from "./fake.ts";

/** Another database's gateway, for the faults that a real one can't be made to show. */
export class Remote extends HttpFake {
  readonly type = "remote";
  readonly key = randomUUID();

  get config() {
    return { url: this.url, key: this.key };
  }

  protected answer(request: SinkRequest): SinkReply {
    if (request.path !== "/v1/mutations") return 404;
    if (!this.authorized(request, `Bearer ${this.key}`)) return 401;
    if (this.mood === "throttling") return { status: 429, headers: RETRY_AFTER };
    if (request.raw.length > 16 << 20) return 413;
    const mutations = jsonBody(request);
    if (!Array.isArray(mutations) || mutations.length > 1000) return 400;
    if (mutations.some(({ recipient, kind }) => !recipient || !kind || this.unknown.has(recipient))) return 422;
    this.accepted.push(...mutations);
    return { body: mutations.map((_, index) => ({ index, id: randomUUID(), outcome: "created" })) };
  }
}
