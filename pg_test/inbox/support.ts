import { type Row, type Session, until } from "../harness/index.ts";

/** Publishes to alice, unless told otherwise. With no kind defined, the title is the data's. */
export function publish(session: Session, title: string, more: Row = {}): Promise<string> {
  return session.call("publish", { recipient: "alice", kind: "note", data: { title }, ...more });
}

export function feed(session: Session, more: Row = {}): Promise<Row> {
  return session.call("feed", { recipient: "alice", ...more });
}

export const titlesOf = (items: Row[]): string[] => items.map((item) => item.title);

export async function titles(session: Session, more: Row = {}): Promise<string[]> {
  return titlesOf((await feed(session, more)).items);
}

/** Every entry from the cursor on. */
export async function everyPage(session: Session, more: Row = {}): Promise<Row[]> {
  const page = await feed(session, more);
  return page.next_cursor
    ? [...page.items, ...(await everyPage(session, { ...more, cursor: page.next_cursor }))]
    : page.items;
}

/** Calls a function that returns a table, for alice. */
export function rowsOf(session: Session, table: string, more: Row = {}): Promise<Row[]> {
  const args = { recipient: "alice", ...more };
  const list = Object.keys(args).map((name, index) => `${name} => $${index + 1}`);
  return session.rows(`select * from notify.${table}(${list.join(", ")})`, Object.values(args));
}

export async function counts(session: Session, more: Row = {}): Promise<Row> {
  return (await rowsOf(session, "counts", more))[0]!;
}

export function mark(session: Session, name: string, ids: string[], more: Row = {}): Promise<number> {
  return session.call(name, { recipient: "alice", ids, ...more });
}

/** Publishes the titles 1 to `count` to alice in one statement. `more` is SQL, and may use `n`. */
export function publishSeries(session: Session, count: number, more = ""): Promise<string[]> {
  return session.column(
    `select notify.publish('alice', 'note', jsonb_build_object('title', n::text) ${more && `, ${more}`})
     from generate_series(1, $1) n`,
    [count],
  );
}

/** Waits until this many of the database's sessions are waiting for a lock. */
export function blocked(observer: Session, count = 1): Promise<unknown> {
  const sql =
    "select count(*) = $1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  return until(() => observer.value(sql, [count]));
}

/** Fixes a starting point. Each call of the result catches up, with titles in place of items. */
export async function follow(session: Session) {
  let { cursor } = await session.call("catch_up", { recipient: "alice" });
  return async (on = session) => {
    const news = await on.call("catch_up", { recipient: "alice", cursor });
    cursor = news.cursor;
    return { ...news, items: titlesOf(news.items), signals: titlesOf(news.signals) };
  };
}
