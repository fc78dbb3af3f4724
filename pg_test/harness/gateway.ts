import { defer } from "./cleanup.ts";
import { built, freePort, HOST, Process } from "./system.ts";

export interface GatewayOptions {
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** To bring a stopped gateway back at the same address. */
  port?: number;
}

/** Starts easy-ping-gateway and waits until it is healthy. EASY_PING_GATEWAY names another binary to test. */
export async function startGateway(databaseUrl: string, { args = [], env, port }: GatewayOptions = {}) {
  port ??= await freePort();
  const url = `http://${HOST}:${port}`;
  const program = process.env.EASY_PING_GATEWAY || built("easy-ping-gateway");
  const flags = ["--database-url", databaseUrl, "--listen", `${HOST}:${port}`, ...args];
  const server = new Process(program, flags, { env: { ...process.env, ...env } });
  defer(() => server.stop("SIGKILL"));
  await server.ready(async () => (await fetch(`${url}/healthz`)).ok);
  return { url, port, process: server, log: () => server.output, stop: server.stop.bind(server) };
}
