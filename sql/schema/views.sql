-- Written out for each view, as a view over a view takes longer to plan than a first page takes to read.
do $$
declare
    entries constant text := $view$
        select i.id, i.tenant, i.recipient, i.kind, i.key, i.revision, i.version,
               coalesce(i.data, m.data) as data, coalesce(i.title, m.title) as title,
               coalesce(i.body, m.body) as body, coalesce(i.url, m.url) as url,
               i.actor, i.subject, i.severity,
               coalesce(i.resolution, case when i.open then 'open' else 'notice' end) as status,
               i.action_requested, i.app, coalesce(i.visibility, 'tenant') as visibility,
               i.origin_system, coalesce(i.origin_scope, i.kind) as origin_scope, i.origin_subject,
               i.created_at, coalesce(i.updated_at, i.created_at) as updated_at, i.expires_at,
               i.delivered_at, i.seen_at, i.read_at, i.archived_at, i.resolved_at
        from notify_private.items i left join notify_private.messages m on m.id = i.message $view$;
    -- The planner takes IS NOT NULL to be nearly always true, without looking up any statistics.
    shown constant text := $view$
        case when coalesce(i.send_at, i.snoozed_until, i.expires_at) is null then true
             when greatest(i.send_at, i.snoozed_until) > notify_private.now() then null
             when i.expires_at <= notify_private.now() then null
             else true end is not null $view$;
    name text;
    condition text;
begin
    execute 'create view notify_private.entries as' || entries;
    for name, condition in values
        ('inbox', $view$ i.box = 'i' and not i.operator $view$),
        ('archived', $view$ i.box = 'a' and not i.operator $view$),
        ('operator_inbox', $view$ i.box = 'i' and i.operator $view$)
    loop
        execute pg_catalog.format('create view notify.%I as %s where %s and %s', name, entries, condition, shown);
    end loop;
end $$;

-- A barrier hides the reader's ORDER BY and LIMIT. With its own, the plan follows the index and stops early.
create view notify.my_inbox with (security_barrier) as
select * from notify.inbox
where recipient = current_setting('easy_ping.recipient', true)
  and tenant in ('', current_setting('easy_ping.tenant', true))
order by created_at desc, id desc
limit (select null::bigint);

-- The functions below are the conditions that statements share. The planner inlines them.

-- What one caller may see or change. A null app is every app.
create function notify_private.in_scope(
    i notify_private.items, recipient text, tenant text, operator boolean, app text, legacy_origins text[]
) returns boolean language sql immutable
return i.recipient = recipient and case
    when i.operator <> operator or i.tenant <> '' and i.tenant <> tenant then false
    when app is null or i.visibility is null then true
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

create function notify_private.entry(id uuid) returns table (entry text) language sql stable
begin atomic
    select row_to_json(e)::text from notify_private.entries e where e.id = $1 limit 1;
end;

create function notify_private.take_undelivered(text, text, text, text, text[]) returns setof jsonb
    language c as 'MODULE_PATHNAME', 'take_undelivered_wrapper';

create function notify.take_undelivered(
    recipient text, tenant text default '', audience text default 'user', app text default null,
    legacy_origins text[] default null
) returns setof notify.inbox language sql
begin atomic
    select item.*
    from notify_private.take_undelivered(recipient, tenant, audience, app, legacy_origins) taken,
         jsonb_populate_record(null::notify.inbox, taken) item;
end;
