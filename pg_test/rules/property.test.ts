// Random weeks around clock changes, with downtime, moves and changed preferences.

import { expect, test } from "vitest";
import { type Row, seeded } from "../harness/index.ts";
import { setUp, time } from "./app.ts";

const { startApp } = await setUp();

const ZONES = [
  ...["UTC", "Europe/Berlin", "America/New_York", "America/Santiago", "America/St_Johns", "Asia/Kathmandu"],
  ...["Australia/Lord_Howe", "Pacific/Kiritimati", "Pacific/Pago_Pago"],
];
const SCHEDULES = [
  "off",
  "hourly",
  "daily 00:00",
  "daily 02:30",
  "daily 23:30",
  "weekly mon 00:30",
  "weekly sun 02:30",
];
const KINDS = ["reply", "news", "invoice", "alarm"];
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

const clocks = new Map(
  ZONES.map((timeZone) => [
    timeZone,
    new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" }),
  ]),
);

/** The period that is open at `at`, counted without the product's own arithmetic. */
function period(schedule: string, zone: string, at: number): number {
  const wall = (instant: number) => Date.parse(`${clocks.get(zone)!.format(instant).replace(" ", "T")}Z`);
  // Clocks that were put back have already shown later times.
  const shown = Math.max(...Array.from({ length: 13 }, (_, n) => wall(at - n * 5 * MINUTE)));
  if (schedule === "hourly") return Math.floor(shown / HOUR);
  const offset = Date.parse(`1970-01-${schedule.includes("mon") ? "05" : "04"}T${schedule.slice(-5)}Z`);
  return Math.floor((shown - offset) / (schedule.startsWith("daily") ? DAY : 7 * DAY));
}

test.each([
  [1, "2027-03-08 00:00", "run()"],
  [2, "2027-03-25 00:00", "run()"],
  [3, "2027-10-27 00:00", "run()"],
  [4, "2027-11-04 00:00", "the worker"],
] as const)("seed %i, from %s, through %s", async (seed, start, driver) => {
  const random = seeded(seed);
  const app = await startApp(driver);
  const { db } = app;
  let now = time(start).getTime();
  await db.setClock(new Date(now));

  // Half of them never change, so that their periods are known.
  const people = Array.from({ length: 12 }, (_, n) => ({
    recipient: `p${n}`,
    steady: n < 6,
    zone: random.pick(ZONES),
    digest: n < 6 ? SCHEDULES[n + 1] : random.pick(SCHEDULES),
  }));
  for (const { recipient, zone, digest } of people) {
    await db.call("set_recipient", { recipient, email: `${recipient}@example.com`, timezone: zone });
    await db.call("set_preference", { recipient, digest });
  }
  await app.route({ batch_window: "30 minutes" });
  await app.route({ kind: "alarm", throttle_count: 1, throttle_window: "1 day" });

  const items = new Map<string, { person: (typeof people)[number]; kind: string; at: number; gone?: string }>();
  const messages: Row[] = [];
  /** The times at which due work was done. */
  const looks: number[] = [];
  const look = async () => {
    looks.push(now);
    for (const message of await app.messages()) {
      messages.push({ ...message, ...people.find(({ recipient }) => recipient === message.recipient), at: now });
    }
  };

  for (let step = 0; step < (driver === "run()" ? 120 : 40); step++) {
    const statements = [];
    for (let n = random.int(0, 8); n > 0; n--) {
      const [person, kind, text] = [random.pick(people), random.pick([...KINDS, "reply", "news"]), `i${items.size}`];
      items.set(text, { person, kind, at: now });
      statements.push(`publish('${person.recipient}', '${kind}', '{"text": "${text}"}', key => '${text}')`);
    }
    const waiting = [...items].filter(([text]) => !messages.some(({ title }) => texts(title).includes(text)));
    if (waiting.length > 0 && random.chance(0.3)) {
      const [text, item] = random.pick(waiting);
      const who = `'${item.person.recipient}'`;
      const withdraw = random.chance(0.5);
      item.gone = withdraw ? "withdrawn" : (item.gone ?? "read");
      statements.push(
        withdraw
          ? `withdraw(${who}, '${item.kind}', '${text}')`
          : `mark_read(${who}, array(select id from notify.inbox where key = '${text}'))`,
      );
    }
    const person = random.pick(people.filter(({ steady }) => !steady));
    const changes = [
      () => `set_recipient('${person.recipient}', timezone => '${(person.zone = random.pick(ZONES))}')`,
      () => `set_recipient('${person.recipient}', quiet_hours => '${random.pick(["22-7", "1:30-2:30", "12-13"])}')`,
      () => `set_preference('${person.recipient}', digest => '${(person.digest = random.pick(SCHEDULES))}')`,
      () => `set_preference('${person.recipient}', 'news', channel => 'email', enabled => ${random.chance(0.7)})`,
    ];
    if (random.chance(0.6)) statements.push(random.pick(changes)());
    // Steps end off the quarter hours, so the seconds that a step takes carry nobody into another period.
    now += (random.chance(0.04) ? random.int(100, 300) : random.int(1, 12)) * 15 * MINUTE + (step ? 0 : 5 * MINUTE);
    statements.push(`set_clock('${new Date(now).toISOString()}')`);
    await db.query(statements.map((call) => `select notify.${call}`).join(";"));
    // Otherwise it is down, and publishing goes on.
    if (driver === "the worker" || random.chance(0.7)) await look();
  }
  for (const days of [8, 8, 1]) {
    await db.setClock(new Date((now += days * DAY + 9 * HOUR)));
    await look();
  }

  const log = await db.rows(`select key, status, reason from notify.deliveries d
                             join notify_private.items i on i.id = notification_id where channel = 'email'`);
  expect(log.map(({ key }) => key).sort()).toEqual([...items.keys()].sort());
  for (const { key, status, reason } of log) {
    const { person, kind, at, gone } = items.get(key)!;
    const holding = messages.filter(({ title }) => texts(title).includes(key));
    expect(
      holding.map(({ recipient }) => recipient),
      key,
    ).toEqual(status === "sent" ? [person.recipient] : []);
    const excuses = [
      gone === "withdrawn" && "withdrawn",
      gone && "already_read",
      kind === "alarm" && "throttled",
      kind === "news" && !person.steady && "opted_out",
    ];
    if (status !== "sent") expect(excuses, `${key} is ${status}`).toContain(reason);
    if (gone === "withdrawn") expect(status, key).not.toBe("sent");
    if (status === "sent" && person.steady && ["reply", "news"].includes(kind)) {
      const open = (time: number) => period(person.digest, person.zone, time);
      expect(holding[0].at, `${key} goes at the first chance`).toBe(
        looks.find((time) => time > at && open(time) > open(at)),
      );
    }
  }

  // No period gets two, by the settings in force when the second went.
  const last = new Map<string, Row>();
  const digests = messages.filter(({ kind }) => kind === "digest");
  for (const message of digests) {
    const { recipient, digest, zone, at } = message;
    const cadence = `${recipient} ${digest.split(" ")[0]}`;
    const earlier = last.get(cadence);
    if (earlier?.digest === digest && earlier?.zone === zone) {
      expect(period(digest, zone, at), `${cadence} in ${zone}`).toBeGreaterThan(period(digest, zone, earlier!.at));
    } else if (earlier && digest !== "hourly") {
      expect(periodStart(message), `${cadence}, changed`).toBeGreaterThan(periodStart(earlier));
    }
    last.set(cadence, message);
  }
  expect(digests.length).toBeGreaterThan(20);
});

function texts(title: string): string[] {
  return title.match(/i\d+/g) ?? [];
}

/** The civil day or week that a digest was for, which can be compared across zones and hours. */
function periodStart({ digest, zone, at }: Row): number {
  // The weeks of a Sunday schedule are counted from the Sunday before those of a Monday one.
  return period(digest, zone, at) - Number(digest.includes("sun"));
}
