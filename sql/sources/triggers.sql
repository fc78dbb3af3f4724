-- name: load
select query, role, search_path from triggers where name = $1

-- name: store
insert into triggers values ($1, $2, $3, $4, $5)
on conflict (name) do update
set (events, query, role, search_path) = (excluded.events, excluded.query, excluded.role, excluded.search_path)

-- name: attached
select tgrelid as source, tgname from trigger_tables where name = $1

-- name: table
select oid::regclass::text as name, relkind in ('r', 'p') as is_table,
       has_table_privilege($2, oid, 'trigger') as allowed
from pg_class where oid = $1

-- name: faults
select name, case when source is null then 'its table, or the trigger on it, was dropped'
                  else format('its role "%s" no longer exists', role) end as fault
from notify.triggers
where source is null or role not in (select rolname from pg_roles)
order by name

-- name: rows
-- The user's query may name new and old as records, or select from them.
-- Naming the table has the plan made again when its columns change.
with new as not materialized (select ($1).*), old as not materialized (select ($2).*)
select q.* from new, old, (select $3 as tg_op) event, lateral (
{query}
) q
where '{table}'::pg_catalog.regclass is not null
