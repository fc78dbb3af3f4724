// In docs/reference.md a function is written `notify.name(argument, argument => default)` and a view `notify.name`,
// as inline code or in a block that isn't sql.

import { expect, test } from "vitest";
import { startCluster } from "../harness/index.ts";
import { nodesOf } from "./page.ts";

const db = await (await startCluster()).database();

const code = nodesOf("docs/reference.md")
  .flatMap((node) => (node.type === "inlineCode" || (node.type === "code" && node.lang !== "sql") ? [node.value] : []))
  .join("\n")
  // Defaults may hold commas and brackets of their own.
  .replace(/'[^'\n]*'|(?<==> *)\w+\(\)/g, "");

const mentions = [...code.matchAll(/\bnotify\.(\w+)(?:\(([^)]*)\))?/g)].map(([, name, list]) => ({
  name,
  signature: list === undefined ? undefined : `${name}(${(list.match(/(?<=(^|,)\s*)\w+/g) ?? []).join(", ")})`,
}));

test("the reference gives every function with exactly its arguments", async () => {
  const signatures = await db.column(`
    select format('%s(%s)', proname, (
      select string_agg(name, ', ' order by position)
      from unnest(proargnames, proargmodes) with ordinality as argument (name, mode, position)
      where coalesce(mode, 'i') in ('i', 'b', 'v')))
    from pg_proc where pronamespace = 'notify'::regnamespace`);
  const documented = new Set(mentions.flatMap(({ signature }) => signature ?? []));
  expect([...documented].sort()).toEqual([...new Set(signatures)].sort());
});

test("the reference names every view, and nothing that doesn't exist", async () => {
  const views = await db.column("select viewname from pg_views where schemaname = 'notify'");
  const functions = new Set(mentions.filter(({ signature }) => signature).map(({ name }) => name));
  const documented = new Set(mentions.filter(({ signature }) => !signature).map(({ name }) => name));
  expect([...documented].filter((name) => views.includes(name) || !functions.has(name)).sort()).toEqual(views.sort());
});

test("the operations page explains every health check and server setting", async () => {
  const named = nodesOf("docs/operations.md").flatMap((node) => (node.type === "inlineCode" ? [node.value] : []));
  // These two are a session's own, and belong to the page on access.
  const names = await db.column(`select name from notify.health() union select name from pg_settings
                                 where name like 'easy_ping.%' and name not in ('easy_ping.recipient', 'easy_ping.tenant')`);
  expect(names).toEqual(expect.arrayContaining(["worker", "easy_ping.sending"]));
  expect(names.filter((name) => !named.includes(name))).toEqual([]);
});
