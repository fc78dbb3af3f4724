import { PgBoss } from "pg-boss";
import { Program } from "../tools/program.ts";
import type { Contender } from "./contender.ts";
import { floor, INBOX_TABLE, withJobs } from "./floor.ts";

// Straight into its table, which is faster than sending the jobs through its client.
const ENQUEUE = "insert into pgboss.job (name, data) select 'webhook', payload from item";

export const pgBoss: Contender = {
  name: "pg-boss",
  publishSql: withJobs(floor.publishSql, ENQUEUE),
  fanOutSql: withJobs(floor.fanOutSql, ENQUEUE),
  countSql: `select (select count(*) from inbox) as items,
                    (select count(*) from pgboss.job where state <> 'completed') as unsent`,

  async install(db) {
    await db.query(INBOX_TABLE);
    const boss = await new PgBoss({ connectionString: db.url, supervise: false, schedule: false }).start();
    await boss.createQueue("webhook");
    await boss.stop({ graceful: false });
  },

  async startWorker(db, { sink, concurrency }) {
    const worker = new Program("pg-boss");
    await worker.ask({ database: db.url, sink: sink.url, concurrency });
    return worker.pid;
  },
};
