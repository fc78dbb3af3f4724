import type { Database, Session } from "../harness/index.ts";

/** The tables that no dump has, as they describe one installation. */
export const LEFT_OUT = ["false_starts", "installation"];

/** Every private table's rows, as text. */
export async function contentsOf(db: Session): Promise<Record<string, string[]>> {
  const contents: Record<string, string[]> = {};
  const tables = await db.column("select tablename from pg_tables where schemaname = 'notify_private' order by 1");
  for (const table of tables) {
    contents[table] = await db.column(`select t::text from notify_private.${table} t order by 1`);
  }
  return contents;
}

/** Email is captured, `chat` is left to an external sender, and `later` waits a day. */
export async function configure(db: Database, tenant = ""): Promise<void> {
  await db.query(`
    select notify.configure('public_url', 'https://notify.acme.test');
    select notify.set_provider('mail', 'capture', '{"channel": "email"}', tenant => '${tenant}');
    select notify.set_provider('chat', 'external', '{"channel": "chat"}');
    select notify.define_kind(kind, channels => '{inbox,email}', title => '{{ text }}') from unnest('{now,later}'::text[]) kind;
    select notify.set_template('now', 'email', title => 'Mail: {{ text }}', tenant => '${tenant}');
    select notify.set_route('now', 'email', throttle_count => 100, throttle_window => '1 day', tenant => '${tenant}');
    select notify.set_route('later', 'email', delay => '1 day')`);
}

/** Gives a person a row in every table that is about people. Call `configure` first. */
export async function populate(db: Database, name: string, tenant = ""): Promise<void> {
  const [recipient, data] = [name, { text: `for ${name}` }];
  await db.call("set_recipient", { recipient, tenant, email: `${name}@example.com`, addresses: { chat: `@${name}` } });
  await db.call("follow", { recipient, tenant, topic: "news" });
  await db.call("set_preference", { recipient, tenant, channel: "sms", enabled: false });
  await db.call("add_device", { recipient, tenant, type: "fcm", subscription: { token: `token-of-${name}` } });
  const attachments = JSON.stringify([{ filename: `${name}.txt`, content: "aGk=" }]);
  await db.call("publish", { recipient, tenant, kind: "now", data, key: name });
  await db.call("publish", { recipient, tenant, kind: "later", data, attachments });
  await db.call("publish", { recipient, tenant, kind: "now", data, channels: ["chat"] });
  await db.query("select notify.run()");
  await db.query("select notify.claim('chat', 10)");
}
