import { useEffect, useRef, useSyncExternalStore } from "react";
import type { Client, Events } from "../client.js";
import type { Store } from "../core/store.js";
import type { Counts, Filter, Item } from "../core/types.js";
import type { Connection } from "../live/events.js";

function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get, store.get);
}

/** A live list of items, with the counts of the whole inbox. */
export function useNotifications<Kinds>(client: Client<Kinds>, filter?: Filter<Kinds>) {
  const feed = client.feed(filter);
  const { data, loading, error } = useStore(feed);
  return {
    items: data.items,
    counts: useCounts(client),
    loading,
    error,
    hasMore: data.nextCursor !== null,
    loadMore: feed.loadMore,
    /** These leave alone what arrived after the list was fetched. */
    markAllSeen: () => client.markAllSeen(data.asOf),
    markAllRead: () => client.markAllRead(data.asOf),
    deleteRead: () => client.deleteRead(data.asOf),
  };
}

export function useCounts<Kinds>(client: Client<Kinds>): Counts {
  return useStore(client.counts).data;
}

export function useConnection<Kinds>(client: Client<Kinds>): Connection {
  return useStore(client.connection);
}

export function usePreferences<Kinds>(client: Client<Kinds>) {
  const { data, loading, error } = useStore(client.preferences);
  return { preferences: data, loading, error, setPreference: client.setPreference };
}

export function usePush<Kinds>(client: Client<Kinds>) {
  return { state: useStore(client.push).data, enable: client.enablePush, disable: client.disablePush };
}

/** Calls `listener` for each new notification or signal, to show a toast, say. */
export function useEvent<Kinds>(
  client: Client<Kinds>,
  event: keyof Events,
  listener: (item: Item<Kinds>) => void,
): void {
  const latest = useRef(listener);
  useEffect(() => {
    latest.current = listener;
  });
  useEffect(
    () =>
      client.on(event, (item) => {
        latest.current(item);
      }),
    [client, event],
  );
}
