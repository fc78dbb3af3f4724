import { join } from "node:path";
import { expect, test } from "vitest";
import { run, startCluster, startPgBouncer } from "../harness/index.ts";
import { counts, everyPage, follow, mark, publish } from "./support.ts";

const cluster = await startCluster();

test("node-postgres clients that share two pooled connections each keep to their own inbox", async () => {
  const db = await cluster.database();
  const [app, reader] = [await db.role("app"), await db.role("recipient")];
  const pool = await startPgBouncer(db, { default_pool_size: 2 });
  const next = await follow(pool.connect(app.user));
  await Promise.all(
    ["alice", "bob", "cy", "di", "ed"].map(async (recipient) => {
      const [writer, own] = [pool.connect(app.user), pool.connect(reader.user)];
      for (let round = 1; round <= 8; round++) {
        await writer.query("begin");
        const id = await publish(writer, recipient, { recipient, key: `${round}`, revision: 1 });
        await writer.query("commit");
        await own.query("begin");
        await own.query("select set_config('easy_ping.recipient', $1, true)", [recipient]);
        expect(await own.column("select title from notify.my_inbox")).toEqual(Array(round).fill(recipient));
        if (round % 2) await mark(own, "mark_read", [id], { recipient });
        await own.query("commit");
        expect(await own.rows("select from notify.my_inbox")).toEqual([]);
      }
      expect(await everyPage(writer, { recipient, page_size: 3 })).toHaveLength(8);
      expect((await counts(writer, { recipient })).unread).toBe(4);
    }),
  );
  expect((await next()).items).toHaveLength(4);
});

test("psycopg publishes and reads with bound parameters, through PgBouncer", async () => {
  const db = await cluster.database();
  const { user } = await db.role("app");
  const { stdout } = await run("/usr/bin/python3", [
    join(import.meta.dirname, "drivers.py"),
    (await startPgBouncer(db)).url(user),
  ]);
  expect(JSON.parse(stdout)).toEqual({
    titles: ["two", "one"],
    marked: 1,
    marked_as_text: 1,
    unread: 1,
    rest: 1,
    rows: 2,
  });
});
