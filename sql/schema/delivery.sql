-- A delivery is in one of three places: waiting, in a parcel on its way out, or in the log.
-- One that goes straight out is written only to a parcel, which hundreds share, and then to the log.

create table notify_private.waiting (
    id uuid primary key,
    item uuid not null,
    device uuid,
    -- The provider whose line it stands in, for a turn to send.
    lane uuid,
    -- The idempotency key, once sealed. The deliveries of a digest share one.
    envelope uuid,
    -- Envelopes that went in one request are retried in one.
    batch uuid,
    created_at timestamptz not null,
    updated_at timestamptz not null,
    -- When it is next decided, unless its line moves first.
    due_at timestamptz not null,
    retry_at timestamptz,
    -- When it first could have been sent, and when it was last tried.
    ready_since timestamptz,
    attempted_at timestamptz,
    attempts integer not null,
    -- Attempts that failed while the provider was accepting other mail.
    failures integer not null,
    -- Times that the worker has failed or crashed while handling this row alone.
    strikes integer not null,
    -- 0: urgent, 1: single, 2: part of a fan-out.
    priority integer not null,
    tenant text collate "C" not null,
    recipient text collate "C" not null,
    channel text collate "C" not null,
    kind text collate "C" not null,
    subject text collate "C",
    rule text collate "C",
    -- Names the digest, batch or envelope that it leaves with.
    gathering text collate "C",
    provider text collate "C",
    last_error text,
    sealed bytea
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

create index waiting_due on notify_private.waiting (due_at, id);
create index waiting_line on notify_private.waiting (lane, priority, tenant, id) where lane is not null;
create index waiting_item on notify_private.waiting (item);
create index waiting_recipient on notify_private.waiting (recipient, channel, gathering);
create index waiting_batch on notify_private.waiting (batch) where batch is not null;
create index waiting_subject on notify_private.waiting (subject) where subject is not null;
create index waiting_rule on notify_private.waiting (rule) where rule is not null;

-- Kinds whose rules have changed, and how far the worker has looked through waiting for their deliveries.
create table notify_private.reviews (
    kinds text[] collate "C" not null,
    position uuid not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

-- Sealed envelopes under one lease, which is the id. The arrays have an entry for each delivery.
create table notify_private.parcels (
    id uuid primary key,
    lane uuid not null,
    created_at timestamptz not null,
    -- Null when the worker holds it, as its successor takes it back at once.
    expires_at timestamptz,
    size integer not null,
    channel text collate "C" not null,
    provider text collate "C" not null,
    -- Positions, from 1, whose outcome is recorded or no longer wanted.
    settled integer[] not null,
    ids uuid[] not null,
    items uuid[] not null,
    attempts integer[] not null,
    tenants text[] collate "C" not null,
    recipients text[] collate "C" not null,
    -- Compressed already.
    contents bytea not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false,
        toast.autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_threshold = 5000, toast.vacuum_truncate = false);
alter table notify_private.parcels
    alter contents set storage external, alter ids set storage external, alter items set storage external,
    alter attempts set storage external, alter tenants set storage external, alter recipients set storage external;

create table notify_private.log (
    id uuid primary key,
    item uuid not null,
    device uuid,
    created_at timestamptz not null,
    updated_at timestamptz not null,
    duration interval,
    attempts integer not null,
    status text collate "C" not null,
    reason text collate "C",
    tenant text collate "C" not null,
    recipient text collate "C" not null,
    channel text collate "C" not null,
    kind text collate "C" not null,
    subject text collate "C",
    rule text collate "C",
    provider text collate "C",
    provider_message_id text collate "C",
    last_error text
) with (autovacuum_vacuum_scale_factor = 0.05);

create index log_item on notify_private.log (item);
create index log_recipient on notify_private.log (recipient);
create index log_subject on notify_private.log (subject) where subject is not null;
create index log_rule on notify_private.log (rule) where rule is not null;
-- Nearly every row is sent, and a search for those needs no index.
create index log_status on notify_private.log (status) where status <> 'sent';
create index log_provider_message on notify_private.log (provider_message_id) where provider_message_id is not null;

-- How each provider has been doing. A row goes stale when its provider is set again or resumed.
create table notify_private.lanes (
    provider uuid primary key,
    edition uuid not null,
    -- Retries and probes that have failed in a row.
    streak integer not null,
    probes integer not null,
    down_since timestamptz,
    held_until timestamptz,
    succeeded_at timestamptz,
    last_error text
) with (fillfactor = 30);

-- When a recipient was last sent a digest, or a throttled kind. With no recipient: a room, or a provider's rate.
create table notify_private.paces (
    recipient text collate "C" not null,
    tenant text collate "C" not null,
    channel text collate "C" not null,
    name text collate "C" not null,
    times timestamptz[] not null,
    expires_at timestamptz not null,
    primary key (recipient, tenant, channel, name)
);
create index paces_expiry on notify_private.paces (expires_at);

create table notify_private.captures (
    id uuid primary key,
    notification_id uuid not null,
    created_at timestamptz not null,
    tenant text collate "C" not null,
    recipient text collate "C" not null,
    kind text collate "C" not null,
    channel text collate "C" not null,
    address text,
    title text not null,
    body text,
    url text,
    html text,
    unsubscribe_url text
);
create index captures_item on notify_private.captures (notification_id);
create index captures_recipient on notify_private.captures (recipient);

-- Starts after a crash that did not last. From the second, the worker looks for the row to blame.
create table notify_private.false_starts (count integer not null);
insert into notify_private.false_starts values (0);

-- Kinds that were published without being defined, for health().
create table notify_private.undefined_kinds (kind text collate "C" not null);
create trigger changed after insert or delete on notify_private.undefined_kinds
    execute function notify_private.config_changed();

create view notify_private.sendable as
select id, tenant, recipient, kind, subject, rule, source, actor, box = 'w' as withdrawn, box = 'd' as deleted,
       coalesce(read_at, archived_at, resolved_at,
                case when recipient = any (array(select recipient from notify_private.watermarks))
                     then (notify_private.marks_of(id)).read_at end) is not null as read,
       origin_system = 'reminder' as is_reminder, created_at, send_at, expires_at, address::text, attachments, message,
       case when pg_column_size(data) < 1000 and pg_column_compression(data) is null then data::text end as json
from notify_private.items;

create view notify.captured as select * from notify_private.captures;

create view notify.deliveries as
select id, item as notification_id, tenant, recipient, kind, subject, rule, channel, device, provider, status, reason,
       attempts, null::timestamptz as next_attempt_at, provider_message_id, last_error, duration, created_at, updated_at
from notify_private.log
union all
select id, item, tenant, recipient, kind, subject, rule, channel, device, provider, 'pending'::text collate "C", null,
       attempts,
       case when lane is null then due_at
            else greatest(updated_at, (select l.held_until from notify_private.lanes l where l.provider = lane)) end,
       null, last_error, null, created_at, updated_at
from notify_private.waiting
union all
select d.id, d.item, d.tenant, d.recipient, i.kind, i.subject, i.rule, p.channel, null, p.provider, 'sending'::text collate "C",
       null, d.attempts, null, null, null, null, p.created_at, p.created_at
from notify_private.parcels p
cross join unnest(p.ids, p.items, p.attempts, p.tenants, p.recipients)
    with ordinality d (id, item, attempts, tenant, recipient, position)
left join notify_private.items i on i.id = d.item
where d.position::integer <> all (p.settled);
