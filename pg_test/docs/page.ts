// The manual's pages, parsed.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { checkout } from "../harness/index.ts";

export const PAGES = [
  "README.md",
  ...readdirSync(join(checkout, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** Every node of a page, in reading order. */
export function nodesOf(page: string): Nodes[] {
  const flatten = (node: Nodes): Nodes[] => [node, ...("children" in node ? node.children.flatMap(flatten) : [])];
  return flatten(fromMarkdown(readFileSync(join(checkout, page))));
}

export interface Example {
  line: number;
  sql: string;
}

/** A page's sql blocks and `<!-- setup: SQL -->` comments, less each block after a `<!-- not run: why -->`. */
export function examplesOf(page: string): Example[] {
  return nodesOf(page).flatMap((node, index, nodes) => {
    const line = node.position?.start.line ?? 0;
    if (node.type === "code" && node.lang === "sql") {
      return comment(nodes[index - 1], "not run") ? [] : [{ line: line + 1, sql: node.value }];
    }
    const setup = comment(node, "setup");
    return setup ? [{ line, sql: setup }] : [];
  });
}

/** The text of a `<!-- label: text -->` node. */
export function comment(node: Nodes | undefined, label: string): string | undefined {
  return node?.type === "html" ? new RegExp(`^\\s*<!-- ${label}:(.+?)-->`, "s").exec(node.value)?.[1] : undefined;
}
