-- Written out for each view, as a view over a view takes longer to plan than a first page takes to read.
do $$
declare
    marked constant text := $view$
        case when i.recipient = any (array(select recipient from notify_private.watermarks))
             then (notify_private.marks_of(i.id)) $view$;
    entries constant text := pg_catalog.format($view$
        select i.id, i.tenant, i.recipient, i.kind, i.key, i.revision, coalesce(%1$s.version end, i.version) as version,
               coalesce(i.data, m.data) as data, coalesce(i.title, m.title) as title,
               coalesce(i.body, m.body) as body, coalesce(i.url, m.url) as url,
               i.actor, i.subject, i.severity,
               coalesce(i.resolution, case when i.open then 'open' else 'notice' end) as status,
               i.action_requested, i.app, coalesce(i.visibility, 'tenant') as visibility,
               i.origin_system, coalesce(i.origin_scope, i.kind) as origin_scope, i.origin_subject,
               i.created_at, coalesce(%1$s.updated_at end, i.updated_at, i.created_at) as updated_at, i.expires_at,
               i.delivered_at, coalesce(i.seen_at, %1$s.seen_at end) as seen_at,
               coalesce(i.read_at, %1$s.read_at end) as read_at, i.archived_at, i.resolved_at
        from notify_private.items i left join notify_private.messages m on m.id = i.message $view$, marked);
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
