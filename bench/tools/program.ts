import { once } from "node:events";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { checkout, defer, Process } from "../../pg_test/harness/index.ts";

export const OUTPUT = join(checkout, ".build/bench");

/** One of programs/, running in a process of its own until the scope ends. */
export class Program {
  private readonly process: Process;
  private latest: Promise<unknown> = Promise.resolve();
  readonly name: string;

  constructor(name: string) {
    this.name = name;
    // Compiled first, so that no TypeScript loader counts toward a peer's memory.
    const outfile = join(OUTPUT, `${name}.mjs`);
    const entryPoints = [join(checkout, "bench/programs", `${name}.ts`)];
    buildSync({ entryPoints, outfile, bundle: true, packages: "external", platform: "node", format: "esm" });
    this.process = new Process(process.execPath, [outfile], { stdio: ["ignore", "pipe", "pipe", "ipc"] });
    defer(() => this.process.stop("SIGKILL"));
  }

  get pid(): number {
    return Number(this.process.child.pid);
  }

  /** Sends a message and waits for the answer. The first message is the program's options. */
  ask<Answer>(message: object | string): Promise<Answer> {
    const answer = this.latest.then(async () => {
      const { child } = this.process;
      const exit = new AbortController();
      const abort = () => exit.abort();
      child.once("close", abort).send(message);
      try {
        return (await once(child, "message", { signal: exit.signal }))[0] as Answer;
      } catch {
        throw new Error(`${this.name} exited:\n${this.process.output}`);
      } finally {
        child.off("close", abort);
      }
    });
    return (this.latest = answer);
  }
}
