import { expect, test } from "vitest";
import { check } from "./check.ts";
import { Ledger } from "./ledger.ts";

/** a was revised and sent twice, b rolled back, and c withdrawn before it was sent. */
function soundRun() {
  const ledger = new Ledger();
  ledger.endings.push("committed", "rolled back", "unknown");
  const write = (transaction, key, revision, withdrawn = false) =>
    ledger.writes.push({ transaction, recipient: "ann", key, revision, withdrawn });
  write(0, "a", 1);
  write(0, "c", 1);
  write(1, "b", 1);
  write(2, "a", 2);
  write(2, "c", 2, true);
  ledger.recordAttempt("ann", "k1", "item-a-1", false);
  ledger.recordAttempt("ann", "k1", "item-a-1", true);
  const state = {
    committed: new Set([0, 2]),
    inbox: [{ recipient: "ann", key: "a", title: "item-a-2" }],
    deliveries: [
      { recipient: "ann", key: "a", status: "sent", reason: null },
      { recipient: "ann", key: "c", status: "cancelled", reason: "withdrawn" },
    ],
  };
  return { ledger, state };
}

test("a sound run passes", () => {
  const { ledger, state } = soundRun();
  expect(check(ledger, state)).toEqual([]);
});

test.each([
  ["was committed, and the database disagrees", ({ ledger }) => ledger.endings.push("committed")],
  ["a is missing from the inbox", ({ state }) => state.inbox.pop()],
  ["a should not be in the inbox", ({ state }) => state.inbox.push(state.inbox[0])],
  ["b should not be in the inbox", ({ state }) => state.inbox.push({ recipient: "ann", key: "b" })],
  ["a shows the wrong revision", ({ state }) => (state.inbox[0].title = "item-a-1")],
  ["b was sent at revision 1, which never", ({ ledger }) => ledger.recordAttempt("ann", "k2", "item-b-1", true)],
  ["bob/a was sent", ({ ledger }) => ledger.recordAttempt("bob", "k2", "item-a-1", true)],
  ["k1 came with two bodies", ({ ledger }) => ledger.recordAttempt("ann", "k1", "item-a-2", true)],
  ["a was repeated under another key", ({ ledger }) => ledger.recordAttempt("ann", "k2", "item-a-1", true)],
  ["k2 was empty", ({ ledger }) => ledger.recordAttempt("ann", "k2", "Your digest", true)],
  ["a is logged as sent, and no provider took it", ({ ledger }) => ledger.attempts.pop()],
  ["a is not in the delivery log", ({ state }) => state.deliveries.shift()],
  ["a should not be in the delivery log", ({ state }) => state.deliveries.push(state.deliveries[0])],
  ["a is pending without a good reason", ({ state }) => (state.deliveries[0].status = "pending")],
  ["c is cancelled without a good reason", ({ state }) => (state.deliveries[1].reason = "exhausted")],
])("the checker reports: %s", (message, spoil) => {
  const run = soundRun();
  spoil(run);
  expect(check(run.ledger, run.state)).toEqual([expect.stringContaining(message)]);
});
