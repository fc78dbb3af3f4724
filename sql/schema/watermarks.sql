-- Stands for marking a great many items seen or read, until the worker has written that into each row.
create table notify_private.watermarks (
    -- The scope of the call, and its time.
    recipient text collate "C" not null,
    tenant text collate "C" not null,
    operator boolean not null,
    app text collate "C",
    legacy_origins text[],
    at timestamptz not null,
    -- What the caller had seen, as later() takes it.
    as_of timestamptz not null,
    first_to_come bigint not null,
    last_to_come bigint not null,
    running bigint[] not null,
    own bigint,
    own_until uuid not null,
    -- The highest id that it covers. After a restore, this alone keeps it off new items.
    newest uuid not null,
    -- False when it only marks them seen.
    reads boolean not null,
    id uuid not null,
    -- How far through the inbox the worker is. What it has passed is no longer covered.
    done_created_at timestamptz not null,
    done_id uuid not null,
    primary key (recipient, reads)
);

create function notify_private.covers(w notify_private.watermarks, i notify_private.items)
returns boolean language sql immutable
return (i.box = 'i' and i.read_at is null and (w.reads or i.seen_at is null) and i.id <= w.newest
        and (i.created_at, i.id) > (w.done_created_at, w.done_id)
        and (w.id = any (i.past_watermarks)) is not true
        and notify_private.in_scope(i, w.recipient, w.tenant, w.operator, w.app, w.legacy_origins)
        and notify_private.shows(i, w.at)
        and not notify_private.later(i, w.as_of, w.first_to_come, w.last_to_come, w.running, w.own, w.own_until)) is true;

-- The items as they will be once the watermarks are written into them.
do $$
begin
    execute pg_catalog.format($function$
        create function notify_private.marked_items() returns setof notify_private.items language sql stable
        begin atomic
            select %s
            from notify_private.items i
            left join notify_private.watermarks s on s.recipient = i.recipient and not s.reads and notify_private.covers(s, i)
            left join notify_private.watermarks r on r.recipient = i.recipient and r.reads and notify_private.covers(r, i);
        end $function$,
        (select string_agg(case attname
                    when 'seen_at' then 'coalesce(i.seen_at, least(s.at, r.at))'
                    when 'read_at' then 'coalesce(i.read_at, r.at)'
                    when 'updated_at' then 'greatest(i.updated_at, s.at, r.at)'
                    when 'version' then 'i.version + num_nonnulls(s.at, r.at)'
                    else 'i.' || attname end, ', ' order by attnum)
         from pg_catalog.pg_attribute where attrelid = 'notify_private.items'::regclass and attnum > 0));
end $$;

create function notify_private.shown_with_marks(
    recipient text, tenant text, operator boolean, app text, legacy_origins text[], at timestamptz
) returns setof notify_private.items language sql stable
begin atomic
    select * from notify_private.marked_items() i
    where notify_private.in_scope(i, $1, $2, $3, $4, $5) and notify_private.shows(i, at);
end;

-- Views call this only for a recipient who has a watermark, where a join would slow every query.
create function notify_private.marks_of(
    id uuid, out seen_at timestamptz, out read_at timestamptz, out updated_at timestamptz, out version integer
) language sql stable security definer cost 1 set search_path = pg_catalog, pg_temp
begin atomic
    select i.seen_at, i.read_at, i.updated_at, i.version from notify_private.marked_items() i where i.id = $1;
end;
