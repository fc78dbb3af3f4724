// Fetches and completes in its own loops, since an idle work() polls at most twice a second.

import { setTimeout as sleep } from "node:timers/promises";
import { PgBoss } from "pg-boss";
import { serveParent } from "./parent.ts";
import { poster, type WorkerOptions } from "./poster.ts";

// While one batch is being sent, another is being fetched and a third completed.
const LOOPS = 3;

await serveParent(async (options: WorkerOptions) => {
  const post = poster(options);
  const boss = await new PgBoss({ connectionString: options.database, supervise: false, schedule: false }).start();
  const loop = async () => {
    for (;;) {
      const jobs = await boss.fetch("webhook", { batchSize: options.concurrency });
      await Promise.all(jobs.map((job) => post(job.data)));
      await (jobs.length > 0
        ? boss.complete(
            "webhook",
            jobs.map((job) => job.id),
          )
        : sleep(50));
    }
  };
  for (let started = 0; started < LOOPS; started++) void loop();
});
