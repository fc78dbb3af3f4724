// What scripts/demo runs once everything is built.

import assert from "node:assert/strict";
import getPort from "get-port";
import {
  checkout,
  cleanUp,
  type Cluster,
  type Database,
  defer,
  freePort,
  HOST,
  pgProgram,
  Process,
  run,
  startCluster,
  startGateway,
  startSmtp,
  until,
} from "../../pg_test/harness/index.ts";

const heading = (text: string) => console.log(`\n==> ${text}\n`);

/** Prints SQL and, unless it only acts, the answer as psql shows it. */
async function show(db: Database, sql: string): Promise<void> {
  const { stdout } = await run(pgProgram("psql"), ["-X", "-q", "-c", sql, db.url]);
  console.log(sql.startsWith("select ") && sql.includes(" from notify.") ? `${sql}\n\n${stdout.trimEnd()}\n` : sql);
}

const reply = (id: number, excerpt: string, end: "commit" | "rollback") => `begin;
insert into comments values (${id}, 'Dana', '${excerpt}');
select notify.publish('alice', 'comment_reply', '{"id": ${id}, "author": "Dana", "excerpt": "${excerpt}"}', key => '${id}');
${end};`;

async function publishAndShow(cluster: Cluster): Promise<void> {
  const db = await cluster.database({ name: "first_steps", extension: false });
  const smtp = await startSmtp();

  heading("Set up a provider, a recipient and a kind of notification");
  await show(
    db,
    `create extension easy_ping;
create table comments (id int primary key, author text, body text);
select notify.set_provider('mail', 'smtp', '{"url": "${smtp.url}", "from": "Acme <hi@acme.test>"}');
select notify.set_recipient('alice', email => 'alice@example.com', timezone => 'Europe/Berlin');
select notify.define_kind('comment_reply', channels => '{inbox,email}',
  title => '{{ author }} replied to you', body => '{{ excerpt }}', url => 'https://acme.test/c/{{ id }}');`,
  );

  heading("Publish twice, each with its comment: one transaction rolls back and one commits");
  await show(db, `${reply(6, "Never mind", "rollback")}\n`);
  await show(db, reply(7, "Agreed", "commit"));
  await until(() => db.value("select count(*) from notify.deliveries where channel = 'email' and status = 'sent'"));

  heading("Only the committed one is in the inbox and the delivery log");
  await show(db, "select title, body, url, read_at from notify.inbox where recipient = 'alice';");
  await show(db, "select channel, status, reason from notify.deliveries where recipient = 'alice';");
  assert.deepEqual(await db.column("select key from notify.inbox"), ["7"]);

  heading("The email, as the SMTP server received it");
  const [mail, ...others] = smtp.messages;
  assert(mail && others.length === 0, `expected one email, and ${smtp.messages.length} arrived`);
  console.log(`${mail.headerLines.map(({ line }) => line).join("\n")}\n\n${mail.text?.trim()}`);
  console.log(`\n(and an HTML part of ${String(mail.html).length} characters)`);
}

async function serveApp(cluster: Cluster): Promise<void> {
  const db = await cluster.database({ name: "demo" });
  const port = Number(process.env.PORT ?? (await getPort({ host: HOST, port: 3000 })));
  const origins = ["localhost", HOST].flatMap((host) => ["--allow-origin", `http://${host}:${port}`]);
  const gateway = await startGateway((await db.role("gateway")).url, { args: origins });

  const env = {
    ...process.env,
    DATABASE_URL: db.url,
    GATEWAY_URL: gateway.url,
    SMTP_PORT: String(await freePort()),
    PORT: String(port),
  };
  const app = new Process("npm", ["start", "--silent", "--workspace", "demo"], { cwd: checkout, env, detached: true });
  defer(() => app.stop());
  await app.ready(async () => (await fetch(`http://${HOST}:${port}/`)).ok);

  heading(`Open http://${HOST}:${port} for the live bell. Ctrl-C stops everything.`);
  console.log(`To look at its database: psql ${db.url}`);
  const interrupted = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  await Promise.race([interrupted, app.exited.then(() => assert.fail(`the app exited:\n${app.output}`))]);
}

try {
  heading("Starting a throwaway Postgres");
  const cluster = await startCluster({ "easy_ping.test_clock": undefined });
  await publishAndShow(cluster);
  if (!process.argv.includes("--once")) await serveApp(cluster);
} finally {
  await cleanUp();
}
