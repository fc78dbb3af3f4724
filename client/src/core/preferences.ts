import type { Gateway } from "./gateway.js";
import { Resource, type Session } from "./resource.js";
import type { Preference, PreferenceChange } from "./types.js";

/** A row for each kind and channel. */
export class Preferences extends Resource<Preference[]> {
  readonly #gateway: Gateway;
  #saves: Promise<unknown> = Promise.resolve();

  constructor(session: Session, gateway: Gateway) {
    super(session, [], () => gateway.request("GET", "preferences"));
    this.#gateway = gateway;
  }

  change(change: PreferenceChange): Promise<void> {
    // One at a time, so that a switch flipped twice ends as it was left.
    const saving = this.#saves.then(() => this.#gateway.request("PUT", "preferences", change));
    this.#saves = saving.catch(() => undefined);
    return this.optimistically((rows) => rows.map((row) => predict(row, change)), saving);
  }
}

function predict(row: Preference, change: PreferenceChange): Preference {
  const covered = (["kind", "category", "channel"] as const).every((name) => (change[name] ?? row[name]) === row[name]);
  if (!covered || row.locked) return row;
  return { ...row, enabled: change.enabled ?? row.enabled, digest: change.digest ?? row.digest };
}
