// Run by scripts/check-packages: the README's first example, in the Postgres that EASY_PING_PGBIN names, through to
// the email, and to the inbox as the gateway that EASY_PING_GATEWAY names serves it.

import assert from "node:assert/strict";
import { cleanUp, startCluster, startGateway, startSmtp } from "../harness/index.ts";
import { examplesOf } from "./page.ts";
import { paste } from "./psql.ts";

const README_SMTP = "smtp://localhost:1025";

try {
  const all = examplesOf("README.md");
  const examples = all.slice(0, all.findIndex(({ sql }) => sql.includes("notify.publish(")) + 1);
  assert(
    examples.some(({ sql }) => sql.includes(README_SMTP)),
    `the first example no longer sends through ${README_SMTP}`,
  );

  const smtp = await startSmtp();
  const db = await (await startCluster({ "easy_ping.test_clock": undefined })).database({ extension: false });
  const redirected = examples.map(({ line, sql }) => ({ line, sql: sql.replaceAll(README_SMTP, smtp.url) }));
  await paste(db, "README.md", redirected);

  const { recipient, title } = await db.row("select recipient, title from notify.inbox");
  const [mail] = await smtp.received(1);
  assert.equal(mail?.subject, title);
  console.log(`ok: "${title}" is in the inbox and was emailed`);

  if (process.env.EASY_PING_GATEWAY) {
    const gateway = await startGateway((await db.role("gateway")).url);
    const headers = { authorization: `Bearer ${await db.call("token", { recipient })}` };
    const feed: any = await (await fetch(`${gateway.url}/v1/notifications`, { headers })).json();
    assert.equal(feed.items[0].title, title);
    console.log("ok: the gateway serves it");
  }
} finally {
  await cleanUp();
}
