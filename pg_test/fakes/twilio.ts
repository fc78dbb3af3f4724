import { randomBytes } from "node:crypto";
import { getExpectedTwilioSignature } from "twilio/lib/webhooks/webhooks.js";
import type { SinkReply, SinkRequest } from "../harness/index.ts";
import { hasOnly, HttpFake, RETRY_AFTER } from "./fake.ts";

const NUMBER = "+14155550100";
const CALLBACK = "https://acme.test/v1/callbacks/twilio";

const refuse = (status: number, code: number, message: string, headers = {}) => ({
  status,
  headers,
  body: { code, message, status },
});
const hex = () => randomBytes(16).toString("hex");

export class Twilio extends HttpFake {
  readonly type = "twilio";
  readonly accountSid = `AC${hex()}`;
  readonly authToken = hex();
  readonly serviceSid = `MG${hex()}`;
  readonly optedOut = new Set<string>();

  get config() {
    const account = { account_sid: this.accountSid, auth_token: this.authToken };
    return { ...account, from: "+1 (415) 555-0100", status_callback: CALLBACK, base_url: this.url };
  }

  /** A report about an accepted message, signed by Twilio's own library. */
  callback({ sid, To, StatusCallback: url }: any, MessageStatus: string, more = {}) {
    const fields = { MessageSid: sid, To, MessageStatus, AccountSid: this.accountSid, ...more };
    const headers = { "x-twilio-signature": getExpectedTwilioSignature(this.authToken, url, fields) };
    return { url, headers, body: new URLSearchParams(fields).toString() };
  }

  protected answer(request: SinkRequest): SinkReply {
    const login = `Basic ${btoa(`${this.accountSid}:${this.authToken}`)}`;
    if (!this.authorized(request, login)) return refuse(401, 20003, "Authenticate");
    if (request.path !== `/2010-04-01/Accounts/${this.accountSid}/Messages.json`)
      return refuse(404, 20404, "Not found");
    if (this.mood === "throttling") return refuse(429, 20429, "Too Many Requests", RETRY_AFTER);

    const isForm = request.headers["content-type"] === "application/x-www-form-urlencoded";
    const form = Object.fromEntries(new URLSearchParams(isForm ? request.body : ""));
    const { To = "", From, MessagingServiceSid, Body } = form;
    if (!hasOnly(form, ["To", "From", "MessagingServiceSid", "Body", "StatusCallback"]))
      return refuse(400, 20001, "Unknown");
    if (!/^\+[1-9]\d{6,14}$/.test(To) || this.unknown.has(To)) return refuse(400, 21211, `Invalid 'To' number: ${To}`);
    if (From !== NUMBER && MessagingServiceSid !== this.serviceSid) return refuse(400, 21606, "Not your 'From' number");
    if (this.optedOut.has(To)) return refuse(400, 21610, "Attempt to send to unsubscribed recipient");
    if (!Body) return refuse(400, 21602, "Message body is required");
    if (Body.length > 1600) return refuse(400, 21617, "The message body exceeds the 1600 character limit");

    const sid = `SM${hex()}`;
    this.accepted.push({ sid, ...form });
    return { status: 201, body: { sid, status: "queued" } };
  }
}
