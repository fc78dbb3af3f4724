// Processes, ports and directories, and where `scripts/build` left what it built.

import { type ChildProcess, execFile, execFileSync, spawn, type SpawnOptions } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { finished } from "node:stream/promises";
import { promisify } from "node:util";
import getPort from "get-port";
import { defer, ifAbandoned } from "./cleanup.ts";
import { until } from "./until.ts";

export const HOST = "127.0.0.1";
export const checkout = resolve(import.meta.dirname, "../..");
export const run = promisify(execFile);

const nobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));

/** Spawn options for Postgres and PgBouncer, which refuse to run as root. */
export const unprivileged = { cwd: "/", ...(process.getuid?.() === 0 && { uid: nobody("-u"), gid: nobody("-g") }) };

export function built(name: string): string {
  const link = join(checkout, ".build", name);
  if (!existsSync(link)) throw new Error(`${link} is missing: run scripts/build --gateway`);
  return realpathSync(link);
}

/** The path of one of Postgres' programs. EASY_PING_PGBIN names another installation to test. */
export function pgProgram(name: string): string {
  return join(process.env.EASY_PING_PGBIN ?? built("pgbin"), name);
}

/** Stays below the ephemeral range, so that no outgoing connection takes the port while its server restarts. */
export function freePort(): Promise<number> {
  return getPort({ host: HOST, port: Array.from({ length: 20 }, () => randomInt(12_000, 32_000)) });
}

/** A directory that servers can write to, removed with the current scope. */
export function temporaryDirectory(parent = tmpdir()): string {
  const path = mkdtempSync(join(parent, "easy_ping-"));
  if (unprivileged.uid) chownSync(path, unprivileged.uid, unprivileged.gid ?? -1);
  const callOff = ifAbandoned('sleep 2; rm -rf "$1"', path);
  defer(() => {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    callOff();
  });
  return path;
}

/** A child process that doesn't outlive this one. If it is `detached`, signals go to its own children too. */
export class Process {
  /** All that it wrote to stdout and stderr. */
  output = "";
  readonly child: ChildProcess;
  readonly exited: Promise<unknown>;
  private readonly signalTarget: number;

  constructor(program: string, args: string[], options: SpawnOptions = {}, lastSignal = "KILL") {
    this.child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => (this.output += text));
    }
    this.signalTarget = Number(this.child.pid) * (options.detached ? -1 : 1);
    const callOff = ifAbandoned('kill -s "$1" -- "$2"', lastSignal, String(this.signalTarget));
    this.exited = once(this.child, "exit")
      .catch((error) => (this.output += String(error)))
      .finally(callOff);
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Waits until `probe` succeeds, and fails at once if the process exits first. */
  async ready(probe: () => Promise<unknown>): Promise<void> {
    await until(() => !this.running || probe(), { timeout: 60_000, what: `${this.child.spawnfile} to start` });
    if (this.running) return;
    // Its last words can come after the news of its exit.
    if (this.child.stderr) await finished(this.child.stderr);
    throw new Error(`${this.child.spawnfile} exited:\n${this.output}`);
  }

  /** Sends a signal, and returns the exit code. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    if (this.running) process.kill(this.signalTarget, signal);
    await this.exited;
    return this.child.exitCode;
  }
}
