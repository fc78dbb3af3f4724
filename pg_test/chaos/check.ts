// Compares the ledger with the database at the end of a run. Pure, so that it can be shown to catch each kind of loss.

import { type Attempt, type Ledger, titleOf, type Write } from "./ledger.ts";

export interface FinalState {
  /** The transactions whose row in the application's own table exists. */
  committed: Set<number>;
  inbox: Array<{ recipient: string; key: string; title: string }>;
  deliveries: Array<{ recipient: string; key: string; status: string; reason: string | null }>;
}

interface Item {
  latest: Write;
  revisions: number[];
  idempotencyKey?: string;
  taken: boolean;
}

type Items = Map<string, Item>;

const nameOf = ({ recipient, key }: { recipient: string; key: string }) => `${recipient}/${key}`;

/** Returns every broken promise. */
export function check(ledger: Ledger, state: FinalState): string[] {
  const items = committedItems(ledger.writes, state.committed);
  return [
    ...ledger.errors,
    ...checkTransactions(ledger, state),
    ...checkInbox(items, state),
    ...checkAttempts(items, ledger.attempts),
    ...checkOutcomes(items, state),
  ];
}

function committedItems(writes: Write[], committed: Set<number>): Items {
  const items: Items = new Map();
  for (const write of writes.filter(({ transaction }) => committed.has(transaction))) {
    const item = items.get(nameOf(write)) ?? { latest: write, revisions: [], taken: false };
    if (write.revision > item.latest.revision) item.latest = write;
    if (!write.withdrawn) item.revisions.push(write.revision);
    items.set(nameOf(write), item);
  }
  return items;
}

function* checkTransactions({ endings }: Ledger, { committed }: FinalState) {
  for (const [transaction, ending] of endings.entries()) {
    if (ending !== "unknown" && committed.has(transaction) !== (ending === "committed")) {
      yield `transaction ${transaction} was ${ending}, and the database disagrees`;
    }
  }
}

function* checkInbox(items: Items, { inbox }: FinalState) {
  const missing = new Map([...items].filter(([, { latest }]) => !latest.withdrawn));
  for (const row of inbox) {
    const latest = missing.get(nameOf(row))?.latest;
    if (!latest) yield `${nameOf(row)} should not be in the inbox`;
    else if (row.title !== titleOf(latest.key, latest.revision)) yield `${nameOf(row)} shows the wrong revision`;
    missing.delete(nameOf(row));
  }
  for (const name of missing.keys()) yield `${name} is missing from the inbox`;
}

/** Also notes on each item whether a provider took it. */
function* checkAttempts(items: Items, attempts: Attempt[]) {
  const firstBodies = new Map<string, string>();
  for (const { recipient, idempotencyKey, bodyHash, contents, taken } of attempts) {
    if ((firstBodies.get(idempotencyKey) ?? bodyHash) !== bodyHash) yield `${idempotencyKey} came with two bodies`;
    else firstBodies.set(idempotencyKey, bodyHash);
    if (contents.length === 0) yield `${idempotencyKey} was empty`;

    for (const { key, revision } of contents) {
      const name = nameOf({ recipient, key });
      const item = items.get(name);
      if (!item?.revisions.includes(revision)) {
        yield `${name} was sent at revision ${revision}, which never committed`;
        continue;
      }
      item.idempotencyKey ??= idempotencyKey;
      if (item.idempotencyKey !== idempotencyKey) yield `${name} was repeated under another key`;
      item.taken ||= taken;
    }
  }
}

function* checkOutcomes(items: Items, { deliveries }: FinalState) {
  const log = new Map<string, FinalState["deliveries"][number]>();
  for (const delivery of deliveries) {
    const name = nameOf(delivery);
    if (log.has(name) || !items.has(name)) yield `${name} should not be in the delivery log`;
    log.set(name, delivery);
  }
  for (const [name, { latest, taken, idempotencyKey, revisions }] of items) {
    const delivery = log.get(name);
    if (!delivery) {
      if (revisions.length > 0) yield `${name} is not in the delivery log`;
    } else if (delivery.status === "sent") {
      if (!taken) yield `${name} is logged as sent, and no provider took it`;
    } else {
      // Every recipient has an address and wants everything, so no other reason is true.
      const { status, reason } = delivery;
      const explained = reason === "withdrawn" ? latest.withdrawn : reason === "exhausted" && idempotencyKey;
      if (!explained) yield `${name} is ${status} without a good reason (${reason})`;
    }
  }
}
