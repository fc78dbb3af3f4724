import { type RefObject, useEffect, useId, useState } from "react";
import type { AnyKinds } from "../core/types.js";
import { useConnection, useCounts, useEvent } from "./hooks.js";
import { Icon, IconButton } from "./Icon.js";
import { Inbox, type InboxProps } from "./Inbox.js";
import { usePopover } from "./popover.js";
import { Preferences, type PreferencesProps } from "./Preferences.js";
import { labelsOf, rootClass } from "./props.js";

export interface BellProps<Kinds = AnyKinds>
  extends Omit<InboxProps<Kinds>, "actions">, Pick<PreferencesProps, "digests"> {
  /** What the badge counts; `unread` by default. `unseen` clears when the panel opens. */
  count?: "unread" | "unseen" | "open";
  /** The edge of the button that the panel lines up with; `end` by default. */
  align?: "start" | "end";
  /** Whether the panel leads to the preferences; true by default. */
  preferences?: boolean;
}

/** A button with a count, which opens the inbox. */
export function Bell<Kinds>({ className, count = "unread", align = "end", ...props }: BellProps<Kinds>) {
  const { client } = props;
  const labels = labelsOf(props);
  const number = useCounts(client)[count];
  const { buttonRef, panelRef, open } = usePopover(align);
  const panelId = useId();
  const [arrival, setArrival] = useState<{ id: string; title: string; client: unknown }>();
  useEvent(client, "notification", ({ id, title }) => {
    setArrival({ id, title, client });
  });
  const connected = useConnection(client) !== "idle";
  // Never a title from before a sign-out or a change of user.
  const news = arrival?.client === client && connected ? arrival : undefined;

  return (
    <div className={rootClass("ep-bell", className)}>
      <button
        ref={buttonRef}
        type="button"
        className="ep-icon-button"
        aria-label={labels.bell(number, count)}
        aria-haspopup="dialog"
        aria-expanded={open}
        aria-controls={panelId}
        data-ringing={news && ""}
      >
        {/* A new key starts the animation again. */}
        <Icon key={news?.id} name="bell" />
        {number > 0 && <span className="ep-badge">{number > 99 ? "99+" : number}</span>}
      </button>
      <div
        ref={panelRef}
        id={panelId}
        className="ep-panel"
        role="dialog"
        aria-label={labels.notifications}
        tabIndex={-1}
      >
        {open && <Panel {...props} panelRef={panelRef} />}
      </div>
      <span className="ep-spoken" role="status">
        {news && labels.arrived(news.title)}
      </span>
    </div>
  );
}

function Panel<Kinds>({
  panelRef,
  preferences = true,
  onOpen,
  ...props
}: BellProps<Kinds> & { panelRef: RefObject<HTMLElement | null> }) {
  const labels = labelsOf(props);
  const [editing, setEditing] = useState(false);
  const turn = () => {
    setEditing(!editing);
  };
  useEffect(() => {
    panelRef.current?.focus({ preventScroll: true });
  }, [panelRef, editing]);

  if (editing)
    return <Preferences {...props} leading={<IconButton icon="back" label={labels.back} onClick={turn} />} />;
  return (
    <Inbox
      {...props}
      actions={preferences && <IconButton icon="sliders" label={labels.preferences} onClick={turn} />}
      onOpen={(item, event) => {
        onOpen?.(item, event);
        if (item.url) panelRef.current?.hidePopover();
      }}
    />
  );
}
