import { once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { type ParsedMail, simpleParser } from "mailparser";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";
import { defer } from "./cleanup.ts";
import { HOST } from "./system.ts";
import { until } from "./until.ts";

export type Mail = ParsedMail & { raw: string; recipients: string[] };

/** Accept, never answer, or refuse with a reply such as "451 try later". */
export type SmtpReply = "accept" | "hang" | `${number} ${string}`;

/** A real SMTP server. Assign to `onConnect`, `onRecipient` or `onMessage` to make it misbehave at that step. */
export class SmtpServer {
  /** Every message that arrived whole, whatever the reply to it was. */
  readonly messages: Mail[] = [];
  connections = 0;
  port = 0;
  onConnect: () => SmtpReply | Promise<SmtpReply> = () => "accept";
  onRecipient: (address: string) => SmtpReply | Promise<SmtpReply> = () => "accept";
  onMessage: (mail: Mail) => SmtpReply | Promise<SmtpReply> = () => "accept";

  get url(): string {
    return `smtp://${HOST}:${this.port}`;
  }

  /** Waits for at least `count` messages, and returns all of them. */
  async received(count = 1, timeout?: number): Promise<Mail[]> {
    await until(() => this.messages.length >= count, { timeout, what: `${count} emails` });
    return this.messages;
  }
}

/** `options` are smtp-server's, for TLS and logins, neither of which is offered by default. */
export async function startSmtp(options: SMTPServerOptions = {}): Promise<SmtpServer> {
  const smtp = new SmtpServer();
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS", "AUTH"],
    disableReverseLookup: true,
    onConnect: (_session, done) => answer(smtp.onConnect(), done),
    onRcptTo: ({ address }, _session, done) => answer(smtp.onRecipient(address), done),
    async onData(stream, session, done) {
      const recipients = session.envelope.rcptTo.map(({ address }) => address);
      const raw = await buffer(stream).catch(() => undefined);
      if (!raw) return;
      const mail = Object.assign(await simpleParser(raw), { raw: raw.toString(), recipients });
      smtp.messages.push(mail);
      await answer(smtp.onMessage(mail), done);
    },
    ...options,
  });
  // A killed client resets its connection, which is no fault of the server's.
  server.on("error", () => {});

  const sockets = new Set<Socket>();
  const listener = server.server.on("connection", (socket: Socket) => {
    smtp.connections++;
    sockets.add(socket.setNoDelay().on("close", () => sockets.delete(socket)));
  });
  await once(listener.listen(0, HOST), "listening");
  smtp.port = (listener.address() as AddressInfo).port;
  defer(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });
  return smtp;
}

async function answer(pending: SmtpReply | Promise<SmtpReply>, done: (error?: Error) => void): Promise<void> {
  const reply = await pending;
  if (reply === "accept") done();
  else if (reply !== "hang") done(Object.assign(new Error(reply.slice(4)), { responseCode: parseInt(reply) }));
}
