import { once } from "node:events";
import { connect } from "node:net";
import { afterEach, expect, test } from "vitest";
import { cleanUp } from "../../pg_test/harness/index.ts";
import { data, probeData } from "../contenders/data.ts";
import { Sink } from "./sink.ts";
import { sleep } from "./time.ts";

afterEach(() => cleanUp());

const post = (body: string) => `POST / HTTP/1.1\r\ncontent-length: ${body.length}\r\n\r\n${body}`;

test("counts a request once it is whole, however it is split, and times probes apart", async () => {
  const sink = await Sink.start();
  const socket = connect(Number(new URL(sink.url).port), "127.0.0.1").setNoDelay();
  const request = post(data(60_000));
  for (const piece of [request.slice(0, 34), request.slice(34, -1)]) {
    socket.write(piece);
    await sleep(20);
    expect((await sink.tally()).messages).toBe(0);
  }
  socket.write(request.slice(-1));
  await once(socket, "data");

  const probe = post(probeData());
  await sleep(50);
  socket.end(probe);
  const [latency] = await sink.latencies(1);
  expect(latency).toBeGreaterThan(45);
  expect(latency).toBeLessThan(30_000);
  expect(await sink.tally()).toMatchObject({ messages: 1, signed: 0, probes: 0 });
});

test.each([150, 2000, 60_000])("data has exactly %d bytes", (bytes) => {
  expect(data(bytes)).toHaveLength(bytes);
});
