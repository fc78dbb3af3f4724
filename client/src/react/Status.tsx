import { useState } from "react";
import { Icon } from "./Icon.js";
import type { Labels } from "./labels.js";

/** Watches an action, to tell the user if it fails. */
export type Attempt = (action: Promise<void>) => void;

export function useAttempt(): [failed: boolean, attempt: Attempt] {
  const [failed, setFailed] = useState(false);
  const attempt: Attempt = (action) => {
    setFailed(false);
    action.catch(() => {
      setFailed(true);
    });
  };
  return [failed, attempt];
}

/** Always in the page, as screen readers announce only changes to a region that they already know. */
export function Problem({ failed, offline, labels }: { failed: boolean; offline: boolean; labels: Labels }) {
  return (
    <div className="ep-problem" role="alert">
      {failed ? labels.actionFailed : offline && labels.loadFailed}
    </div>
  );
}

/** Stands in for a list that has no rows. It is blank after an error, when "none" might be untrue. */
export function Placeholder({
  loading,
  error,
  empty,
  labels,
}: {
  loading: boolean;
  error: Error | null;
  empty: string;
  labels: Labels;
}) {
  return (
    <div className="ep-placeholder" role="status">
      <Icon name="bell" />
      {loading ? labels.loading : !error && empty}
    </div>
  );
}
