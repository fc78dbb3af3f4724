import { useEffect, useState } from "react";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** The time, to the minute. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => {
      setNow(Date.now());
    }, MINUTE);
    return () => {
      clearInterval(timer);
    };
  }, []);
  return now;
}

/** How long ago, or the date once that is more than a week. */
export function Time({ at, now, locale }: { at: string; now: number; locale: string | undefined }) {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString(locale)}>
      {describe(date, now - date.getTime(), locale)}
    </time>
  );
}

function describe(date: Date, age: number, locale: string | undefined): string {
  if (age >= 7 * DAY) return date.toLocaleDateString(locale, { dateStyle: "medium" });
  // "Yesterday" would be wrong for some ages between one day and two.
  const ago = new Intl.RelativeTimeFormat(locale, { numeric: age < MINUTE ? "auto" : "always" });
  if (age >= DAY) return ago.format(-Math.floor(age / DAY), "day");
  if (age >= HOUR) return ago.format(-Math.floor(age / HOUR), "hour");
  if (age >= MINUTE) return ago.format(-Math.floor(age / MINUTE), "minute");
  return ago.format(0, "second");
}
