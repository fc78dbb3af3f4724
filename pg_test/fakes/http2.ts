import { once } from "node:events";
import { createSecureServer } from "node:http2";
import type { AddressInfo, Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { defer, HOST, type SinkReply, type SinkRequest } from "../harness/index.ts";
import type { Certificate } from "./tls.ts";

/** Serves HTTP/2 over TLS and nothing else, as push services do. Returns its URL. */
export async function serveHttp2(
  { key, cert }: Certificate,
  handle: (request: SinkRequest) => Promise<SinkReply>,
): Promise<string> {
  const server = createSecureServer({ key, cert }, async (incoming, response) => {
    const raw = await buffer(incoming).catch(() => undefined);
    if (!raw) return;
    const { method, url: path, headers } = incoming;
    const body = raw.toString();
    const answer = await handle({
      ...{ method, path, headers, raw, body },
      get json() {
        return JSON.parse(body);
      },
    });
    if (answer === "hang") return;
    if (answer === "reset") return void incoming.stream.session?.destroy();
    const reply = typeof answer === "number" ? { status: answer } : answer;
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === "object" ? JSON.stringify(reply.body) : String(reply.body ?? ""));
  });
  const sockets: Socket[] = [];
  server.on("connection", (socket: Socket) => sockets.push(socket));
  await once(server.listen(0, HOST), "listening");
  defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `https://${HOST}:${(server.address() as AddressInfo).port}`;
}
