// What a benchmark is given, and what it gives back.

import { openScope } from "../../pg_test/harness/cleanup.ts";
import { type Cluster, defer } from "../../pg_test/harness/index.ts";
import type { Certificate } from "./certificate.ts";

export type Unit = "/s" | "s" | "ms" | "MB" | "bytes" | "%";

/** At least so many `times` as good as the other side, `within` so many times as bad, or `atMost` a value. */
export type Target = { times: number } | { within: number } | { atMost: number };

/** One line of the table. A figure is the median of its samples. */
export interface Result {
  work: string;
  unit: Unit;
  ours: number[];
  /** A `peer` is another product. Otherwise it is easy_ping under other conditions. */
  against?: { name: string; samples: number[]; peer?: boolean };
  target?: Target;
}

export type Benchmark = (bench: Bench) => AsyncGenerator<Result>;

export class Bench {
  readonly cluster: Cluster;
  /** The cluster trusts it. */
  readonly certificate: Certificate;
  readonly scale: number;
  readonly rounds: number;

  constructor(cluster: Cluster, certificate: Certificate, scale: number, rounds: number) {
    this.cluster = cluster;
    this.certificate = certificate;
    this.scale = scale;
    this.rounds = rounds;
  }

  /** A count or a duration, shrunk for a smoke run. */
  scaled(full: number, least = 1): number {
    return Math.max(least, Math.round(full * this.scale));
  }

  /** Measures the sides alternately, so that a drift in the machine's speed falls on all. Returns each one's samples. */
  async inTurn<const Sides extends readonly unknown[], Sample>(
    sides: Sides,
    measure: (side: Sides[number]) => Promise<Sample>,
    rounds = this.rounds,
  ): Promise<{ [Index in keyof Sides]: Sample[] }> {
    const samples = sides.map((): Sample[] => []);
    for (let round = 0; round < rounds; round++) {
      for (const [index, side] of sides.entries()) samples[index]?.push(await scoped(() => measure(side)));
    }
    return samples as { [Index in keyof Sides]: Sample[] };
  }

  /** Turns off a setting until the current scope ends. */
  async turnOff(setting: string): Promise<void> {
    defer(() => this.cluster.reload({ [setting]: undefined }));
    await this.cluster.reload({ [setting]: "off" });
  }
}

/** Ends whatever `work` started: databases, sinks, workers. */
export async function scoped<T>(work: () => Promise<T>): Promise<T> {
  const close = openScope();
  try {
    return await work();
  } finally {
    await close();
  }
}

export const peer = (name: string, samples: number[]) => ({ name, samples, peer: true });
export const pluck = <T, Key extends keyof T>(samples: T[], key: Key) => samples.map((sample) => sample[key]);
export const commas = (count: number) => count.toLocaleString("en");

/** One figure out of each side's samples. */
export function versus<Key extends string>(name: string, ours: Record<Key, number>[], theirs: Record<Key, number>[]) {
  return (key: Key) => ({ ours: pluck(ours, key), against: peer(name, pluck(theirs, key)) });
}
