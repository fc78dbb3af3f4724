// batch_window gathers one kind's items by subject.

import { expect, test } from "vitest";
import { setUp, time } from "./app.ts";

const { startApp } = await setUp();

test("20 sessions publishing at once for two people and two subjects make four messages", async () => {
  const app = await startApp("the worker");
  await app.route({ batch_window: "10 minutes" });
  const pairs = ["alice", "bob"].flatMap((recipient) => ["x", "y"].map((subject) => ({ recipient, subject })));
  const texts = ({ recipient, subject }) => [1, 2, 3, 4, 5].map((n) => `${recipient}-${subject}${n}`);
  const calls = pairs.flatMap((pair) => texts(pair).map((text) => ({ ...pair, kind: "reply", data: { text } })));
  const sessions = calls.map(() => app.db.connect());
  await Promise.all(sessions.map((session) => session.client()));
  await Promise.all(calls.map((call, n) => sessions[n].call("publish", call)));

  expect(await app.at("00:09")).toEqual([]);
  await app.db.setClock(time("00:11"));
  const sent = (await app.messages()).map(({ recipient, title }) => [
    recipient,
    ...title.slice(1, -1).split(" ").sort(),
  ]);
  expect(sent.sort()).toEqual(pairs.map((pair) => [pair.recipient, ...texts(pair)]));
  expect(await app.at("01:00")).toEqual([]);
});

test("the first item opens the window, and one after it opens the next", async () => {
  const app = await startApp();
  await app.route({ kind: null, batch_window: "10 minutes" });
  await app.publish("a");
  await app.at("00:08");
  await app.publish("b");
  await app.publish("other kind", { kind: "news" });
  await app.read(await app.publish("read"));
  expect(await app.at("00:11")).toEqual(["[b a]"]);
  await app.publish("c");
  expect(await app.at("00:20")).toEqual(["other kind"]);
  expect(await app.at("00:22")).toEqual(["c"]);
});

test("one run() after the window finds the whole batch", async () => {
  const app = await startApp();
  await app.route({ batch_window: "10 minutes" });
  await app.publish("a");
  await app.at("00:01");
  await app.publish("b");
  await app.db.setClock(time("00:30"));
  expect(await app.sent()).toEqual(["[b a]"]);
});

test("a kind whose template is written for groups words its own batches, of one item too", async () => {
  const app = await startApp();
  const title = "{{ count }} from {{ actors | join(', ') }}";
  await app.db.call("define_kind", { kind: "reply", channels: ["email"], title });
  await app.route({ batch_window: "10 minutes" });
  for (const [n, actor] of ["dana", "eve", "dana"].entries()) await app.publish(`${n}`, { actor, subject: "x" });
  await app.publish("3", { actor: "finn", subject: "y" });
  expect(await app.at("00:11")).toEqual(["1 from finn", "3 from dana, eve"]);
});

test("a digest comes before a batch", async () => {
  const app = await startApp();
  await app.route({ batch_window: "10 minutes" });
  await app.prefer({ digest: "hourly" });
  await app.publish("a", { subject: "x" });
  await app.publish("b", { subject: "y" });
  expect(await app.at("00:30")).toEqual([]);
  expect(await app.at("01:00")).toEqual(["[b a]"]);
});
