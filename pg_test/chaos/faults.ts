import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Database, type Random, until } from "../harness/index.ts";
import type { Behaviour, Providers } from "./providers.ts";

/** What a fault can act on. */
export interface Scene {
  /** The database on the current primary. */
  db: Database;
  random: Random;
  providers: Providers;
  /** Starts a transaction that publishes and then stays open across the next faults. */
  holdTransaction(): void;
}

type Fault = (scene: Scene) => unknown;

const backendPid = ({ db }: Scene) =>
  until(async () => {
    const sql = "select pid from pg_stat_activity where datname = $1 and query like 'begin;%' order by random()";
    return (await db.cluster.admin.column(sql, [db.name]))[0];
  });

const misbehave =
  (...behaviours: Behaviour[]): Fault =>
  async ({ providers, random }) => {
    providers.behaviours = behaviours;
    await sleep(random.int(100, 500));
    // Some outages last into the next fault.
    if (random.chance(0.7)) providers.behaviours = ["healthy"];
  };

/** Replication is synchronous by the time of the crash, as otherwise Postgres itself may lose commits. */
async function failOver(scene: Scene): Promise<void> {
  const primary = scene.db.cluster;
  const standby = await primary.standby();
  await primary.reload({ synchronous_standby_names: "*" });
  await until(() => primary.admin.value("select sync_state = 'sync' from pg_stat_replication"));
  await sleep(scene.random.int(100, 300));
  await standby.catchUp(primary);
  await primary.stop("immediate");
  await standby.promote();
  rmSync(primary.dataDirectory, { recursive: true });
  scene.db = standby.open(scene.db.name);
}

export const FAULTS = {
  "terminate the worker": ({ db }) => db.killWorker("SIGTERM"),
  "kill the worker": ({ db }) => db.killWorker("SIGKILL"),
  "terminate the launcher": async ({ db }) => db.cluster.kill(await db.cluster.launcherPid()),
  "terminate a backend": async (scene) => scene.db.cluster.kill(await backendPid(scene)),
  "kill a backend": async (scene) => scene.db.cluster.kill(await backendPid(scene), "SIGKILL"),
  "kill the postmaster": ({ db }) => db.cluster.restart("kill"),
  "restart at once": ({ db }) => db.cluster.restart("immediate"),
  "restart cleanly": ({ db }) => db.cluster.restart("fast"),
  "fail over": failOver,
  "reload settings": ({ db, random }) => db.cluster.reload({ work_mem: `${random.int(1, 8)}MB` }),
  "hold a transaction": (scene) => scene.holdTransaction(),
  "providers hang": misbehave("hang"),
  "providers flap": misbehave("healthy", "fail"),
  "providers throttle": misbehave("healthy", "throttle"),
  "providers lie": misbehave("healthy", "lie"),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

/** Deals faults from shuffled decks, so that even a short run has one of each. */
export function schedule(count: number, random: Random, deck = Object.keys(FAULTS) as FaultName[]): FaultName[] {
  const faults = random.shuffle(deck);
  // A failover copies the whole cluster, so later decks seldom have one.
  while (faults.length < count) {
    faults.push(
      ...random.shuffle(deck).filter((name) => name !== "fail over" || deck.length === 1 || random.chance(0.15)),
    );
  }
  return faults.slice(0, count);
}
