import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { defer } from "./cleanup.ts";
import type { Settings } from "./cluster.ts";
import type { Database } from "./database.ts";
import { connect } from "./session.ts";
import { freePort, HOST, Process, temporaryDirectory, unprivileged } from "./system.ts";

/** PgBouncer in transaction mode in front of one database, for the roles that exist now. */
export async function startPgBouncer(database: Database, settings: Settings = {}) {
  const directory = temporaryDirectory();
  const [config, users] = [join(directory, "pgbouncer.ini"), join(directory, "users")];
  const port = await freePort();
  const roles = await database.column("select rolname from pg_roles where rolcanlogin");
  const options = {
    listen_addr: HOST,
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "trust",
    auth_file: users,
    pool_mode: "transaction",
    ...settings,
  };
  const lines = [
    "[databases]",
    `* = host=${HOST} port=${database.cluster.port}`,
    "[pgbouncer]",
    ...Object.entries(options).map(([name, value]) => `${name} = ${value}`),
  ];
  writeFileSync(users, roles.map((role) => `"${role}" ""\n`).join(""));
  writeFileSync(config, `${lines.join("\n")}\n`);

  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const server = new Process("pgbouncer", [config], { ...unprivileged, env });
  defer(() => server.stop("SIGKILL"));
  const url = (user = database.user) => `postgres://${user}@${HOST}:${port}/${database.name}`;
  const probe = connect(url());
  await server.ready(() => probe.query("select"));
  return { port, url, connect: (user?: string) => connect(url(user)), process: server };
}
