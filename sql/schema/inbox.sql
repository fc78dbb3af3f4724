-- One row for each recipient of a publication. It outlives its content, as a tombstone.
-- Columns are ordered to need no padding, and the usual value of most is null, which takes no room.
create table notify_private.items (
    id uuid primary key,
    -- A hash of tenant, audience, origin and key. Null without a key.
    identity uuid,
    -- A fan-out's shared content. The item's own data, title, body and url come first.
    message uuid,
    attachments uuid,
    revision bigint not null,
    -- Null when the stored revision was a withdrawal.
    content_hash bigint,
    -- The transaction that made it new to the recipient.
    arrival bigint not null,
    -- For a kind with collapse: unread items with the same value are one feed entry.
    fold bigint,
    created_at timestamptz not null,
    updated_at timestamptz,
    send_at timestamptz,
    expires_at timestamptz,
    snoozed_until timestamptz,
    delivered_at timestamptz,
    seen_at timestamptz,
    read_at timestamptz,
    archived_at timestamptz,
    resolved_at timestamptz,
    realerted_at timestamptz,
    version integer not null,
    -- i: inbox, a: archived, u: unlisted (in no inbox), d: deleted, w: withdrawn. d and w hold no content.
    box "char" not null,
    operator boolean not null,
    open boolean not null,
    action_requested boolean not null,
    -- Published to the live channel.
    live boolean,
    -- Its id is outside its message's series.
    borrowed boolean,
    -- revise() has changed the content since this revision was published.
    revised boolean,
    tenant text collate "C" not null,
    recipient text collate "C" not null,
    kind text collate "C" not null,
    key text collate "C",
    actor text collate "C",
    subject text collate "C",
    source text collate "C",
    rule text collate "C",
    severity text collate "C",
    -- resolved or dismissed.
    resolution text collate "C",
    app text collate "C",
    -- app or unclassified; null for the whole tenant.
    visibility text collate "C",
    origin_system text collate "C" not null,
    -- Null when it is the kind.
    origin_scope text collate "C",
    origin_subject text collate "C",
    -- The channel that forwards its changes to another database.
    mirror text collate "C",
    title text,
    body text,
    url text,
    data jsonb,
    address jsonb,
    -- The watermarks that no longer apply, as it was changed after them.
    past_watermarks uuid[]
) with (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_insert_scale_factor = 0.05);

-- Inboxes differ in size by thousands of times. With no statistics every one gets the same plan, an
-- ordered index scan: none is sorted whole, and a prepared query isn't planned again for a large one.
alter table notify_private.items alter recipient set statistics 0;

create unique index items_identity on notify_private.items (identity, recipient) where identity is not null;
create index items_feed on notify_private.items (recipient, box, created_at, id, tenant);
-- Counts and catch-up read only this index. IS TRUE hides the box from items_feed, which a plan made
-- on a small table might prefer. The second key is the item's tray().
create index items_attention on notify_private.items (
    recipient,
    (case when open then 1
          when operator or num_nonnulls(send_at, snoozed_until, expires_at, fold, visibility) > 0 then 0
          else hashtextextended(tenant, 0) | 2 end),
    created_at)
    include (arrival, open, operator, tenant, origin_system, seen_at, read_at, resolved_at, fold, send_at, expires_at,
             snoozed_until, app, visibility)
    where (box = 'i' and (read_at is null or open and resolved_at is null)) is true;
-- Folded items and signals share an index, as even one that a row is not in costs each publish.
create index items_strand on notify_private.items
    ((case when box = 'i' then fold when box = 'u' and live then 0 end), recipient)
    where case when box = 'i' then fold when box = 'u' and live then 0 end is not null;
create index items_subject on notify_private.items (subject, tenant) where subject is not null;
create index items_actor on notify_private.items (actor) where actor is not null;
-- Rare rows that a sweep must find.
create index items_unlisted on notify_private.items (box, id) where box > 'i' or box = 'd';
create index items_borrowed on notify_private.items (message) where borrowed;
create index items_attachments on notify_private.items (attachments) where attachments is not null;

-- Its holders have ids from its own up to last_item, or are borrowed.
create table notify_private.messages (
    id uuid primary key,
    last_item uuid not null,
    title text,
    body text,
    url text,
    data jsonb not null
);

-- The id is that of the call's outbox rows.
create table notify_private.attachments (
    id uuid primary key,
    files jsonb not null
);

-- When an inbox changes by the clock alone. A null key is everyone's.
create table notify_private.alarms (
    at timestamptz not null,
    wake_key bigint
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
create index alarms_at on notify_private.alarms (at);

-- What publishing leaves for the worker: a row for each call and outside channel.
create table notify_private.outbox (
    id uuid not null,
    -- The call's items are those in this range, and those listed.
    first_item uuid,
    last_item uuid,
    created_at timestamptz not null,
    -- 0: urgent, 1: single, 2: a fan-out.
    priority integer not null,
    tenant text collate "C" not null,
    -- Empty for items that changed, whose waiting deliveries must be decided again.
    channel text collate "C" not null,
    -- Set when publishing has already ruled the channel out.
    reason text collate "C",
    items uuid[],
    primary key (priority, id, channel)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
