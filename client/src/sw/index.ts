import { safeLink } from "../core/link.js";

declare const self: ServiceWorkerGlobalScope;

/** What easy_ping pushes. */
export interface PushMessage {
  id: string;
  kind: string;
  title: string;
  body: string | null;
  url: string | null;
}

/** Shows a push. `options` adds to how it looks, such as an `icon`. */
export function handlePush(event: PushEvent, options?: (message: PushMessage) => NotificationOptions): void {
  if (!event.data) return;
  const message = event.data.json() as PushMessage;
  event.waitUntil(
    self.registration.showNotification(message.title, {
      body: message.body ?? "",
      // A push can arrive twice, and one with the same tag replaces the first.
      tag: message.id,
      ...options?.(message),
      data: message,
    }),
  );
}

/** Opens the url of a notification that `handlePush` showed, in a tab that already has it if there is one. */
export function handleNotificationClick(event: NotificationEvent): void {
  const message = event.notification.data as PushMessage | null;
  event.notification.close();
  event.waitUntil(open(new URL(safeLink(message?.url) ?? "", self.registration.scope).href));
}

async function open(url: string): Promise<void> {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  await (tabs.find((tab) => tab.url === url)?.focus() ?? self.clients.openWindow(url));
}
