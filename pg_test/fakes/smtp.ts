import { randomUUID } from "node:crypto";
import { type Mail, type SmtpReply, type SmtpServer, startSmtp } from "../harness/index.ts";
import { Fake } from "./fake.ts";
import type { Certificate } from "./tls.ts";

/** The smtp-server package as a submission server: it takes mail only after TLS and a login. */
export class Smtp extends Fake<Mail> {
  readonly type = "smtp";
  readonly password = `p@ss/w:rd#${randomUUID()}`;
  server!: SmtpServer;
  private readonly certificate: Certificate;
  private readonly implicitTls: boolean;

  /** `implicitTls` is port 465's way; otherwise it is STARTTLS. */
  constructor(certificate: Certificate, implicitTls = false) {
    super();
    this.certificate = certificate;
    this.implicitTls = implicitTls;
  }

  async start(): Promise<this> {
    const refusal = (responseCode: number, text: string) => Object.assign(new Error(text), { responseCode });
    this.server = await startSmtp({
      ...{ key: this.certificate.key, cert: this.certificate.cert, secure: this.implicitTls, disabledCommands: [] },
      onAuth: ({ username, password }, _session, done) => {
        const valid = username === "acme" && password === this.password && this.mood !== "revoked";
        done(valid ? null : refusal(535, `5.7.8 ${password} is not the password`), { user: username });
      },
      onMailFrom: ({ address }, _session, done) =>
        done(address.endsWith("@acme.test") ? null : refusal(550, "5.7.1 Not your address")),
    });
    this.server.onRecipient = (address) => (this.unknown.has(address) ? `550 5.1.1 <${address}> unknown` : "accept");
    this.server.onMessage = (mail) => this.take(mail);
    const rest = `acme:${encodeURIComponent(this.password)}@${new URL(this.server.url).host}`;
    this.url = this.implicitTls ? `smtps://${rest}` : `smtp://${rest}?tls=required`;
    return this;
  }

  get config() {
    return { url: this.url, from: "Acme <hi@acme.test>" };
  }

  private take(mail: Mail): SmtpReply {
    if (this.mood === "hanging") return "hang";
    if (this.mood === "throttling") return "451 4.7.0 Slow down";
    if (this.mood === "garbling") return "999 what";
    if (/[^\r\n]{999}/.test(mail.raw)) return "550 5.6.0 Line too long";
    this.accepted.push(mail);
    return "accept";
  }
}
