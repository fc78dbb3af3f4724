import { Logger, runMigrations } from "graphile-worker";
import { Program } from "../tools/program.ts";
import type { Contender } from "./contender.ts";
import { floor, INBOX_TABLE, withJobs } from "./floor.ts";

const graphileWorker = (name: string, batching: boolean): Contender => ({
  name,
  publishSql: withJobs(floor.publishSql, "select (graphile_worker.add_job('webhook', payload)).id from item"),
  fanOutSql: withJobs(
    floor.fanOutSql,
    `select count(*) from graphile_worker.add_jobs(array(
       select ('webhook', payload, null, null, null, null, null, null)::graphile_worker.job_spec from item))`,
  ),
  countSql: `select (select count(*) from inbox) as items, (select count(*) from graphile_worker.jobs) as unsent`,

  async install(db) {
    await db.query(INBOX_TABLE);
    await runMigrations({ connectionString: db.url, logger: new Logger(() => () => {}) });
    // If autovacuum sees its queue empty after the warm-up, its next fetch gets a plan that takes minutes.
    await db.query(`alter table graphile_worker._private_jobs set (autovacuum_analyze_threshold = 50000,
                      autovacuum_vacuum_threshold = 50000, autovacuum_vacuum_insert_threshold = 50000)`);
  },

  async startWorker(db, { sink, concurrency }) {
    const worker = new Program("graphile");
    await worker.ask({ database: db.url, sink: sink.url, concurrency, batching });
    return worker.pid;
  },
});

/** With a local queue and batched completions, which is how it drains fastest. */
export const graphile = graphileWorker("Graphile", true);
export const graphileUnbatched = graphileWorker("Graphile, unbatched", false);
