import type { Counts, Page, PageQuery } from "./types.js";

/** Gets a token from the application's server. Called again whenever the last one may have expired. */
export type TokenSource = () => string | Promise<string>;

export interface GatewayOptions {
  /** Where the gateway is, such as `/notify` or `https://notify.acme.test`. */
  url: string;
  /** Leave it out to use the `easy_ping_token` cookie. */
  token?: TokenSource;
}

/** The gateway, or a proxy in front of it, refused a request. */
export class GatewayError extends Error {
  override readonly name = "GatewayError";
  readonly status: number;
  readonly hint: string | undefined;

  constructor(status: number, message: string, hint?: string) {
    super(message);
    this.status = status;
    this.hint = hint;
  }
}

/** Whether `error` is a refusal with this HTTP status. */
export function refused(error: unknown, status: number): boolean {
  return error instanceof GatewayError && error.status === status;
}

interface Call {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

const TIMEOUT_MS = 20_000;
export const DEFAULT_PAGE_SIZE = 20;

/** Authenticated requests to the gateway, until `ended` aborts. */
export class Gateway {
  readonly #url: string;
  readonly #source: TokenSource | undefined;
  readonly #ended: AbortSignal | undefined;
  #token: Promise<string> | undefined;

  constructor({ url, token }: GatewayOptions, ended?: AbortSignal) {
    this.#url = url.replace(/\/+$/, "");
    this.#source = token;
    this.#ended = ended;
  }

  counts(): Promise<Counts> {
    return this.request("GET", "counts");
  }

  page<Kinds>({ pageSize = DEFAULT_PAGE_SIZE, ...query }: PageQuery<Kinds>): Promise<Page<Kinds>> {
    const given = Object.entries({ ...query, page_size: pageSize }).filter(([, value]) => value);
    const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    return this.request("GET", `notifications?${search.toString()}`);
  }

  async request<T>(method: string, path: string, body?: object): Promise<T> {
    const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await this.open(path, { method, ...json, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return (await response.json()) as T;
  }

  /** The successful response, after renewing the token once if need be. */
  async open(path: string, call: Call): Promise<Response> {
    const signal = this.#ended ? AbortSignal.any([call.signal, this.#ended]) : call.signal;
    let response = await this.#send(path, { ...call, signal });
    if (response.status === 401 && this.#source) response = await this.#send(path, { ...call, signal });
    if (!response.ok) throw await refusal(response);
    return response;
  }

  forgetToken(): void {
    this.#token = undefined;
  }

  async #send(path: string, call: Call): Promise<Response> {
    call.signal.throwIfAborted();
    const token = this.#source && (this.#token ??= Promise.resolve(this.#source()));
    // Requests that fail together share one renewal.
    const discard = () => {
      if (this.#token === token) this.forgetToken();
    };
    const headers = new Headers(call.headers);
    try {
      if (token) headers.set("Authorization", `Bearer ${await unlessAborted(token, call.signal)}`);
    } catch (error) {
      discard();
      throw error;
    }
    const response = await fetch(`${this.#url}/v1/${path}`, {
      ...call,
      headers,
      credentials: token ? "same-origin" : "include",
      // Otherwise the browser's cache makes equal requests from several tabs wait for each other.
      cache: "no-store",
    });
    if (response.status === 401) discard();
    return response;
  }
}

async function refusal(response: Response): Promise<GatewayError> {
  // A proxy's error page is not JSON.
  const { error, hint } = (await response.json().catch(() => ({}))) as { error?: string; hint?: string };
  return new GatewayError(response.status, error ?? `${response.url} answered ${String(response.status)}`, hint);
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => {
      reject(signal.reason as Error);
    });
    work.then(resolve, reject);
  });
}
