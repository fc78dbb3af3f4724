"use client";

export { Bell, type BellProps } from "./Bell.js";
export { useConnection, useCounts, useEvent, useNotifications, usePreferences, usePush } from "./hooks.js";
export { Inbox, type InboxProps } from "./Inbox.js";
export type { Labels } from "./labels.js";
export { Preferences, type PreferencesProps } from "./Preferences.js";
