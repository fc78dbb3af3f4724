import { type MouseEvent, type ReactNode, useId } from "react";
import type { Client } from "../client.js";
import { safeLink } from "../core/link.js";
import type { Item } from "../core/types.js";
import { IconButton } from "./Icon.js";
import type { Labels } from "./labels.js";
import type { Attempt } from "./Status.js";
import { Time } from "./Time.js";

export interface RowOptions<Kinds> {
  /** For dates; the browser's by default. */
  locale?: string;
  /** Called when an item is opened. Call `event.preventDefault()` to follow its url with a router of your own. */
  onOpen?: (item: Item<Kinds>, event: MouseEvent) => void;
  /** Replaces the text under an item's title. */
  renderBody?: (item: Item<Kinds>) => ReactNode;
  /** Something to show beside an item, such as its actor's picture. */
  renderAvatar?: (item: Item<Kinds>) => ReactNode;
}

interface RowProps<Kinds> extends RowOptions<Kinds> {
  client: Client<Kinds>;
  item: Item<Kinds>;
  archived: boolean;
  now: number;
  labels: Labels;
  attempt: Attempt;
}

export function Row<Kinds>(props: RowProps<Kinds>) {
  const { client, item, archived, now, labels, attempt, locale, onOpen, renderBody, renderAvatar } = props;
  const titleId = useId();
  const unread = !item.read_at;
  const href = safeLink(item.url);
  const body = renderBody ? renderBody(item) : item.body;
  const act = (action: typeof client.markRead) => () => {
    attempt(action(item));
  };
  const title = {
    id: titleId,
    className: "ep-title",
    dir: "auto",
    children: item.title,
    onClick(event: MouseEvent) {
      if (unread) attempt(client.markRead(item));
      onOpen?.(item, event);
    },
  };

  return (
    <li className="ep-row" data-unread={unread || undefined} data-kind={item.kind} data-severity={item.severity}>
      {unread && <span className="ep-unread" role="img" aria-label={labels.unread} />}
      {renderAvatar?.(item)}
      <div className="ep-content">
        {href ? <a href={href} {...title} /> : <button type="button" {...title} />}
        {body && (
          <div className="ep-body" dir="auto">
            {body}
          </div>
        )}
        <div className="ep-meta">
          <Time at={item.created_at} now={now} locale={locale} />
          {(item.status === "resolved" || item.status === "dismissed") && (
            <span className="ep-tag">{labels[item.status]}</span>
          )}
        </div>
        {item.status === "open" && (
          <div className="ep-work">
            {(["resolve", "dismiss"] as const).map((name) => (
              <button
                key={name}
                type="button"
                className={`ep-button ep-${name}`}
                aria-describedby={titleId}
                onClick={act(client[name])}
              >
                {labels[name]}
              </button>
            ))}
          </div>
        )}
      </div>
      <div className="ep-actions">
        <IconButton
          icon={unread ? "check" : "dot"}
          label={unread ? labels.markRead : labels.markUnread}
          describedBy={titleId}
          onClick={act(unread ? client.markRead : client.markUnread)}
        />
        <IconButton
          icon={archived ? "unarchive" : "archive"}
          label={archived ? labels.unarchive : labels.archive}
          describedBy={titleId}
          onClick={act(archived ? client.unarchive : client.archive)}
        />
      </div>
    </li>
  );
}
