// The application: sessions that publish, revise, withdraw and roll back, and never stop for a fault.

import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { type Database, type Random, Session } from "../harness/index.ts";
import { type Ledger, TITLE, type Write } from "./ledger.ts";
import type { Providers } from "./providers.ts";

/** The server is going down, is not up yet, or was told to end this session. */
const EXPECTED_SQLSTATE = /^(57P0|08)/;

export async function configure(db: Database, providers: Providers, recipients: number): Promise<void> {
  await db.query(`
    create table commits (transaction int primary key);
    select notify.set_provider('hook', 'webhook', '{"url": "${providers.webhookUrl}", "timeout": 2}');
    select notify.set_provider('mail', 'smtp', '{"url": "${providers.smtpUrl}", "from": "hi@acme.test", "timeout": 2}');
    select notify.define_kind('event', channels => '{inbox,webhook}', title => '${TITLE}');
    select notify.define_kind('letter', channels => '{inbox,email}', title => '${TITLE}');
    select notify.define_kind('news', channels => '{inbox,email}', title => '${TITLE}');
    select notify.set_route('news', 'email', digest => 'hourly');
    select count(notify.set_recipient('u' || n, email => 'u' || n || '@example.test'))
    from generate_series(1, ${recipients}) n`);
}

/** One call of the SQL API. */
interface Call {
  kind: string;
  recipients: string[];
  key: string;
  revision: number;
  withdrawn: boolean;
}

function toSql({ kind, recipients, key, revision, withdrawn }: Call): string {
  const identity = `key => '${key}', revision => ${revision}`;
  if (withdrawn) return `select notify.withdraw('${recipients[0]}', '${kind}', ${identity});`;
  const to = recipients.length > 1 ? `publish_many('{${recipients}}'` : `publish('${recipients[0]}'`;
  return `select notify.${to}, '${kind}', '${JSON.stringify({ key, revision })}', ${identity});`;
}

export class Publisher {
  private session?: Session;
  /** The latest call on each of the few items that may yet be revised. */
  private readonly revisable: Call[] = [];
  private readonly ledger: Ledger;
  private readonly random: Random;
  private readonly recipients: number;

  constructor(ledger: Ledger, random: Random, recipients: number) {
    this.ledger = ledger;
    this.random = random;
    this.recipients = recipients;
  }

  /** Runs one transaction. It goes as one string, so that no part can run on a later connection. */
  async transact(url: string, { fanOut = true, seconds = 0 } = {}): Promise<void> {
    const { ledger, random } = this;
    if (this.session?.url !== url) {
      await this.close();
      this.session = new Session(url);
    }
    const transaction = ledger.begin();
    const calls = Array.from({ length: random.int(1, 3) }, (_, index) =>
      this.nextCall(`${transaction}x${index}`, fanOut),
    );
    for (const { recipients, key, revision, withdrawn } of calls) {
      ledger.writes.push(
        ...recipients.map((recipient): Write => ({ transaction, recipient, key, revision, withdrawn })),
      );
    }
    // The ledger leaves this out, so the checker objects if it shows anywhere.
    const undone = random.chance(0.1) ? `savepoint s; ${toSql(this.newItem(`${transaction}u`))} rollback to s;` : "";
    const commit = random.chance(0.9);

    try {
      await this.session.query(`begin; insert into commits values (${transaction}); ${calls.map(toSql).join("")}
        ${undone} select pg_sleep(${seconds}); ${commit ? "commit" : "rollback"}`);
      ledger.endings[transaction] = commit ? "committed" : "rolled back";
      if (commit) ledger.published += calls.flatMap((call) => (call.revision === 1 ? call.recipients : [])).length;
    } catch (error) {
      if (error instanceof pg.DatabaseError && !EXPECTED_SQLSTATE.test(error.code ?? "")) {
        ledger.errors.push(`transaction ${transaction} failed with ${error.code}: ${error.message}`);
      }
      await this.close();
      await sleep(50);
    }
  }

  async close(): Promise<void> {
    await this.session?.close();
  }

  private nextCall(key: string, fanOut: boolean): Call {
    const { random, revisable } = this;
    if (fanOut && random.chance(0.2)) {
      const size = random.int(2, Math.min(this.recipients / 10, 200));
      const first = random.int(1, this.recipients - size);
      return {
        ...this.newItem(key),
        kind: "event",
        recipients: Array.from({ length: size }, (_, n) => `u${first + n}`),
      };
    }
    const earlier = revisable.length > 8 ? revisable.splice(random.int(0, 8), 1)[0] : undefined;
    const call =
      earlier && random.chance(0.4)
        ? { ...earlier, revision: earlier.revision + 1, withdrawn: random.chance(0.3) }
        : this.newItem(key);
    if (!call.withdrawn) revisable.push(call);
    return call;
  }

  private newItem(key: string): Call {
    const kind = this.random.pick(["event", "event", "letter", "news"]);
    return { kind, recipients: [`u${this.random.int(1, this.recipients)}`], key, revision: 1, withdrawn: false };
  }
}
