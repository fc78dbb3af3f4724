import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { type Database, defer, startGateway } from "../../pg_test/harness/index.ts";

export interface Request {
  method?: string;
  path: string;
  token?: string;
  headers?: Record<string, string>;
  body?: unknown;
}

/** A gateway with no rate limit, and a client of it that is lighter than fetch. */
export async function openGateway(db: Database) {
  const gateway = await startGateway((await db.role("gateway")).url, { args: ["--rate-limit", "0"] });
  const agent = new http.Agent({ keepAlive: true });
  defer(() => agent.destroy());

  /** Resolves once the headers of a successful response are in. */
  async function open({ method = "GET", path, token, headers, body }: Request): Promise<http.IncomingMessage> {
    const json = body === undefined ? "" : JSON.stringify(body);
    const standard = { "content-type": "application/json", "content-length": Buffer.byteLength(json) };
    const all = { ...standard, ...(token && { authorization: `Bearer ${token}` }), ...headers };
    const request = http.request(gateway.url + path, { method, headers: all, agent }).end(json);
    const [response] = (await once(request, "response")) as [http.IncomingMessage];
    if (Number(response.statusCode) >= 300)
      assert.fail(`${method} ${path}: ${response.statusCode} ${await text(response)}`);
    // A stream that is still open is cut off with the scope.
    request.on("error", () => {});
    return response;
  }

  return { pid: gateway.process.child.pid, open, call: async (request: Request) => text(await open(request)) };
}

export type Gateway = Awaited<ReturnType<typeof openGateway>>;
