import { basename, dirname, join } from "node:path";
import type { Cluster } from "./cluster.ts";
import { connect, type Row, Session } from "./session.ts";
import type { SmtpServer } from "./smtp.ts";
import { pgProgram, run, temporaryDirectory } from "./system.ts";
import { until } from "./until.ts";

let roles = 0;

/** A database, and a superuser's session in it. */
export class Database extends Session {
  readonly cluster: Cluster;
  readonly name: string;

  constructor(cluster: Cluster, name: string) {
    super(cluster.url(name));
    this.cluster = cluster;
    this.name = name;
  }

  /** Another session. */
  connect(user?: string): Session {
    return connect(this.cluster.url(this.name, user));
  }

  /** A session of a new role, which has the given access level or none. `binding` holds more of grant_access' arguments. */
  async role(level?: string, binding: Row = {}): Promise<Session> {
    const role = `${level ?? "plain"}_${++roles}`;
    await this.query(`create role ${role} login`);
    if (level) await this.call("grant_access", { role, level, ...binding });
    return this.connect(role);
  }

  /** Sets an email provider called `mail` that sends to this server. */
  async sendMailTo(smtp: SmtpServer, config: Row = {}): Promise<void> {
    await this.call("set_provider", {
      name: "mail",
      type: "smtp",
      config: { url: smtp.url, from: "hi@acme.test", ...config },
    });
  }

  /** Moves the notification clock. */
  async setClock(time: string | Date): Promise<void> {
    await this.query("select notify.set_clock($1::timestamptz)", [time]);
  }

  /** Waits for this database's worker, which runs only while there is work. */
  workerPid(): Promise<number> {
    const sql = "select pid from pg_stat_activity where backend_type = 'easy_ping worker' and datname = $1";
    return until(() => this.cluster.admin.value(sql, [this.name]), { what: `a worker in ${this.name}` });
  }

  /** SIGTERM ends the worker alone; SIGKILL takes the server through crash recovery. */
  async killWorker(signal?: "SIGTERM" | "SIGKILL"): Promise<void> {
    await this.cluster.kill(await this.workerPid(), signal);
  }

  /** Runs a script in psql up to its first error, and returns its output. */
  async runFile(file: string): Promise<string> {
    const args = ["-X", "-v", "ON_ERROR_STOP=1", "-f", basename(file), this.url];
    return (await run(pgProgram("psql"), args, { cwd: dirname(file) })).stdout;
  }

  /** Runs pg_dump, and returns the path of the archive. */
  async dump({ user = this.user, args = [] as string[] } = {}): Promise<string> {
    const file = join(temporaryDirectory(), "dump");
    await run(pgProgram("pg_dump"), ["-Fc", "-f", file, ...args, this.cluster.url(this.name, user)]);
    return file;
  }

  /** Runs pg_restore into this database, which should have been made with `extension: false`. */
  async restore(file: string, { user = this.user, args = [] as string[] } = {}): Promise<void> {
    await run(pgProgram("pg_restore"), ["--exit-on-error", "-d", this.cluster.url(this.name, user), ...args, file]);
  }
}
