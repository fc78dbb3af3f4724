import { readFile } from "node:fs/promises";
import pg from "pg";
import { type Action, type ActionName, PEOPLE } from "../model.ts";

/** The kind that each action publishes, and any more arguments of `notify.publish`. */
export const ACTIONS: Record<ActionName, { kind: string; more?: Record<string, string> }> = {
  comment: { kind: "comment_reply" },
  like: { kind: "post_like", more: { subject: "post/1" } },
  assign: { kind: "task_assigned", more: { status: "open" } },
  invoice: { kind: "invoice_sent" },
};

export async function setUp(pool: pg.Pool, urls: Record<"app" | "gateway" | "smtp", string>): Promise<void> {
  const script = await readFile(new URL("setup.sql", import.meta.url), "utf8");
  await pool.query(`set demo.url = ${pg.escapeLiteral(`${urls.app}/#`)}; ${script}`);
  await pool.query("select notify.configure('public_url', $1)", [urls.gateway]);
  await pool.query("select notify.set_provider('mail', 'smtp', $1)", [
    { url: urls.smtp, from: "Acme <hello@acme.test>" },
  ]);
  for (const [id, name] of Object.entries(PEOPLE)) {
    await pool.query("select notify.set_recipient($1, name => $2, email => $3)", [id, name, `${id}@acme.test`]);
  }
}

/** Records an action and publishes it, in one transaction. Returns the SQL that it ran, for the page to show. */
export async function act(pool: pg.Pool, name: ActionName, action: Action): Promise<string> {
  const { actor, recipient, text, rollBack } = action;
  const { kind, more } = ACTIONS[name];
  const quote = pg.escapeLiteral;
  const connection = await pool.connect();
  const transcript: string[] = [];
  const run = (sql: string) => {
    transcript.push(`${sql};`);
    return connection.query<{ id: string }>(sql);
  };

  try {
    await run("begin");
    const values = [actor, text].map(quote).join(", ");
    const { rows } = await run(`insert into activity (actor, text)\nvalues (${values})\nreturning id`);
    const data = JSON.stringify({ id: Number(rows[0]?.id), author: PEOPLE[actor], text }, null, 4).replace(
      /\n}$/,
      "\n  }",
    );
    const named = Object.entries({ actor, ...more }).map(([argument, value]) => `${argument} => ${quote(value)}`);
    const args = [`${quote(recipient)}, ${quote(kind)}`, quote(data), ...named].join(",\n  ");
    await run(`select notify.publish(\n  ${args})`);
    await run(rollBack ? "rollback" : "commit");
    connection.release();
  } catch (error) {
    // Closing the connection rolls back.
    connection.release(true);
    throw error;
  }
  return transcript.join("\n");
}
