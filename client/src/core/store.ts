/** A value that changes, in the shape that React's `useSyncExternalStore` takes. */
export interface Store<T> {
  readonly get: () => T;
  /** Calls `listener` after each change, until the function that it returns is called. */
  readonly subscribe: (listener: () => void) => () => void;
}

/** Starts some work, and returns what stops it. */
export type Activation = () => () => void;

/** Runs `activate` while anybody holds it. */
export function shared(activate: Activation): Activation {
  const holders = new Set<symbol>();
  let stop: () => void;
  return () => {
    const holder = Symbol();
    if (holders.add(holder).size === 1) stop = activate();
    return () => {
      if (holders.delete(holder) && holders.size === 0) stop();
    };
  };
}

export class Emitter<T> {
  readonly #listeners = new Set<(value: T) => void>();
  readonly #hold: Activation;

  /** `activate` runs while there are listeners. */
  constructor(activate: Activation) {
    this.#hold = shared(activate);
  }

  get observed(): boolean {
    return this.#listeners.size > 0;
  }

  readonly subscribe = (listener: (value: T) => void): (() => void) => {
    // One listener's error is reported as uncaught, and disturbs neither the others nor the stream.
    const guarded = (value: T) => {
      try {
        listener(value);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    };
    this.#listeners.add(guarded);
    const release = this.#hold();
    return () => {
      this.#listeners.delete(guarded);
      release();
    };
  };

  emit(value: T): void {
    for (const listener of this.#listeners) listener(value);
  }
}

export class Cell<T> extends Emitter<T> implements Store<T> {
  #value: T;

  constructor(value: T, activate: Activation) {
    super(activate);
    this.#value = value;
  }

  readonly get = (): T => this.#value;

  set(value: T): void {
    if (value === this.#value) return;
    this.#value = value;
    this.emit(value);
  }
}
