import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { defer } from "./cleanup.ts";
import { HOST } from "./system.ts";
import { until } from "./until.ts";

export interface SinkRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  raw: Buffer;
  body: string;
  /** The body, parsed. */
  readonly json: any;
}

/** A status, a whole response (a body that is no string goes as JSON), no answer, or a dropped connection. */
export type SinkReply = number | { status?: number; headers?: OutgoingHttpHeaders; body?: unknown } | "hang" | "reset";

type Responder = (request: SinkRequest) => SinkReply | Promise<SinkReply>;

/** An HTTP server that records requests. Assign to `reply` to change its answers. */
export class Sink {
  /** Every request that arrived whole, whatever the reply to it was. */
  readonly requests: SinkRequest[] = [];
  port = 0;
  reply: Responder;

  constructor(reply: Responder) {
    this.reply = reply;
  }

  get url(): string {
    return `http://${HOST}:${this.port}`;
  }

  /** Waits for at least `count` requests, and returns all of them. */
  async received(count = 1, timeout?: number): Promise<SinkRequest[]> {
    await until(() => this.requests.length >= count, { timeout, what: `${count} requests` });
    return this.requests;
  }
}

export async function startSink(reply: Responder = () => 200): Promise<Sink> {
  const sink = new Sink(reply);
  const server = createServer({ keepAliveTimeout: 0 }, async (incoming, response) => {
    const raw = await buffer(incoming).catch(() => undefined);
    if (!raw) return;
    const request = {
      method: incoming.method ?? "",
      path: incoming.url ?? "",
      headers: incoming.headers,
      raw,
      body: raw.toString(),
      get json() {
        return JSON.parse(this.body);
      },
    };
    sink.requests.push(request);

    const answer = await sink.reply(request);
    if (answer === "hang") return;
    if (answer === "reset") return void incoming.socket.resetAndDestroy();
    const { status = 200, headers = {}, body = "" } = typeof answer === "number" ? { status: answer } : answer;
    if (typeof body === "string") response.writeHead(status, headers).end(body);
    else response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen({ host: HOST, port: 0, backlog: 4096 }), "listening");
  sink.port = (server.address() as AddressInfo).port;
  defer(() => server.close().closeAllConnections());
  return sink;
}
