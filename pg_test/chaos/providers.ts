// A webhook receiver and an SMTP server that misbehave on request, and write all that they see in the ledger.

import { type Random, type SinkReply, type SmtpReply, startSink, startSmtp } from "../harness/index.ts";
import type { Ledger } from "./ledger.ts";

const BEHAVIOURS = {
  healthy: { taken: true, http: 200, smtp: "accept" },
  hang: { taken: false, http: "hang", smtp: "hang" },
  fail: { taken: false, http: 503, smtp: "451 try later" },
  throttle: { taken: false, http: { status: 429, headers: { "retry-after": "20" } }, smtp: "421 slow down" },
  // The message goes on to its recipient, and the sender is told that it didn't.
  lie: { taken: true, http: "reset", smtp: "451 local error" },
  // The planted loss.
  swallow: { taken: false, http: 200, smtp: "accept" },
} satisfies Record<string, { taken: boolean; http: SinkReply; smtp: SmtpReply }>;

export type Behaviour = keyof typeof BEHAVIOURS;

export class Providers {
  /** Each message gets one of these, at random. */
  behaviours: Behaviour[] = ["healthy"];
  webhookUrl = "";
  smtpUrl = "";
  private readonly ledger: Ledger;
  private readonly random: Random;

  constructor(ledger: Ledger, random: Random) {
    this.ledger = ledger;
    this.random = random;
  }

  async start(): Promise<void> {
    const sink = await startSink(({ json, headers, body }) => {
      sink.requests.length = 0;
      return this.receive(json.data.recipient, String(headers["webhook-id"]), body).http;
    });
    const smtp = await startSmtp();
    smtp.onMessage = ({ recipients, messageId, subject, text, html }) => {
      smtp.messages.length = 0;
      return this.receive(recipients.join().replace(/@.*/, ""), String(messageId), `${subject}\n${text}\n${html}`).smtp;
    };
    this.webhookUrl = sink.url;
    this.smtpUrl = smtp.url;
  }

  private receive(recipient: string, idempotencyKey: string, body: string) {
    const behaviour = BEHAVIOURS[this.random.pick(this.behaviours)];
    this.ledger.recordAttempt(recipient, idempotencyKey, body, behaviour.taken);
    return behaviour;
  }
}
