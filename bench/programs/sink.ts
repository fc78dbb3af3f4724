// Accepts webhooks or mail and counts them. It shares the cores with the sender, so it reads as little as it can.

import { once } from "node:events";
import net from "node:net";
import tls from "node:tls";
import { serveParent } from "./parent.ts";

export interface SinkOptions {
  /** Milliseconds before each HTTP reply. */
  delay?: number;
  tls?: { cert: string; key: string };
  smtp?: boolean;
}

const tally = { messages: 0, probes: 0, signed: 0, lastAt: 0, mostInFlight: 0 };
export type Tally = typeof tally;

const latencies: number[] = [];
let inFlight = 0;

const OK = Buffer.from("HTTP/1.1 204 No Content\r\n\r\n");

function count(message: string): void {
  const now = Number(process.hrtime.bigint()) / 1e6;
  const probe = message.indexOf("probe@");
  if (probe >= 0) {
    tally.probes = latencies.push(now - parseFloat(message.slice(probe + 6, probe + 30)));
  } else {
    tally.messages++;
    tally.lastAt = now;
  }
}

/** Calls `take` with all that is unread, until it returns 0 for the length that it used. */
function read(socket: net.Socket, take: (text: string) => number): void {
  let unread = "";
  socket.on("data", (chunk: Buffer) => {
    unread += chunk.toString("latin1");
    for (let used; unread && (used = take(unread));) unread = unread.slice(used);
  });
}

function serveHttp(socket: net.Socket, delay: number): void {
  const reply = () => {
    inFlight--;
    socket.write(OK);
  };
  read(socket, (text) => {
    const body = text.indexOf("\r\n\r\n") + 4;
    if (body < 4) return 0;
    // Every sender here writes its header names in lower case.
    const length = text.indexOf("content-length:") + 15;
    const end = body + parseInt(text.slice(length, length + 12));
    if (!(text.length >= end)) return 0;
    count(text);
    if (text.includes("webhook-signature: v1,")) tally.signed++;
    tally.mostInFlight = Math.max(tally.mostInFlight, ++inFlight);
    if (delay) setTimeout(reply, delay);
    else reply();
    return end;
  });
}

function serveSmtp(socket: net.Socket): void {
  let inMessage = false;
  socket.write("220 sink\r\n");
  read(socket, (text) => {
    const ending = inMessage ? "\r\n.\r\n" : "\r\n";
    const end = text.indexOf(ending);
    if (end < 0) return 0;
    if (inMessage) count(text);
    inMessage = !inMessage && text.startsWith("DATA");
    socket.write(inMessage ? "354 go on\r\n" : text.startsWith("QUIT") ? "221 bye\r\n" : "250 ok\r\n");
    return end + ending.length;
  });
}

await serveParent(async (options: SinkOptions) => {
  const serve = (socket: net.Socket) => {
    // A sender that is killed resets its connections.
    socket.setNoDelay().on("error", () => {});
    if (options.smtp) serveSmtp(socket);
    else serveHttp(socket, options.delay ?? 0);
  };
  const server = options.tls ? tls.createServer(options.tls, serve) : net.createServer(serve);
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 10_000 }), "listening");
  process.on("message", (question) => {
    process.send?.(question === "tally" ? tally : latencies.splice(0));
    tally.probes = latencies.length;
  });
  return (server.address() as net.AddressInfo).port;
});
