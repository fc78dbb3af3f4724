-- name: data
select data::text from messages where id = $2
union all
select data::text from items where id = $1 and $2 is null and data is not null

-- name: next_of_call
select * from sendable where id = (
    select id from items
    where id > $1 and id <= $2 and box not in ('d', 'w')
      and realerted_at is not distinct from (select realerted_at from items where id = $1)
    order by id limit 1)

-- name: mutation
-- An item with no key is given one, so that a retry makes no twin.
select (jsonb_strip_nulls(jsonb_build_object(
            'recipient', recipient, 'kind', kind, 'key', coalesce(key, i.id::text), 'tenant', tenant, 'app', app,
            'audience', case when operator then 'operator' end, 'origin_system', origin_system, 'origin_scope', origin_scope))
        || case when box = 'w'
           then jsonb_build_object('withdrawn', true, 'revision', case when content_hash is null then nullif(revision, 0) end)
           else jsonb_strip_nulls(jsonb_build_object(
                    'revision', nullif(revision, 0), 'actor', actor, 'subject', subject, 'source', source, 'rule', rule,
                    'severity', severity, 'status', case when open then 'open' end, 'action_requested', action_requested,
                    'created_at', created_at, 'send_at', send_at, 'expires_at', expires_at, 'visibility', visibility,
                    'origin_subject', origin_subject, 'address', address,
                    -- Whichever delivery first carries a realerted revision must say so, as the others will be duplicates.
                    'realert', nullif(realerted_at >= least($2, (select min(w.created_at) from waiting w
                                                                 where w.item = $1 and w.channel = $3)), false),
                    -- With no revision to tell them apart, the latest content must replace what the other side has.
                    'revised', revised or revision = 0 and key is not null))
                || jsonb_build_object('data', coalesce(i.data, m.data))
           end)::text
from items i
left join messages m on m.id = i.message
where i.id = $1 and box <> 'd'
