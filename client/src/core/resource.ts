import { type Activation, Cell, type Store } from "./store.js";
import { backoff, sleep } from "./time.js";

export interface Snapshot<T> {
  data: T;
  /** True until the first answer, good or bad. */
  loading: boolean;
  /** Why the last refresh failed. It is retried, and `data` stays as it was. */
  error: Error | null;
}

/** An edit to cached data. Applying it to data that already has it must change nothing. */
export type Change<T> = (data: T) => T;

/** Fetches the next value, given the present one. */
type Read<T> = (current: T) => Promise<T>;

/** What the resources of one signed-in user share. */
export interface Session {
  /** Aborts at sign-out. */
  ended: AbortSignal;
  /** Keeps the live connection open. */
  connect: Activation;
}

/** However many changes are announced, a resource is refetched at most this often. */
const REFRESH_GAP_MS = 500;

/** Server data that is kept fresh while it has subscribers, with unsaved changes laid over it. */
export class Resource<T> implements Store<Snapshot<T>> {
  readonly #session: Session;
  readonly #load: Read<T>;
  readonly #cell: Cell<Snapshot<T>>;
  /** In the order made. A saved one waits for those before it, as it may build on them. */
  readonly #edits = new Set<{ change: Change<T>; saved: boolean }>();
  #confirmed: T;
  /** Changes confirmed during the read in flight, whose answer may be older than they are. */
  #overtaking: Change<T>[] | undefined;
  #reads: Promise<unknown> = Promise.resolve();
  #stale = false;
  #refreshing = false;
  #retry = new AbortController();

  readonly get: () => Snapshot<T>;
  readonly subscribe: (listener: () => void) => () => void;

  constructor(session: Session, empty: T, load: Read<T>) {
    this.#session = session;
    this.#load = load;
    this.#confirmed = empty;
    this.#cell = new Cell<Snapshot<T>>({ data: empty, loading: !session.ended.aborted, error: null }, () => {
      this.refresh();
      return session.connect();
    });
    this.get = this.#cell.get;
    this.subscribe = this.#cell.subscribe;
    session.ended.addEventListener("abort", () => {
      this.#confirmed = empty;
      this.#retry.abort();
      this.#cell.set({ data: empty, loading: false, error: null });
    });
  }

  /** Refetches soon, if anybody is watching. */
  refresh(): void {
    this.#stale = true;
    this.#retry.abort();
    if (!this.#refreshing) void this.#catchUp();
  }

  /** Replaces the data with what `read` fetches. Reads take turns. */
  read(read: Read<T>): Promise<void> {
    const done = this.#reads.then(async () => {
      const overtaking: Change<T>[] = (this.#overtaking = []);
      try {
        this.#confirm(applyAll(await read(this.#confirmed), overtaking));
      } finally {
        this.#overtaking = undefined;
      }
    });
    this.#reads = done.catch(() => undefined);
    return done;
  }

  /** Takes a value that the server sent unasked. */
  set(data: T): void {
    this.#overtaking?.push(() => data);
    this.#confirm(data);
  }

  /** Shows `change` at once, and takes it back if `saving` fails. */
  async optimistically(change: Change<T>, saving: Promise<unknown>): Promise<void> {
    const edit = { change, saved: false };
    this.#edits.add(edit);
    this.#show();
    try {
      await saving;
      edit.saved = true;
    } finally {
      if (!edit.saved) this.#edits.delete(edit);
      this.#absorbSaved();
      this.#show();
      // Also after a failure: a request that timed out may still have been applied.
      this.refresh();
    }
  }

  #absorbSaved(): void {
    for (const edit of this.#edits) {
      if (!edit.saved) return;
      this.#edits.delete(edit);
      this.#overtaking?.push(edit.change);
      this.#confirmed = edit.change(this.#confirmed);
    }
  }

  async #catchUp(): Promise<void> {
    const { ended } = this.#session;
    this.#refreshing = true;
    let failures = 0;
    while (this.#stale && this.#cell.observed && !ended.aborted) {
      this.#stale = false;
      this.#retry = new AbortController();
      try {
        await this.read(this.#load);
        failures = 0;
      } catch (error) {
        this.#show({ loading: false, error: error as Error });
        this.#stale = true;
        await sleep(backoff(failures++), this.#retry.signal);
      }
      await sleep(REFRESH_GAP_MS, ended);
    }
    this.#refreshing = false;
  }

  #confirm(data: T): void {
    if (this.#session.ended.aborted) return;
    this.#confirmed = data;
    this.#show({ loading: false, error: null });
  }

  #show(state?: Omit<Snapshot<T>, "data">): void {
    if (this.#session.ended.aborted) return;
    const changes = [...this.#edits].map((edit) => edit.change);
    this.#cell.set({ ...this.get(), ...state, data: applyAll(this.#confirmed, changes) });
  }
}

function applyAll<T>(data: T, changes: Change<T>[]): T {
  return changes.reduce((result, change) => change(result), data);
}
