import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { defer, freePort, HOST, Process, temporaryDirectory, unprivileged } from "../../harness/index.ts";

/** nginx with its default settings and these `location` blocks. Returns its URL. */
export async function startNginx(locations: string): Promise<string> {
  const directory = temporaryDirectory();
  const port = await freePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    join(directory, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
     http { access_log off; ${temporary.join(" ")} server { listen ${HOST}:${port}; ${locations} } }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = new Process("nginx", ["-p", directory, "-c", "nginx.conf", "-e", "stderr"], { ...unprivileged, env });
  defer(() => nginx.stop("SIGKILL"));
  const url = `http://${HOST}:${port}`;
  await nginx.ready(() => fetch(url));
  return url;
}
