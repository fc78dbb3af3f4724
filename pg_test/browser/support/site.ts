import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, resolve } from "node:path";
import { pipeline } from "node:stream";
import { build } from "vite";
import { defer, HOST, temporaryDirectory } from "../../harness/index.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Bundles the page under test, and returns its directory. */
export async function buildApp(): Promise<string> {
  const root = resolve(import.meta.dirname, "../app");
  const outDir = temporaryDirectory();
  const input = [join(root, "index.html"), join(root, "sw.ts")];
  await build({
    root,
    logLevel: "error",
    build: { outDir, rolldownOptions: { input, output: { entryFileNames: "[name].js" } } },
  });
  return outDir;
}

/** A status answers in the gateway's place. A promise holds the request back, and `answerAfter` the response. */
type Fault = number | undefined | Promise<number | undefined | void> | { answerAfter: Promise<unknown> };

/** An application's HTTP/1.1 server: its files, `/token/<user>`, and the gateway under `/notify`. */
export async function startSite(directory: string, gatewayUrl: string, token: (user: string) => Promise<string>) {
  const site = {
    url: "",
    /** Each request for the gateway, such as `GET counts`. */
    calls: [] as string[],
    /** The event streams that are open. */
    streams: new Set<ServerResponse>(),
    fault: (() => undefined) as (call: string) => Fault,
    count: (call: string) => site.calls.filter((made) => made === call).length,
    cutStreams: () => site.streams.forEach((stream) => stream.destroy()),
  };

  async function forward(incoming: IncomingMessage, response: ServerResponse, path: string) {
    const call = `${incoming.method} ${path.replace(/^\/v1\/|\?.*/g, "")}`;
    site.calls.push(call);
    const fault = await site.fault(call);
    if (typeof fault === "number") return void response.writeHead(fault).end("<h1>Out of order</h1>");

    const upstream = request(gatewayUrl + path, { method: incoming.method, headers: incoming.headers, agent: false });
    response.on("close", () => {
      site.streams.delete(response);
      upstream.destroy();
    });
    upstream.on("error", () => response.destroy());
    upstream.on("response", async (answer) => {
      await fault?.answerAfter;
      if (response.destroyed) return;
      if (call === "GET events" && answer.statusCode === 200) site.streams.add(response);
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => undefined);
    });
    incoming.pipe(upstream);
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const path = incoming.url === "/" ? "/index.html" : (incoming.url ?? "");
    if (path.startsWith("/notify/")) return forward(incoming, response, path.slice("/notify".length));
    const body = await (path.startsWith("/token/")
      ? token(path.slice("/token/".length))
      : readFile(join(directory, path)));
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
  }

  const server = createServer((incoming, response) => void serve(incoming, response).catch(() => response.destroy()));
  await once(server.listen(0, HOST), "listening");
  defer(() => server.close().closeAllConnections());
  site.url = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  return site;
}
