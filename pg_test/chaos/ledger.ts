// The run's own record of what it asked for and what the providers saw, kept outside the database under test.

import { createHash } from "node:crypto";

/** One publish or withdrawal, for one recipient. */
export interface Write {
  transaction: number;
  recipient: string;
  key: string;
  revision: number;
  withdrawn: boolean;
}

/** "unknown" when the connection was lost before the answer. */
export type Ending = "committed" | "rolled back" | "unknown";

/** One message as a provider received it. */
export interface Attempt {
  recipient: string;
  idempotencyKey: string;
  bodyHash: string;
  contents: Array<{ key: string; revision: number }>;
  /** Whether it went on to the recipient, whatever the provider told the sender. */
  taken: boolean;
}

/** Each notification's title, by which it is recognised in a message or a digest. */
export const TITLE = "item-{{ key }}-{{ revision }}";
export const titleOf = (key: string, revision: number) => `item-${key}-${revision}`;

export class Ledger {
  readonly writes: Write[] = [];
  /** By transaction number. */
  readonly endings: Ending[] = [];
  readonly attempts: Attempt[] = [];
  /** Errors that no fault explains. */
  readonly errors: string[] = [];
  /** How many new notifications are known to have committed. */
  published = 0;

  /** Returns the new transaction's number. */
  begin(): number {
    return this.endings.push("unknown") - 1;
  }

  recordAttempt(recipient: string, idempotencyKey: string, body: string, taken: boolean): void {
    const titles = [...body.matchAll(/item-(\w+)-(\d+)/g)];
    const contents = titles.map(([, key = "", revision]) => ({ key, revision: Number(revision) }));
    const bodyHash = createHash("sha256").update(body).digest("base64");
    this.attempts.push({ recipient, idempotencyKey, bodyHash, contents, taken });
  }
}
