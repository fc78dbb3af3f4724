import type { Counts } from "../core/types.js";

const CHANNELS = new Map(Object.entries({ inbox: "In app", sms: "SMS", live: "Pop-up" }));

/** `comment_reply` as "Comment reply". */
function humanize(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[_.]+/g, " ");
}

/** Every word that the components show or speak. */
export const english = {
  notifications: "Notifications",
  bell: (count: number, of: keyof Counts) => (count ? `Notifications, ${String(count)} ${of}` : "Notifications"),
  arrived: (title: string) => `New notification: ${title}`,
  views: "Show",
  all: "All",
  unread: "Unread",
  archived: "Archived",
  markAllRead: "Mark all read",
  markRead: "Mark as read",
  markUnread: "Mark as unread",
  archive: "Archive",
  unarchive: "Move to inbox",
  resolve: "Mark done",
  dismiss: "Dismiss",
  resolved: "Done",
  dismissed: "Dismissed",
  loadMore: "Show older",
  loading: "Loading…",
  emptyAll: "No notifications yet",
  emptyUnread: "You’re all caught up",
  emptyArchived: "Nothing archived",
  loadFailed: "Can’t connect. Trying again…",
  actionFailed: "That didn’t work. Please try again.",
  preferences: "Preferences",
  back: "Back to notifications",
  emptyPreferences: "Nothing to choose yet",
  otherCategory: "Other",
  locked: "Can’t be changed",
  thisDevice: "This device",
  push: "Push notifications",
  pushDenied: "Blocked in your browser’s settings",
  digestFor: (channel: string) => `${channel} frequency`,
  kind: (kind: string, label: string | null) => label ?? humanize(kind),
  category: humanize,
  channel: (channel: string) => CHANNELS.get(channel) ?? humanize(channel),
  digest: (schedule: string) =>
    schedule === "off"
      ? "Right away"
      : humanize(schedule.replace(/^weekly (\w+)/, (_, day: string) => `every ${humanize(day)}`)),
};

export type Labels = typeof english;
