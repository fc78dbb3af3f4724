// The package as its users get it: packed, and installed in an application outside this repository.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, run, startCluster, startGateway, temporaryDirectory } from "../harness/index.ts";
import { startChromium } from "./support/chromium.ts";
import { startSite } from "./support/site.ts";
import { eventually, Tab } from "./support/tab.ts";

const app = temporaryDirectory();
const write = (name: string, text: string) => writeFileSync(join(app, name), text);
const inApp = (program: string, ...args: string[]) =>
  run(program, args, { cwd: app, env: { ...process.env, NODE_ENV: undefined } }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
const bin = (name: string, ...args: string[]) => inApp(join(app, "node_modules/.bin", name), ...args);

const { packages } = JSON.parse(readFileSync(join(checkout, "package-lock.json"), "utf8"));
const tools = ["react", "react-dom", "vite", "@types/react", "@types/react-dom"];
// As built by `npm run build -w client`. Building again here would rewrite files under the demo's test.
const pack = ["pack", "--silent", "--ignore-scripts", "--workspace", "client", "--pack-destination", app];
const { stdout } = await run("npm", pack, { cwd: checkout });
write("package.json", JSON.stringify({ private: true, type: "module" }));
const locked = (name: string) => packages[`node_modules/${name}`].version;
const versions = [...tools.map((name) => `${name}@${locked(name)}`), `typescript@${locked("@typescript/native")}`];
await inApp("npm", "install", "--prefer-offline", "--no-audit", `./${stdout.trim()}`, ...versions);

const db = await (await startCluster()).database();
const person = (id: object) => ({ title: "Person", type: "object", properties: { id }, required: ["id"] });
const schema = (id: object) => ({
  type: "object",
  properties: { by: { $ref: "#/$defs/person" } },
  required: ["by"],
  $defs: { person: person(id) },
});
await db.call("define_kind", { kind: "user_joined", title: "Joined", schema: schema({ type: "integer" }) });
await db.call("define_kind", { kind: "user.joined", title: "Joined", schema: schema({ type: "string" }) });
await db.call("define_kind", { kind: "untyped", title: "Anything" });
await db.call("define_kind", {
  kind: "comment_reply",
  title: "{{ author }} replied",
  schema: { type: "object", properties: { author: { type: "string" } }, required: ["author"] },
});

// Each example in the manual starts with a comment that names its file.
mkdirSync(join(app, "src"));
const manual = readFileSync(join(checkout, "docs/client.md"), "utf8");
for (const [, code, name] of manual.matchAll(/```tsx?\n(\/\/ (src\/\S+)\n.*?)```/gs)) write(name, code);
await bin("easy-ping-types", "--database-url", (await db.role("app")).url, "--out", "src/kinds.ts");

test("the manual's examples compile, and generated types narrow each kind's data", async () => {
  write(
    "src/narrowing.ts",
    `import type { Item } from "easy-ping";
     import type { Kinds } from "./kinds";
     export function check(item: Item<Kinds>) {
       if (item.kind === "user_joined") item.data.by.id satisfies number;
       if (item.kind === "user.joined") item.data.by.id satisfies string;
       // @ts-expect-error
       if (item.kind === "comment_reply") item.data.author satisfies number;
       // @ts-expect-error
       if (item.kind === "untyped") item.data.anything satisfies string;
       // @ts-expect-error
       if (item.kind === "misspelt") return;
     }`,
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "preserve",
    jsx: "react-jsx",
    erasableSyntaxOnly: true,
    types: ["vite/client"],
  };
  write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["src"] }));
  const { stdout } = await bin("tsc", "--listFiles");
  expect(stdout).toContain("src/Toasts.tsx");
});

test("the manual's first example rings in a Vite build", async () => {
  write("index.html", `<meta charset="utf-8"><div id="root"></div><script type="module" src="/src/main.tsx"></script>`);
  await bin("vite", "build");
  const gateway = await startGateway((await db.role("gateway")).url);
  const site = await startSite(join(app, "dist"), gateway.url, () => db.value("select notify.token('alice')"));
  const profile = await (await startChromium())();
  await profile.route("**/api/notify-token", (route) => route.continue({ url: `${site.url}/token/alice` }));
  const tab = new Tab(await profile.newPage());
  await tab.page.goto(site.url);
  await eventually(() => site.streams.size).toBe(1);

  await db.call("publish", { recipient: "alice", kind: "comment_reply", data: { author: "Dana" } });
  await eventually(tab.badge).toBe("1");
  await tab.bell.click();
  await eventually(tab.titles).toEqual(["Dana replied"]);
  // Bundlers rewrite colours, and the page here sets no color-scheme.
  expect(await tab.page.locator(".ep-card").evaluate((card) => getComputedStyle(card).backgroundColor)).toBe(
    "color(srgb 1 1 1)",
  );
});

test("a server can import it and render the components, and connects to nothing", async () => {
  write(
    "server.js",
    `import { createClient } from "easy-ping";
     import { Bell, Inbox, Preferences } from "easy-ping/react";
     import { createElement } from "react";
     import { renderToString } from "react-dom/server";
     const client = createClient({ url: "/notify", user: "alice", token: () => process.exit(1) });
     for (const component of [Bell, Inbox, Preferences]) console.log(renderToString(createElement(component, { client })));`,
  );
  const { stdout, stderr } = await inApp(process.execPath, "server.js");
  expect(stdout).toMatch(/ep-bell.*\n.*ep-inbox.*\n.*ep-preferences/);
  expect(stderr).toBe("");
});

test("the type generator names the cause when it can't read the kinds", async () => {
  await expect(bin("easy-ping-types", "--database-url", (await db.role()).url)).rejects.toThrow(
    "easy-ping-types: permission denied",
  );
  await expect(bin("easy-ping-types", "--database-url", "")).rejects.toThrow("pass --database-url");
});
