import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { comment, examplesOf, nodesOf, PAGES } from "./page.ts";
import { paste } from "./psql.ts";

const NETWORK_PROVIDER = /set_provider\s*\((?![^;]*?'(capture|external)')[^;]*/i;
const SENDING_OVERRIDE = /alter\s[^;]*easy_ping\.sending\s*(=|to)\s*'?(on|true)[^;]*/i;

test.each(PAGES.filter((page) => examplesOf(page).length > 0))("the SQL of %s runs as printed", async (page) => {
  const examples = examplesOf(page);
  const sql = examples.map((example) => example.sql).join("\n");

  // Examples name real services, which a test must never contact.
  const sending = nodesOf(page).some((node) => comment(node, "sending")?.trim() === "on");
  expect(sql.match(sending ? NETWORK_PROVIDER : SENDING_OVERRIDE)?.[0], "this could reach the network").toBeUndefined();

  // Roles and ALTER SYSTEM outlast a database, so each page has a cluster.
  const secrets = Object.fromEntries((sql.match(/EASY_PING_\w+/g) ?? []).map((name) => [name, "example"]));
  const cluster = await startCluster({ "easy_ping.sending": sending }, secrets);
  const db = await cluster.database({ extension: !/^create extension easy_ping/im.test(sql) });
  await paste(db, page, examples);
});

test("an example that fails is reported with its line", async () => {
  const db = await (await startCluster()).database({ extension: false });
  const examples = [{ line: 12, sql: "select 1;\nselect 1 / 0;" }];
  await expect(paste(db, "docs/page.md", examples)).rejects.toThrow(/page.md:13: ERROR: +division by zero/);
});
