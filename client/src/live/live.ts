import type { Gateway } from "../core/gateway.js";
import { Election } from "./election.js";
import type { Connection, LiveEvent, Report } from "./events.js";
import { poll } from "./poll.js";
import { streamOrPoll } from "./transport.js";

export interface LiveOptions {
  /** `poll` never opens a stream. */
  transport?: "auto" | "poll";
  /** Milliseconds between polls while the user is active; 15,000 by default. */
  pollInterval?: number;
}

/** A tab says `active` when it opens or is used, and the leading tab answers with the state of its connection. */
type Message = LiveEvent | { type: "active" };

const ACTIVE_GAP_MS = 1000;
const ANSWER_MS = 5000;

/** One connection to the gateway for all the tabs that share a `name`, until `stop`. */
export class Live {
  readonly #report: (event: LiveEvent, leading: boolean) => void;
  readonly #stop: AbortSignal;
  readonly #tabs: BroadcastChannel | undefined;
  readonly #election: Election | undefined;
  /** Aborts when this tab stops leading. */
  #term = AbortSignal.abort();
  #connection: Connection = "connecting";
  #lastEventId: string | undefined;
  #activeAt = Date.now();
  #announcedAt = -Infinity;
  #unanswered: ReturnType<typeof setTimeout> | undefined;

  constructor(
    name: string,
    gateway: Gateway,
    { transport, pollInterval = 15_000 }: LiveOptions,
    report: (event: LiveEvent, leading: boolean) => void,
    stop: AbortSignal,
  ) {
    this.#report = report;
    this.#stop = stop;
    const inPage = "document" in globalThis;
    const canShare = inPage && "locks" in navigator;
    // Plain HTTP has no locks, and a stream in each tab would use up the host's six connections.
    const polls = transport === "poll" || (inPage && !canShare);
    const pace = { interval: pollInterval, activeAt: () => (inPage ? this.#activeAt : Date.now()) };

    const lead = (term: AbortSignal) => {
      this.#term = term;
      const share: Report = (event) => {
        if (term.aborted || (event.type === "connection" && event.connection === this.#connection)) return;
        this.#tabs?.postMessage(event);
        this.#accept(event, true);
      };
      share({ type: "connection", connection: "connecting" });
      return polls
        ? poll(gateway, pace, share, term)
        : streamOrPoll(gateway, pace, () => this.#lastEventId, share, term);
    };

    if (canShare) {
      this.#tabs = new BroadcastChannel(name);
      this.#tabs.onmessage = ({ data }: MessageEvent<Message>) => {
        this.#hear(data);
      };
      this.#election = new Election(name, lead, stop);
    } else {
      void lead(stop);
    }
    if (inPage) this.#watchUser();
    stop.addEventListener("abort", () => {
      clearTimeout(this.#unanswered);
      this.#tabs?.close();
    });
  }

  #accept(event: LiveEvent, leading: boolean): void {
    if (event.type === "connection") this.#connection = event.connection;
    else this.#lastEventId = event.id ?? this.#lastEventId;
    this.#report(event, leading);
  }

  #hear(message: Message): void {
    if (message.type === "active") {
      this.#activeAt = Date.now();
      if (!this.#term.aborted) this.#tabs?.postMessage({ type: "connection", connection: this.#connection });
    } else {
      clearTimeout(this.#unanswered);
      this.#unanswered = undefined;
      this.#accept(message, false);
    }
  }

  #watchUser(): void {
    for (const type of ["pointermove", "pointerdown", "keydown", "visibilitychange"]) {
      const onActivity = () => {
        if (!document.hidden) this.#announce();
      };
      document.addEventListener(type, onActivity, { signal: this.#stop, passive: true, capture: true });
    }
    this.#announce();
  }

  #announce(): void {
    this.#activeAt = Date.now();
    if (!this.#term.aborted || this.#activeAt - this.#announcedAt < ACTIVE_GAP_MS) return;
    this.#announcedAt = this.#activeAt;
    this.#tabs?.postMessage({ type: "active" });
    this.#unanswered ??= setTimeout(() => {
      this.#unanswered = undefined;
      if (this.#term.aborted) this.#election?.seize();
    }, ANSWER_MS);
  }
}
