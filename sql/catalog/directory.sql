-- name: get
select relation, role, search_path from directory where lists = $1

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
