import assert from "node:assert/strict";
import { HOST, until } from "../../pg_test/harness/index.ts";
import type { SinkOptions, Tally } from "../programs/sink.ts";
import { Program } from "./program.ts";
import { now } from "./time.ts";

const STALL_MS = 90_000;

/** Where webhooks and mail go. It counts probes, whose latency it notes, apart from all other messages. */
export class Sink {
  private readonly program: Program;
  readonly url: string;

  private constructor(program: Program, url: string) {
    this.program = program;
    this.url = url;
  }

  static async start(options: SinkOptions = {}): Promise<Sink> {
    const program = new Program("sink");
    const port = await program.ask<number>(options);
    return new Sink(program, `${options.smtp ? "smtp" : options.tls ? "https" : "http"}://${HOST}:${port}`);
  }

  tally(): Promise<Tally> {
    return this.program.ask("tally");
  }

  /** Waits for `count` messages in all, for as long as they keep coming. */
  async reached(count: number): Promise<Tally> {
    const start = now();
    const tally = await until(
      async () => {
        const tally = await this.tally();
        return (tally.messages >= count || now() - Math.max(start, tally.lastAt) > STALL_MS) && tally;
      },
      { timeout: 3_600_000, what: `${count} messages` },
    );
    assert(tally.messages >= count, `only ${tally.messages} of ${count} messages arrived`);
    return tally;
  }

  /** Takes the latencies of the probes that have arrived, once there are `count` of them. */
  async latencies(count = 0): Promise<number[]> {
    await until(async () => (await this.tally()).probes >= count, { timeout: STALL_MS, what: `${count} probes` });
    return this.program.ask("latencies");
  }
}
