/** Runs `lead` in one of the browser's tabs at a time. When that tab closes, the next takes over. */
export class Election {
  readonly #name: string;
  readonly #lead: (stop: AbortSignal) => Promise<void>;
  readonly #stop: AbortSignal;
  #candidacy = new AbortController();

  constructor(name: string, lead: (stop: AbortSignal) => Promise<void>, stop: AbortSignal) {
    this.#name = name;
    this.#lead = lead;
    this.#stop = stop;
    this.#stand(false);
  }

  /** Takes the lead from a tab that holds it but doesn't run, as phones suspend those in the background. */
  seize(): void {
    this.#stand(true);
  }

  #stand(steal: boolean): void {
    this.#candidacy.abort();
    this.#candidacy = new AbortController();
    const signal = AbortSignal.any([this.#stop, this.#candidacy.signal]);
    navigator.locks
      .request(this.#name, steal ? { steal } : { signal }, () => this.#lead(signal))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        const stolen = error instanceof DOMException && error.name === "AbortError";
        // A browser that blocks storage refuses locks too, and then each tab is on its own.
        if (stolen) this.#stand(false);
        else void this.#lead(signal);
      });
  }
}
