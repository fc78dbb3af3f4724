import { createECDH, randomBytes } from "node:crypto";
import type { Cluster, Database, Row, Session } from "../harness/index.ts";

/** A database that captures email, where Alice has an address and there are a few kinds. */
export async function furnished(cluster: Cluster): Promise<Database> {
  const db = await cluster.database();
  await db.query(`
    select notify.set_provider('mail', 'capture');
    select notify.set_recipient('alice', email => 'alice@example.com');
    select notify.define_kind('reply', '{inbox,email}', 'Reply', label => 'Replies', category => 'social');
    select notify.define_kind('like', '{inbox,email}', 'Like', category => 'social');
    select notify.define_kind('news', '{email}', 'News', label => 'Product news');
    select notify.define_kind('invoice', '{email}', 'Invoice', category => 'social', required => true)`);
  return db;
}

/** What `query` finds after `statements` and the worker's part, all of which is then rolled back. */
export async function tried(session: Session, statements: string, query: string): Promise<Row[]> {
  try {
    return await session.rows(`begin; ${statements}; select notify.run(); ${query}`);
  } finally {
    await session.query("rollback");
  }
}

/** The messages that publishing a kind would send now. */
export function sent(session: Session, kind: string, { to = "alice", tenant = "" } = {}): Promise<Row[]> {
  return tried(session, `select notify.publish('${to}', '${kind}', tenant => '${tenant}')`, "table notify.captured");
}

export function subscription(name: string | number, origin = "https://push.example.com") {
  const keys = {
    p256dh: createECDH("prime256v1").generateKeys("base64url"),
    auth: randomBytes(16).toString("base64url"),
  };
  return { endpoint: `${origin}/${name}`, keys };
}
