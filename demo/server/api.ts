import express, { type ErrorRequestHandler } from "express";
import type pg from "pg";
import { type Action, type ActionName, type Mail, PEOPLE } from "../model.ts";
import { act, ACTIONS } from "./database.ts";

export function api(pool: pg.Pool, mails: Mail[]): express.Express {
  const app = express().use(express.json());

  // A real application takes the recipient from its own session. Here you may be anybody.
  app.get("/token/:person", async ({ params }, response) => {
    const { rows } = await pool.query<{ token: string }>("select notify.token($1) as token", [params.person]);
    response.type("text").send(rows[0]?.token);
  });

  app.get("/mail/:person", ({ params }, response) => {
    response.json(mails.filter((mail) => mail.to.includes(`${params.person}@acme.test`)));
  });

  app.post("/actions/:name", async ({ params: { name }, body }, response) => {
    const { actor = "", recipient = "", text } = (body ?? {}) as Partial<Action>;
    const known = Object.hasOwn(ACTIONS, name) && Object.hasOwn(PEOPLE, actor) && Object.hasOwn(PEOPLE, recipient);
    if (known && typeof text === "string") response.type("text").send(await act(pool, name as ActionName, body));
    else response.status(400).type("text").send("An action needs a known name, actor and recipient, and a text.");
  });

  const showError: ErrorRequestHandler = (error: Error & { status?: number }, _request, response, next) => {
    if (response.headersSent) next(error);
    else
      response
        .status(error.status ?? 500)
        .type("text")
        .send(error.message);
  };
  return app.use(showError);
}
