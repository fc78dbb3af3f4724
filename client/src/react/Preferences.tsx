import type { ReactNode } from "react";
import type { AnyKinds, Preference, PreferenceChange } from "../core/types.js";
import { usePreferences, usePush } from "./hooks.js";
import type { Labels } from "./labels.js";
import { type CommonProps, labelsOf, rootClass } from "./props.js";
import { Placeholder, Problem, useAttempt } from "./Status.js";

export interface PreferencesProps<Kinds = AnyKinds> extends CommonProps<Kinds> {
  /** The schedules to offer, by channel. By default email has hourly, daily and weekly ones. */
  digests?: Digests;
  /** A control to show before the heading. */
  leading?: ReactNode;
}

type Digests = Partial<Record<string, string[]>>;

const DIGESTS: Digests = { email: ["hourly", "daily 09:00", "weekly mon 09:00"] };

/** A switch for each kind and channel, saved as it is flipped. */
export function Preferences<Kinds>(props: PreferencesProps<Kinds>) {
  const { client, className, digests = DIGESTS, leading } = props;
  const labels = labelsOf(props);
  const { preferences, loading, error, setPreference } = usePreferences(client);
  const push = usePush(client);
  const [failed, attempt] = useAttempt();
  const categories = groupBy(preferences, (row) => row.category).sort(([a], [b]) => Number(!a) - Number(!b));
  const save = (change: PreferenceChange) => {
    attempt(setPreference(change));
  };

  return (
    <section className={rootClass("ep-card ep-preferences", className)} aria-label={labels.preferences}>
      <div className="ep-header">
        {leading}
        <h2>{labels.preferences}</h2>
      </div>
      <Problem failed={failed} offline={error !== null} labels={labels} />
      <div className="ep-scroll">
        {preferences.length === 0 && (
          <Placeholder loading={loading} error={error} empty={labels.emptyPreferences} labels={labels} />
        )}
        {categories.map(([category, rows]) => (
          <div key={category ?? ""}>
            {(category ?? categories.length > 1) && (
              <h3>{category ? labels.category(category) : labels.otherCategory}</h3>
            )}
            {groupBy(rows, (row) => row.kind).map(([kind, channels]) => (
              <Kind key={kind} channels={channels} digests={digests} labels={labels} save={save} />
            ))}
          </div>
        ))}
        {push.state !== "unavailable" && (
          <>
            <h3>{labels.thisDevice}</h3>
            <div className="ep-kind ep-channels">
              <Switch
                label={labels.push}
                on={push.state === "on"}
                disabled={push.state === "denied"}
                onChange={(on) => {
                  attempt(on ? push.enable() : push.disable());
                }}
              />
              {push.state === "denied" && <span className="ep-tag">{labels.pushDenied}</span>}
            </div>
          </>
        )}
      </div>
    </section>
  );
}

interface KindProps {
  channels: Group<Preference>;
  digests: Digests;
  labels: Labels;
  save: (change: PreferenceChange) => void;
}

function Kind({ channels, digests, labels, save }: KindProps) {
  const [{ kind, label }] = channels;
  const inboxFirst = [...channels].sort((a, b) => Number(b.channel === "inbox") - Number(a.channel === "inbox"));
  return (
    <fieldset className="ep-kind">
      <legend>
        {labels.kind(kind, label)}{" "}
        {channels.every((row) => row.locked) && <span className="ep-tag">{labels.locked}</span>}
      </legend>
      <div className="ep-channels">
        {inboxFirst.map(({ channel, enabled, locked, digest }) => {
          const schedules = new Set(["off", ...(digests[channel] ?? []), digest ?? "off"]);
          return (
            <div key={channel} className="ep-channel">
              <Switch
                label={labels.channel(channel)}
                on={enabled}
                disabled={locked}
                onChange={(on) => {
                  save({ kind, channel, enabled: on });
                }}
              />
              {digests[channel] && !locked && (
                <select
                  aria-label={labels.digestFor(labels.channel(channel))}
                  value={digest ?? "off"}
                  disabled={!enabled}
                  onChange={({ target }) => {
                    save({ kind, channel, digest: target.value });
                  }}
                >
                  {[...schedules].map((schedule) => (
                    <option key={schedule} value={schedule}>
                      {labels.digest(schedule)}
                    </option>
                  ))}
                </select>
              )}
            </div>
          );
        })}
      </div>
    </fieldset>
  );
}

function Switch({
  label,
  on,
  disabled,
  onChange,
}: {
  label: string;
  on: boolean;
  disabled: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <label className="ep-switch">
      <input
        type="checkbox"
        role="switch"
        checked={on}
        disabled={disabled}
        onChange={({ target }) => {
          onChange(target.checked);
        }}
      />
      {label}
    </label>
  );
}

type Group<T> = [T, ...T[]];

function groupBy<T, Key>(rows: T[], keyOf: (row: T) => Key): [Key, Group<T>][] {
  const groups = new Map<Key, Group<T>>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return [...groups];
}
