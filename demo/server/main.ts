import { resolve } from "node:path";
import pg from "pg";
import { createServer } from "vite";
import { api } from "./api.ts";
import { setUp } from "./database.ts";
import { catchMail } from "./mailbox.ts";

// The demo signs anybody in as anybody, so it must not be reachable from another machine.
const HOST = "127.0.0.1";

function setting(name: string): string {
  const value = process.env[name];
  if (value) return value;
  console.error(`${name} is not set. Start the demo with scripts/demo.`);
  process.exit(2);
}

const [port, smtpPort] = [Number(setting("PORT")), Number(setting("SMTP_PORT"))];
const gatewayUrl = setting("GATEWAY_URL");
const appUrl = `http://${HOST}:${port}`;

const pool = new pg.Pool({ connectionString: setting("DATABASE_URL") });
pool.on("error", (error) => console.error(`database: ${error.message}`));
const mails = await catchMail(HOST, smtpPort);
await setUp(pool, { app: appUrl, gateway: gatewayUrl, smtp: `smtp://${HOST}:${smtpPort}` });

const vite = await createServer({
  root: resolve(import.meta.dirname, "../app"),
  logLevel: "warn",
  server: {
    host: HOST,
    port,
    strictPort: true,
    proxy: { "/notify": { target: gatewayUrl, rewrite: (path) => path.slice("/notify".length) } },
  },
  plugins: [{ name: "api", configureServer: ({ middlewares }) => void middlewares.use("/api", api(pool, mails)) }],
});
await vite.listen();
console.log(`The demo is at ${appUrl}`);
