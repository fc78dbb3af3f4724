-- name: get
select relation, role, search_path from directory where lists = $1

-- name: search_path
-- Run as the caller. Temporary tables go last, or any session could plant one in a lookup's way.
select pg_catalog.array_to_string(pg_catalog.array_append(array(
    select pg_catalog.quote_ident(name)
    from pg_catalog.unnest(pg_catalog.current_schemas(false)) name
    where not pg_catalog.starts_with(name, 'pg_temp')), 'pg_temp'), ', ')

-- name: name_of
select format('%s.%I', relnamespace::regnamespace, relname)
from pg_class where oid = $1 and relpersistence <> 't'

-- name: columns
select c.relowner as owner, a.attname::text as name, coalesce(nullif(t.typbasetype, 0), t.oid)::regtype::text as type
from pg_class c
join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
join pg_type t on t.oid = a.atttypid
where c.oid = to_regclass($1)

-- name: set
insert into directory as d values ($1, $2, $3, $4)
on conflict (lists) do update set (relation, role, search_path) = ($2, $3, $4)
where d is distinct from excluded

-- name: remove
delete from directory where lists = any ($1)
