/** The data of each kind, by its name. `easy-ping-types` generates a precise one. */
export type AnyKinds = Record<string, Record<string, unknown>>;

/** An entry of the feed. Testing `kind` narrows `data`. */
export type Item<Kinds = AnyKinds> = ItemFields &
  { [Kind in keyof Kinds & string]: { kind: Kind; data: Kinds[Kind] } }[keyof Kinds & string];

export interface ItemFields {
  id: string;
  tenant: string;
  recipient: string;
  key: string | null;
  revision: number;
  version: number;
  title: string;
  body: string | null;
  url: string | null;
  actor: string | null;
  subject: string | null;
  severity: string | null;
  status: "notice" | "open" | "resolved" | "dismissed";
  action_requested: boolean;
  app: string | null;
  visibility: "tenant" | "app" | "unclassified";
  origin_system: string | null;
  origin_scope: string;
  origin_subject: string | null;
  created_at: string;
  updated_at: string;
  expires_at: string | null;
  delivered_at: string | null;
  seen_at: string | null;
  read_at: string | null;
  archived_at: string | null;
  resolved_at: string | null;
  /** Only on an entry that folds several items: how many, by whom, and which. */
  count?: number;
  actors?: string[];
  ids?: string[];
}

export interface Counts {
  unseen: number;
  unread: number;
  open: number;
}

export interface Filter<Kinds = AnyKinds> {
  unread?: boolean;
  archived?: boolean;
  kind?: keyof Kinds & string;
  status?: ItemFields["status"];
  /** 20 by default. */
  pageSize?: number;
}

export interface PageQuery<Kinds = AnyKinds> extends Filter<Kinds> {
  cursor?: string | null;
  total?: boolean;
}

export interface Page<Kinds = AnyKinds> {
  items: Item<Kinds>[];
  next_cursor: string | null;
  as_of: string;
  total?: number;
}

export interface Preference {
  kind: string;
  label: string | null;
  category: string | null;
  channel: string;
  enabled: boolean;
  locked: boolean;
  digest: string | null;
  decided_by: string;
}

/** Leaving out `kind`, `category` or `channel` means all of them. */
export interface PreferenceChange {
  kind?: string;
  category?: string;
  channel?: string;
  enabled?: boolean;
  /** `off`, `hourly`, `daily 09:00` or `weekly mon 09:00`. */
  digest?: string;
}
