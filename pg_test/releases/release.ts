// What a release leaves behind: a plain dump, and what its database held and had sent at the time.

import { join } from "node:path";
import {
  type Database,
  type Mail,
  type Row,
  type SinkRequest,
  startCluster,
  startSink,
  startSmtp,
} from "../harness/index.ts";

export interface Expected {
  clock: string;
  /** Queries, each with its rows. */
  readings: Record<string, Row[]>;
  /** The first attempts of messages that are still unsent. */
  emails: Row[];
  webhooks: Row[];
  claim: Row;
  remoteKey: string;
}

export const filesOf = (version: string) => ({
  dump: join(import.meta.dirname, version, "dump.sql"),
  expected: join(import.meta.dirname, version, "expected.json"),
});

export function versionOf(db: Database): Promise<string> {
  return db.value("select default_version from pg_available_extensions where name = 'easy_ping'");
}

/** An empty database with no worker yet, and the servers that the dump's providers name through the environment. */
export async function startServers() {
  const [smtp, sink] = [await startSmtp(), await startSink()];
  const env = { EASY_PING_SMTP_URL: smtp.url, EASY_PING_HOOK_URL: sink.url };
  const cluster = await startCluster({ shared_preload_libraries: "" }, env);
  await cluster.admin.query("create role billing");
  return { cluster, db: await cluster.database({ extension: false }), smtp, sink };
}

export function read(db: Database, query: string): Promise<Row[]> {
  return db.column(`select to_jsonb(r) from (${query}) r order by r::text`);
}

export const summariseEmail = (mail: Mail) => ({
  to: mail.recipients,
  messageId: mail.messageId,
  subject: mail.subject,
  text: mail.text,
  html: mail.html,
  attachments: mail.attachments.map(({ filename, content }) => ({ filename, content: content.toString() })),
});

export const summariseWebhook = ({ headers, body }: SinkRequest) => ({ id: headers["webhook-id"], body });
