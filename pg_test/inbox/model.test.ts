// Random publishes, withdrawals, marks and clock moves, checked against a plain model of the inbox.

import { expect, test } from "vitest";
import { type Database, type Random, type Row, seeded, startCluster } from "../harness/index.ts";
import { counts, everyPage, feed } from "./support.ts";

const cluster = await startCluster();

const RECIPIENTS = ["alice", "bob"];
const TENANTS = ["", "acme", "globex"];
const time = (hour: number) => new Date(Date.UTC(2030, 0, 1, hour));

interface Item {
  id: string;
  identity: Row;
  subject?: string;
  place: "inbox" | "archive" | "deleted" | "withdrawn";
  status: string;
  seen?: boolean;
  read?: boolean;
  from: number;
  until: number;
  snoozed: number;
}

const MARKS: Record<string, (item: Item, hour: number) => Partial<Item>> = {
  mark_seen: () => ({ seen: true }),
  mark_read: () => ({ seen: true, read: true }),
  mark_unread: () => ({ read: false }),
  archive: (item) => (item.place === "inbox" ? { place: "archive", snoozed: 0 } : {}),
  unarchive: () => ({ place: "inbox" }),
  resolve: (item) => (item.status === "open" ? { status: "resolved" } : {}),
  dismiss: (item) => (item.status === "open" ? { status: "dismissed" } : {}),
  snooze: (_, hour) => ({ place: "inbox", snoozed: hour + 2 }),
  delete: () => ({ place: "deleted" }),
};

class Model {
  readonly items: Item[] = [];
  hour = 0;
  readonly db: Database;
  readonly random: Random;

  constructor(db: Database, random: Random) {
    this.db = db;
    this.random = random;
  }

  scope() {
    return { recipient: this.random.pick(RECIPIENTS), tenant: this.random.pick(TENANTS) };
  }

  owned({ recipient, tenant }: Row) {
    return this.items.filter(
      ({ identity }) => identity.recipient === recipient && ["", tenant].includes(identity.tenant),
    );
  }

  shown(scope: Row, place = "inbox") {
    const due = (item: Item) => Math.max(item.from, item.snoozed) <= this.hour && this.hour < item.until;
    return this.owned(scope).filter((item) => item.place === place && due(item));
  }

  async publish() {
    const { random, hour } = this;
    const identity = { ...this.scope(), kind: random.pick(["note", "like"]), key: `${random.int(1, 40)}` };
    const [from, until] = [random.chance(0.15) ? hour + 1 : 0, random.chance(0.15) ? hour + 3 : Infinity];
    const more = { status: random.pick(["notice", "notice", "open"]), subject: random.pick(["a", "b", undefined]) };
    const times = { send_at: from ? time(from) : null, expires_at: until < Infinity ? time(until) : null };
    const id = await this.db.call("publish", { ...identity, ...more, ...times });
    const taken = this.items.some(
      (item) => item.place !== "withdrawn" && `${Object.values(item.identity)}` === `${Object.values(identity)}`,
    );
    expect(id === null).toBe(taken);
    if (id) this.items.push({ id, identity, ...more, from, until, snoozed: 0, place: "inbox" });
  }

  async withdraw() {
    const item = this.random.pick(this.items.filter(({ place }) => place !== "withdrawn"));
    await this.db.call("withdraw", item.identity);
    item.place = "withdrawn";
  }

  async mark() {
    const [scope, name] = [this.scope(), this.random.pick(Object.keys(MARKS))];
    const ids = this.random
      .shuffle(this.items)
      .slice(0, 8)
      .map(({ id }) => id);
    const named = this.owned(scope).filter((item) => ids.includes(item.id) && item.place !== "withdrawn");
    const standing = named.filter((item) => item.place !== "deleted");
    const count = await this.db.call(name, { ...scope, ids, ...(name === "snooze" && { until: time(this.hour + 2) }) });
    expect(count).toBe((name === "delete" ? named : standing).length);
    for (const item of standing) Object.assign(item, MARKS[name]!(item, this.hour));
  }

  async markAll() {
    const scope = this.scope();
    const [name, each, wanted] = this.random.pick([
      ["mark_all_seen", "mark_seen", (item: Item) => !item.seen],
      ["mark_all_read", "mark_read", (item: Item) => !item.read],
      ["delete_read", "delete", (item: Item) => !!item.read],
    ] as const);
    const chosen = this.shown(scope).filter(wanted);
    expect(await this.db.call(name, { ...scope, as_of: (await feed(this.db, scope)).as_of })).toBe(chosen.length);
    for (const item of chosen) Object.assign(item, MARKS[each]!(item, this.hour));
  }

  tick() {
    return this.db.setClock(time(++this.hour));
  }

  async check() {
    const { db, random } = this;
    const scope = this.scope();
    const shown = this.shown(scope);
    const folds = (item: Item) => item.identity.kind === "like" && item.subject && !item.read;
    const entries = (items: Item[]) =>
      new Set(items.map((item) => (folds(item) ? item.identity.tenant + item.subject : item.id))).size;
    const ids = (items: Row[]) => items.flatMap((item) => item.ids ?? item.id).sort();

    for (const [view, place] of [
      ["inbox", "inbox"],
      ["archived", "archive"],
    ]) {
      const rows = await db.rows(
        `select id, status, seen_at is not null as seen, read_at is not null as read
         from notify.${view} where recipient = $1 and tenant in ('', $2) order by id`,
        [scope.recipient, scope.tenant],
      );
      const expected = this.shown(scope, place).map(({ id, status, seen, read }) => ({
        id,
        status,
        seen: !!seen,
        read: !!read,
      }));
      expect(rows).toEqual(expected.sort((a, b) => (a.id < b.id ? -1 : 1)));
    }
    const [unread, open] = [shown.filter((item) => !item.read), shown.filter((item) => item.status === "open")];
    for (const [filter, items] of [
      [{}, shown],
      [{ unread: true }, unread],
      [{ status: "open" }, open],
    ] as const) {
      const listed = await everyPage(db, { ...scope, ...filter, page_size: random.int(2, 12) });
      expect(ids(listed)).toEqual(ids(items));
      expect(listed.length).toBe(entries(items));
      expect((await feed(db, { ...scope, ...filter, page_size: 1, total: true })).total).toBe(listed.length);
    }
    const cap = random.pick([null, random.int(1, 8)]);
    const count = (items: Item[]) => Math.min(entries(items), cap ?? Infinity);
    const unseen = count(shown.filter((item) => !item.seen));
    expect(await counts(db, { ...scope, cap })).toEqual({ unseen, unread: count(unread), open: count(open) });
  }
}

test.each([1, 2])("counts, feed and the views agree with the model (%i)", async (seed) => {
  const db = await cluster.database();
  await db.call("define_kind", { kind: "like", collapse: true, title: "{{ count }} likes" });
  const model = new Model(db, seeded(seed));
  await model.tick();
  for (let i = 0; i < 30; i++) await model.publish();
  const weights = { publish: 14, mark: 8, withdraw: 1, markAll: 1, tick: 1 } as const;
  const steps = Object.entries(weights).flatMap(([step, weight]) =>
    Array<keyof typeof weights>(weight).fill(step as never),
  );
  for (let i = 0; i < 200; i++) {
    await model[model.random.pick(steps)]();
    await model.check();
  }
});
