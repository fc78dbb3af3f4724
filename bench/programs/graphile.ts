import { EventEmitter, once } from "node:events";
import { Logger, run, type WorkerEvents } from "graphile-worker";
import { serveParent } from "./parent.ts";
import { poster, type WorkerOptions } from "./poster.ts";

const BATCHING = { localQueue: { size: 5000 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 };

await serveParent(async (options: WorkerOptions & { batching: boolean }) => {
  const events = new EventEmitter().setMaxListeners(0);
  const listening = once(events, "pool:listen:success");
  await run({
    taskList: { webhook: poster(options) },
    // By default it prints a line for each job.
    logger: new Logger(() => () => {}),
    events: events as WorkerEvents,
    parsedCronItems: [],
    preset: {
      worker: {
        connectionString: options.database,
        concurrentJobs: options.concurrency,
        ...(options.batching && BATCHING),
      },
    },
  });
  await listening;
});
