import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";

export class Random {
  private readonly source;
  readonly seed: number;

  constructor(seed: number) {
    this.seed = seed;
    this.source = mersenne(seed);
  }

  /** From `min` to `max`, both included. */
  int(min: number, max: number): number {
    return uniformInt(this.source, min, max);
  }

  chance(probability: number): boolean {
    return this.int(0, 999_999) < probability * 1_000_000;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)] as T;
  }

  /** A shuffled copy. */
  shuffle<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.int(0, rest.length - 1), 1));
  }
}

/** The same choices on every run, unless SEED in the environment asks for others. */
export function seeded(seed = 1): Random {
  return new Random(Number(process.env.SEED ?? seed));
}
