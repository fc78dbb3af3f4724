import assert from "node:assert/strict";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defer } from "./cleanup.ts";
import { Database } from "./database.ts";
import { Session } from "./session.ts";
import { freePort, HOST, pgProgram, Process, run, temporaryDirectory, unprivileged } from "./system.ts";
import { until } from "./until.ts";

/** Lines of postgresql.conf. Undefined leaves out one of the defaults. */
export type Settings = Record<string, string | number | boolean | undefined>;

const DEFAULTS: Settings = {
  shared_preload_libraries: "easy_ping",
  "easy_ping.test_clock": "on",
  listen_addresses: HOST,
  unix_socket_directories: "",
  timezone: "UTC",
  log_line_prefix: "%m [%p] %d ",
  shared_buffers: "64MB",
  max_prepared_transactions: 10,
  // Killing processes loses no write, as only the machine's own crash would.
  fsync: "off",
};

const STOP_SIGNALS = { fast: "SIGINT", immediate: "SIGQUIT", kill: "SIGKILL" } as const;
export type StopMode = keyof typeof STOP_SIGNALS;

const CRASH = /^.*(was terminated by signal|PANIC:|panicked at|TRAP:).*$/gm;

let databases = 0;

export class Cluster {
  /** A superuser's session in the database `postgres`. */
  readonly admin: Session;
  private server?: Process;
  private earlierLog = "";
  private checkedLog = 0;
  private readonly killed: number[] = [];
  readonly dataDirectory: string;
  readonly port: number;
  private settings: Settings;
  private readonly env: NodeJS.ProcessEnv;

  constructor(dataDirectory: string, port: number, settings: Settings, env: NodeJS.ProcessEnv) {
    this.dataDirectory = dataDirectory;
    this.port = port;
    this.settings = settings;
    this.env = env;
    this.admin = new Session(this.url());
    defer(async () => {
      await this.stop("immediate");
      this.assertNoCrash();
    });
  }

  url(database = "postgres", user = "postgres"): string {
    return `postgres://${encodeURIComponent(user)}@${HOST}:${this.port}/${encodeURIComponent(database)}`;
  }

  /** A new database with the extension, dropped with the current scope. `options` follows CREATE DATABASE's name. */
  async database({ name = `test_${++databases}`, extension = true, options = "" } = {}): Promise<Database> {
    await this.admin.query(`create database "${name}" ${options}`);
    defer(async () => {
      this.assertNoCrash();
      if (this.server?.running) await this.admin.query(`drop database if exists "${name}" with (force)`);
    });
    const database = this.open(name);
    if (extension) await database.query("create extension easy_ping");
    return database;
  }

  /** A database that exists already, such as a standby's copy of one. */
  open(name: string): Database {
    const database = new Database(this, name);
    defer(() => database.close());
    return database;
  }

  /** The server's log, across restarts. */
  log(): string {
    return this.earlierLog + (this.server?.output ?? "");
  }

  /** Fails if, since the last check, a process panicked or died of a signal that `kill` didn't send. */
  assertNoCrash(): void {
    const log = this.log().slice(this.checkedLog);
    this.checkedLog += log.length;
    const crashes = log.match(CRASH)?.filter((line) => !this.killed.some((pid) => line.includes(`(PID ${pid})`)));
    assert(!crashes?.length, `the server crashed:\n${crashes?.join("\n")}\n\n${log.slice(-4000)}`);
  }

  /** Starts the server, with these settings on top of those that it had. */
  async start(settings: Settings = {}): Promise<void> {
    this.writeSettings(settings);
    for (;;) {
      this.earlierLog = this.log();
      const options = { ...unprivileged, detached: true, env: { ...process.env, ...this.env } };
      this.server = new Process(pgProgram("postgres"), ["-D", this.dataDirectory], options, "QUIT");
      try {
        return await this.server.ready(() => this.admin.query("select"));
      } catch (error) {
        // The children of a killed postmaster take a moment to notice.
        if (!this.server.output.includes("pre-existing shared memory block")) throw error;
      }
    }
  }

  async stop(mode: StopMode = "fast"): Promise<void> {
    await this.admin.close();
    await this.server?.stop(STOP_SIGNALS[mode]);
  }

  async restart(mode: StopMode = "fast", settings: Settings = {}): Promise<void> {
    await this.stop(mode);
    await this.start(settings);
  }

  /** Changes settings that need no restart. */
  async reload(settings: Settings = {}): Promise<void> {
    const loaded = await this.admin.value("select pg_conf_load_time()::text");
    this.writeSettings(settings);
    await this.admin.query("select pg_reload_conf()");
    await until(() => this.admin.value("select pg_conf_load_time() > $1", [loaded]));
  }

  launcherPid(): Promise<number> {
    return until(() => this.admin.value("select pid from pg_stat_activity where backend_type = 'easy_ping launcher'"));
  }

  /** Ends one of the server's processes, and waits until it is gone and any crash recovery is over. */
  async kill(pid: number, signal: "SIGTERM" | "SIGKILL" = "SIGTERM"): Promise<void> {
    this.killed.push(pid);
    process.kill(pid, signal);
    await until(() => this.admin.value("select not exists (select from pg_stat_activity where pid = $1)", [pid]));
  }

  /** A streaming standby of this cluster as it is now. */
  async standby(settings: Settings = {}): Promise<Cluster> {
    const data = join(temporaryDirectory(), "data");
    const args = ["-d", this.url(), "-D", data, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"];
    await run(pgProgram("pg_basebackup"), args, unprivileged);
    const standby = new Cluster(data, await freePort(), this.settings, this.env);
    await standby.start(settings);
    return standby;
  }

  /** Waits until this standby has replayed all that `primary` has written. */
  async catchUp(primary: Cluster): Promise<void> {
    const position = await primary.admin.value("select pg_current_wal_lsn()");
    await until(() => this.admin.value("select pg_last_wal_replay_lsn() >= $1", [position]));
  }

  async promote(): Promise<void> {
    assert(await this.admin.value("select pg_promote()"), "the standby was not promoted");
  }

  private writeSettings(changes: Settings): void {
    this.settings = { ...this.settings, ...changes, port: this.port };
    const lines = Object.entries(this.settings)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name} = '${String(value).replaceAll("'", "''")}'\n`);
    writeFileSync(join(this.dataDirectory, "postgresql.conf"), lines.join(""));
  }
}

/** A throwaway cluster on a free loopback port. `env` is added to the server's environment. */
export async function startCluster(settings: Settings = {}, env: NodeJS.ProcessEnv = {}): Promise<Cluster> {
  const data = join(temporaryDirectory(), "data");
  await run("cp", ["-pR", await emptyDataDirectory(), data]);
  const cluster = new Cluster(data, await freePort(), DEFAULTS, env);
  await cluster.start(settings);
  return cluster;
}

/** Runs initdb once for each private copy of Postgres, since copying its result is several times quicker. */
async function emptyDataDirectory(): Promise<string> {
  const bin = dirname(pgProgram("initdb"));
  const cached = join(bin, "empty-cluster");
  if (existsSync(cached)) return cached;
  const fresh = join(temporaryDirectory(bin), "data");
  const args = ["-D", fresh, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"];
  await run(pgProgram("initdb"), args, unprivileged);
  try {
    renameSync(fresh, cached);
  } catch (error) {
    // Another test file may have got there first.
    if (!existsSync(cached)) throw error;
  }
  return cached;
}
