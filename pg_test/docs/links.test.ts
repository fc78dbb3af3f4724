import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { slug } from "github-slugger";
import { toString } from "mdast-util-to-string";
import { expect, test } from "vitest";
import { checkout } from "../harness/index.ts";
import { nodesOf, PAGES } from "./page.ts";

function leadsSomewhere(page: string, url: string): boolean {
  const [path, anchor] = url.split("#");
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(join(checkout, target))) return false;
  return !anchor || nodesOf(target).some((node) => node.type === "heading" && slug(toString(node)) === anchor);
}

test.each(PAGES)("every relative link in %s leads somewhere", (page) => {
  const urls = nodesOf(page).flatMap((node) => ("url" in node && !URL.canParse(node.url) ? [node.url] : []));
  expect(urls.filter((url) => !leadsSomewhere(page, url))).toEqual([]);
});
