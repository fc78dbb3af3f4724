-- The conditions on items that statements share. The planner inlines them.

-- What one caller may see or change. A null app is every app.
create function notify_private.in_scope(
    i notify_private.items, recipient text, tenant text, operator boolean, app text, legacy_origins text[]
) returns boolean language sql immutable
return i.recipient = recipient and case
    when i.operator <> operator or i.tenant <> tenant and i.tenant <> '' then false
    when i.visibility is null or app is null then true
    when i.visibility = 'app' then i.app = app
    else i.origin_system = any (legacy_origins) end is true;

create function notify_private.shows(i notify_private.items, at timestamptz) returns boolean language sql immutable
return case when coalesce(i.send_at, i.snoozed_until, i.expires_at) is null then true
            when greatest(i.send_at, i.snoozed_until) > at or i.expires_at <= at then null
            else true end is not null;

create function notify_private.shown(
    recipient text, tenant text, operator boolean, app text, legacy_origins text[], at timestamptz
) returns setof notify_private.items language sql stable
begin atomic
    select * from notify_private.items i
    where notify_private.in_scope(i, $1, $2, $3, $4, $5) and notify_private.shows(i, at);
end;

-- The rows of the index items_attention.
create function notify_private.wants_attention(i notify_private.items) returns boolean language sql immutable
return (i.box = 'i' and (i.read_at is null or i.open and i.resolved_at is null)) is true;

-- Its second key. Tray 1 holds open items and tray 0 the others that need a closer look. The rest are in their
-- tenant's tray, where each is shown and unread, so that counting them takes no test.
create function notify_private.tenant_tray(tenant text) returns bigint language sql immutable
return hashtextextended(tenant collate "C", 0) | 2;

create function notify_private.tray(i notify_private.items) returns bigint language sql immutable
return case when i.open then 1
            when i.operator or num_nonnulls(i.send_at, i.snoozed_until, i.expires_at, i.fold, i.visibility) > 0 then 0
            else notify_private.tenant_tray(i.tenant) end;

create function notify_private.tenant_trays(tenant text, operator boolean) returns bigint[] language sql immutable
return case when operator then '{}'
            when tenant = '' then array[notify_private.tenant_tray('')]
            else array[notify_private.tenant_tray(''), notify_private.tenant_tray(tenant)] end;

-- The key of the index items_strand: a listed item's fold, or 0 for a signal that is in no inbox.
create function notify_private.strand(i notify_private.items) returns bigint language sql immutable
return case when i.box = 'i' then i.fold when i.box = 'u' and i.live then 0 end;

create function notify_private.matches(i notify_private.items, unread boolean, kind text, status text)
returns boolean language sql immutable
return case when unread and i.read_at is not null or i.kind <> kind then null
            when coalesce(i.resolution, case when i.open then 'open' else 'notice' end) <> status then null
            else true end is not null;

-- Whether it came after a moment: from a transaction that had not ended, or by the clock.
create function notify_private.maybe_later(
    i notify_private.items, at timestamptz, first_to_come bigint, last_to_come bigint, running bigint[]
) returns boolean language sql immutable
return coalesce(i.arrival between first_to_come and last_to_come or i.arrival = any (running)
                or greatest(i.send_at, i.snoozed_until) > at, false);

-- The transaction that saw the moment had already seen its own items, up to an id.
create function notify_private.later(
    i notify_private.items, at timestamptz, first_to_come bigint, last_to_come bigint, running bigint[],
    own bigint, own_until uuid
) returns boolean language sql immutable
return case when i.arrival = own and i.id < own_until then coalesce(greatest(i.send_at, i.snoozed_until) > at, false)
            else notify_private.maybe_later(i, at, first_to_come, last_to_come, running) end;
