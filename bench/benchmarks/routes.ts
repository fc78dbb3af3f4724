// The two routes that every page load calls, for ordinary inboxes.

import assert from "node:assert/strict";
import { type Inboxes, inboxes, ORDINARY_ITEMS } from "../contenders/inboxes.ts";
import { type Bench, commas, type Result } from "../tools/bench.ts";
import { openGateway } from "../tools/gateway.ts";
import { median, milliseconds } from "../tools/time.ts";

const CLIENTS = 16;

export async function* routes(bench: Bench, given?: Inboxes): AsyncGenerator<Result> {
  const { db, items, people } = given ?? (await inboxes(bench));
  const gateway = await openGateway(db);
  const tokens = await db.column("select notify.token(n::text) from generate_series(1, least($1, 1000)) n", [people]);

  const expectations = {
    "/v1/notifications": /Dana replied to you/,
    "/v1/counts": RegExp(`"unread": ?${ORDINARY_ITEMS}`),
  };
  for (const [path, expected] of Object.entries(expectations)) {
    let calls = 0;
    const callInTurn = async (count: number) => {
      const times = [];
      while (times.length < count) {
        const token = tokens[calls++ % tokens.length];
        times.push(await milliseconds(async () => assert.match(await gateway.call({ path, token }), expected)));
      }
      return median(times);
    };
    const each = bench.scaled(200);
    const callTogether = () => Promise.all(Array.from({ length: CLIENTS }, () => callInTurn(each)));
    const [latency, rate] = await bench.inTurn(
      [() => callInTurn(bench.scaled(500)), async () => (CLIENTS * each * 1000) / (await milliseconds(callTogether))],
      (measure) => measure(),
    );
    yield { work: `GET ${path} among ${commas(items)}, median`, unit: "ms", ours: latency };
    yield { work: `GET ${path} among ${commas(items)}, ${CLIENTS} clients`, unit: "/s", ours: rate };
  }
}
