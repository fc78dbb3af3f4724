import { type ReactNode, useEffect, useRef, useState } from "react";
import type { AnyKinds, Filter } from "../core/types.js";
import { useConnection, useNotifications } from "./hooks.js";
import { useRowFocus } from "./keyboard.js";
import { type CommonProps, labelsOf, rootClass } from "./props.js";
import { Row, type RowOptions } from "./Row.js";
import { Placeholder, Problem, useAttempt } from "./Status.js";
import { useNow } from "./Time.js";

export interface InboxProps<Kinds = AnyKinds> extends CommonProps<Kinds>, RowOptions<Kinds> {
  filter?: Pick<Filter<Kinds>, "kind" | "status" | "pageSize">;
  /** More controls for the header. */
  actions?: ReactNode;
}

const VIEWS = {
  all: { filter: {}, empty: "emptyAll" },
  unread: { filter: { unread: true }, empty: "emptyUnread" },
  archived: { filter: { archived: true }, empty: "emptyArchived" },
} as const;
type View = keyof typeof VIEWS;

/** The list of notifications. What it shows is marked as seen. */
export function Inbox<Kinds>(props: InboxProps<Kinds>) {
  const { client, className, filter, actions } = props;
  const labels = labelsOf(props);
  const [view, setView] = useState<View>("all");
  const feed = useNotifications(client, { ...filter, ...VIEWS[view].filter });
  const offline = useConnection(client) === "offline" || feed.error !== null;
  const [failed, attempt] = useAttempt();
  const now = useNow();
  const rowFocus = useRowFocus();
  // The "mark all" calls cover the whole inbox, which is more than a filtered list shows.
  const whole = !filter?.kind && !filter?.status && view !== "archived";

  // Each is tried once, or a refusal would bring the items back as unseen and start it over.
  const reported = useRef(new Set<string>());
  useEffect(() => {
    const key = ({ id, version }: { id: string; version: number }) => `${id} ${String(version)}`;
    const unseen = feed.items.filter((item) => !item.seen_at && !reported.current.has(key(item)));
    if (unseen.length === 0 || document.hidden) return;
    for (const item of unseen) reported.current.add(key(item));
    (whole ? feed.markAllSeen() : client.markSeen(unseen)).catch(() => undefined);
  });

  return (
    <section className={rootClass("ep-card ep-inbox", className)} aria-label={labels.notifications}>
      <div className="ep-header">
        <h2>{labels.notifications}</h2>
        {whole && (
          <button
            type="button"
            className="ep-link"
            aria-disabled={feed.counts.unread === 0}
            onClick={() => {
              if (feed.counts.unread > 0) attempt(feed.markAllRead());
            }}
          >
            {labels.markAllRead}
          </button>
        )}
        {actions}
      </div>
      <div className="ep-views" role="group" aria-label={labels.views}>
        {(Object.keys(VIEWS) as View[]).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === view}
            onClick={() => {
              setView(name);
            }}
          >
            {labels[name]}
          </button>
        ))}
      </div>
      <Problem failed={failed} offline={offline} labels={labels} />
      <div key={view} className="ep-scroll" {...rowFocus}>
        {feed.items.length === 0 ? (
          <Placeholder loading={feed.loading} error={feed.error} empty={labels[VIEWS[view].empty]} labels={labels} />
        ) : (
          <ul className="ep-list">
            {feed.items.map((item) => (
              <Row
                key={item.id}
                {...props}
                item={item}
                archived={view === "archived"}
                now={now}
                labels={labels}
                attempt={attempt}
              />
            ))}
          </ul>
        )}
        {feed.hasMore && (
          <button
            type="button"
            className="ep-link ep-more"
            onClick={() => {
              attempt(feed.loadMore());
            }}
          >
            {labels.loadMore}
          </button>
        )}
      </div>
    </section>
  );
}
