import type { Benchmark } from "../tools/bench.ts";
import { counts } from "./counts.ts";
import { digests } from "./digests.ts";
import { drain } from "./drain.ts";
import { fanOut } from "./fan-out.ts";
import { fiveMillion } from "./five-million.ts";
import { idle } from "./idle.ts";
import { latency } from "./latency.ts";
import { longTransaction } from "./long-transaction.ts";
import { overtake } from "./overtake.ts";
import { pages } from "./pages.ts";
import { publish } from "./publish.ts";
import { reminders } from "./reminders.ts";
import { routes } from "./routes.ts";
import { slowSink } from "./slow-sink.ts";
import { soak } from "./soak.ts";
import { streams } from "./streams.ts";
import { tenMillion, tenMillionWide } from "./ten-million.ts";
import { webPush } from "./web-push.ts";
import { functions } from "./wide/functions.ts";
import { publishing } from "./wide/publishing.ts";
import { allRoutes } from "./wide/routes.ts";
import { sending } from "./wide/sending.ts";

// They run in this order. Those that share a data set come late, so that it sits beside few others.
const USUAL: Record<string, Benchmark> = {
  publish,
  "fan-out": fanOut,
  drain,
  "slow-sink": slowSink,
  latency,
  overtake,
  "web-push": webPush,
  idle,
  digests,
  reminders,
  streams,
  "wide/publishing": publishing,
  "wide/sending": sending,
  pages,
  routes,
  counts,
  "wide/functions": functions,
  "wide/routes": allRoutes,
};

const LONG: Record<string, Benchmark> = {
  "five-million": fiveMillion,
  "long-transaction": longTransaction,
  "ten-million": tenMillion,
  "ten-million-wide": tenMillionWide,
  soak,
};

export const ALL = Object.entries({ ...USUAL, ...LONG });

/** The benchmarks with these names, or in these folders. With no name, all but the long ones. */
export function select(names: string[]): Array<[string, Benchmark]> {
  const matches = (name: string, asked: string) => name === asked || name.startsWith(`${asked}/`);
  const unknown = names.find((asked) => !ALL.some(([name]) => matches(name, asked)));
  if (unknown) throw new Error(`no benchmark is named ${unknown}. There are: ${ALL.map(([name]) => name).join(", ")}`);
  return names.length > 0 ? ALL.filter(([name]) => names.some((asked) => matches(name, asked))) : Object.entries(USUAL);
}
