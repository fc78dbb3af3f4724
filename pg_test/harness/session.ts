import assert from "node:assert/strict";
import pg from "pg";
import { defer } from "./cleanup.ts";

export type Row = Record<string, any>;

// Counts are bigint, and read better in an assertion as numbers.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : text));

/** One connection, which is opened on first use and again after it is lost. */
export class Session {
  /** The NOTICE and WARNING messages that it received. */
  readonly notices: Array<Pick<pg.DatabaseError, "severity" | "code" | "detail" | "hint"> & { message?: string }> = [];
  /** What arrived on the channels that it listens to. */
  readonly notifications: pg.Notification[] = [];
  private connection?: Promise<pg.Client>;
  private latest: Promise<unknown> = Promise.resolve();
  readonly url: string;

  constructor(url: string) {
    this.url = url;
  }

  get user(): string {
    return decodeURIComponent(new URL(this.url).username);
  }

  /** Runs statements in the order of the calls. Without parameters, `sql` may hold several. */
  query(sql: string, params?: unknown[]): Promise<pg.QueryResult<Row>> {
    const result = this.latest.then(async () => (await this.client()).query<Row>(sql, params));
    this.latest = result.catch(() => {});
    return result;
  }

  /** The rows of the last statement. */
  async rows(sql: string, params?: unknown[]): Promise<Row[]> {
    return [await this.query(sql, params)].flat().at(-1)?.rows ?? [];
  }

  /** The only row. */
  async row(sql: string, params?: unknown[]): Promise<Row> {
    const rows = await this.rows(sql, params);
    assert(rows[0] && rows.length === 1, `expected one row and got ${rows.length} from: ${sql}`);
    return rows[0];
  }

  /** The first column of the only row. */
  async value(sql: string, params?: unknown[]): Promise<any> {
    return Object.values(await this.row(sql, params))[0];
  }

  /** The first column of every row. */
  async column(sql: string, params?: unknown[]): Promise<any[]> {
    return (await this.rows(sql, params)).map((row) => Object.values(row)[0]);
  }

  /** Calls a function of schema notify that returns one value, with named arguments. */
  call(name: string, args: Row = {}): Promise<any> {
    const list = Object.keys(args).map((key, index) => `"${key}" => $${index + 1}`);
    return this.value(`select notify.${name}(${list.join(", ")})`, Object.values(args));
  }

  /** The error of a statement that must fail. */
  async error(sql: string, params?: unknown[]): Promise<pg.DatabaseError> {
    try {
      await this.query(sql, params);
    } catch (error) {
      if (error instanceof pg.DatabaseError) return error;
      throw error;
    }
    assert.fail(`expected an error from: ${sql}`);
  }

  /** Asserts that a statement fails with this SQLSTATE, a message that matches, and a hint. */
  async refuses(sql: string, code: string, message: RegExp, params?: unknown[]): Promise<pg.DatabaseError> {
    const error = await this.error(sql, params);
    assert.match(error.message, message);
    assert.equal(error.code, code, `SQLSTATE ${error.code}, not ${code}: ${error.message}`);
    assert(error.hint, `no hint with: ${error.message}`);
    return error;
  }

  async close(): Promise<void> {
    const client = await this.connection?.catch(() => undefined);
    this.connection = undefined;
    await client?.end();
  }

  /** The node-postgres client. */
  client(): Promise<pg.Client> {
    if (this.connection) return this.connection;
    const client = new pg.Client({ connectionString: this.url, types });
    const forget = () => {
      if (this.connection === connection) this.connection = undefined;
    };
    client.on("error", forget).on("end", forget);
    client.on("notice", (notice) => this.notices.push(notice));
    client.on("notification", (notification) => this.notifications.push(notification));
    const connection = client.connect().then(() => client);
    connection.catch(forget);
    return (this.connection = connection);
  }
}

/** A session that is closed with the current scope. */
export function connect(url: string): Session {
  const session = new Session(url);
  defer(() => session.close());
  return session;
}
