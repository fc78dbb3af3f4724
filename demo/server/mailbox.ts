import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import type { Mail } from "../model.ts";

const KEPT = 200;

/** Starts an SMTP server, and returns the list, newest first, where it keeps what it receives. */
export async function catchMail(host: string, port: number): Promise<Mail[]> {
  const mails: Mail[] = [];
  const smtp = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    onData(stream, { envelope }, done) {
      simpleParser(stream).then(({ from, subject = "", html, textAsHtml = "" }) => {
        const id = (mails[0]?.id ?? 0) + 1;
        const to = envelope.rcptTo.map(({ address }) => address);
        mails.unshift({ id, to, from: from?.value[0]?.name ?? "", subject, html: html || textAsHtml });
        mails.splice(KEPT);
        done();
      }, done);
    },
  });
  smtp.on("error", (error) => console.error(`mail catcher: ${error.message}`));
  await once(smtp.listen(port, host), "listening");
  return mails;
}
