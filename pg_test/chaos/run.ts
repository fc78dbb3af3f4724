import { setTimeout as sleep } from "node:timers/promises";
import { type Cluster, type Database, Random, startCluster, until } from "../harness/index.ts";
import { check, type FinalState } from "./check.ts";
import { type FaultName, FAULTS, type Scene, schedule } from "./faults.ts";
import { Ledger } from "./ledger.ts";
import { Providers } from "./providers.ts";
import { configure, Publisher } from "./workload.ts";

export interface Options {
  seed: number;
  faults: number;
  notifications: number;
  /** The faults to draw from; all by default. */
  only?: FaultName[];
  /** Loses an inbox item and a message on purpose, which the checker must report. */
  plantLoss?: boolean;
  progress?: (line: string) => void;
}

const PUBLISHERS = 4;

// The log has no key column, and a withdrawn item is in no view.
const DELIVERIES = `select d.recipient, i.key, d.status, d.reason
  from notify.deliveries d left join notify_private.items i on i.id = d.notification_id`;
const UNFINISHED = `select (select count(*) from notify_private.outbox)
  + (select count(*) from notify.deliveries where status in ('pending', 'sending'))`;

/** Publishes through a series of faults, lets the worker finish, and checks the result against the ledger. */
export async function runChaos(options: Options) {
  const run = await Run.start(options);
  const faults = schedule(options.faults, new Random(options.seed), options.only);
  await run.publishThrough(faults);
  await run.drain();
  if (options.plantLoss) await run.plantLoss();

  const { ledger, db } = run;
  const state = await finalState(db);
  const committed = ledger.writes.filter(({ transaction }) => state.committed.has(transaction));
  const figures = {
    faults: faults.length,
    failovers: faults.filter((name) => name === "fail over").length,
    transactions: ledger.endings.length,
    "cut off by a fault": ledger.endings.filter((ending) => ending === "unknown").length,
    "committed notifications": committed.filter(({ revision }) => revision === 1).length,
    "revisions and withdrawals": committed.filter(({ revision }) => revision > 1).length,
    "messages received": ledger.attempts.length,
    "of them repeats": ledger.attempts.length - new Set(ledger.attempts.map((each) => each.idempotencyKey)).size,
  };
  const outcomes = await db.rows("select channel, status, reason, count(*) from notify.deliveries group by 1, 2, 3");
  return { violations: check(ledger, state), figures, outcomes, log: run.log() };
}

async function finalState(db: Database): Promise<FinalState> {
  return {
    committed: new Set(await db.column("select transaction from commits")),
    inbox: (await db.rows("select recipient, key, title from notify.inbox")) as FinalState["inbox"],
    deliveries: (await db.rows(DELIVERIES)) as FinalState["deliveries"],
  };
}

class Run implements Scene {
  readonly ledger = new Ledger();
  readonly random: Random;
  readonly providers: Providers;
  /** Enough that no digest passes the 50 items that it lists. */
  private readonly recipients: number;
  private readonly transactions: Array<Promise<void>> = [];
  private readonly primaries = new Set<Cluster>();
  private minutesAhead = 0;
  db: Database;
  private readonly options: Options;

  private constructor(db: Database, options: Options) {
    this.db = db;
    this.options = options;
    this.random = new Random(options.seed);
    this.providers = new Providers(this.ledger, this.fork());
    this.recipients = Math.max(200, Math.ceil(options.notifications / 200));
  }

  static async start(options: Options): Promise<Run> {
    const cluster = await startCluster({ wal_keep_size: "1GB" });
    const run = new Run(await cluster.database(), options);
    await run.providers.start();
    await configure(run.db, run.providers, run.recipients);
    return run;
  }

  /** Each fault has an equal share of the notifications, and strikes part of the way through it. */
  async publishThrough(faults: FaultName[]): Promise<void> {
    const { ledger, options, random } = this;
    const share = options.notifications / Math.max(faults.length, 1);
    let quota = share;
    let stopping = false;
    const published = (count: number) =>
      until(() => ledger.published >= count, { timeout: 600_000, what: `${count} notifications` });

    const publish = async (publisher: Publisher) => {
      while (!stopping) {
        // Past its quota a session slows down, but never leaves the worker idle.
        const hurry = ledger.published < quota;
        await publisher.transact(this.db.url, { fanOut: hurry });
        if (!hurry) await sleep(100);
      }
      await publisher.close();
    };
    for (let n = 0; n < PUBLISHERS; n++) this.transactions.push(publish(this.newPublisher()));

    try {
      for (const [index, name] of faults.entries()) {
        quota = (index + 1) * share;
        await published(quota - random.int(0, Math.floor(share)));
        await sleep(random.int(0, 200));
        options.progress?.(`fault ${index + 1} of ${faults.length}, at ${ledger.published} notifications: ${name}`);
        this.primaries.add(this.db.cluster);
        await FAULTS[name](this);
        await this.advanceClock(random.int(0, 10));
        // Otherwise most messages would be sent after the last fault, in peace.
        await this.drain(2 * share + 300);
        if (random.chance(0.5)) this.providers.behaviours = ["healthy"];
      }
      await published(options.notifications);
    } finally {
      stopping = true;
      await Promise.all(this.transactions);
    }
  }

  log(): string {
    return [...this.primaries.add(this.db.cluster)].map((cluster) => cluster.log()).join("");
  }

  holdTransaction(): void {
    const publisher = this.newPublisher();
    const held = publisher.transact(this.db.url, { seconds: this.random.int(2, 8) });
    this.transactions.push(held.then(() => publisher.close()));
  }

  /** Waits until the backlog is down to `limit`, moving the clock on to retries and digests whenever it doesn't fall. */
  async drain(limit = 0): Promise<void> {
    // What is still stuck after this many idle rounds is left for the checker to name.
    for (let idleRounds = 0, before = Infinity; idleRounds < 40;) {
      const left = await this.db.value(UNFINISHED);
      if (left <= limit) return;
      this.providers.behaviours = ["healthy"];
      this.options.progress?.(`${left} deliveries left`);
      idleRounds = left < before ? 0 : idleRounds + 1;
      if (idleRounds > 0) await this.advanceClock(20);
      before = left;
      await sleep(400 + left / 20);
    }
  }

  async plantLoss(): Promise<void> {
    await this.db.query("select notify.delete(recipient, array[id]) from (select * from notify.inbox limit 1) item");
    this.providers.behaviours = ["swallow"];
    const transaction = this.ledger.begin();
    this.ledger.writes.push({ transaction, recipient: "u1", key: "lost", revision: 1, withdrawn: false });
    await this.db.query(`insert into commits values (${transaction});
      select notify.publish('u1', 'event', '{"key": "lost", "revision": 1}', key => 'lost')`);
    await until(async () => (await this.db.value(UNFINISHED)) === 0);
  }

  private async advanceClock(minutes: number): Promise<void> {
    this.minutesAhead += minutes;
    const time = () => new Date(Date.now() + this.minutesAhead * 60_000);
    await until(() => this.db.setClock(time()).then(() => true), { what: "the server to accept a new time" });
  }

  private newPublisher(): Publisher {
    return new Publisher(this.ledger, this.fork(), this.recipients);
  }

  /** A source of its own for each concurrent part, so that their timing doesn't change one another's choices. */
  private fork(): Random {
    return new Random(this.random.int(0, 2 ** 31 - 1));
  }
}
