-- name: load
select r.*,
       -- A tenant's own rule stands in for the general one of that name.
       case when tenant = '' then array(select o.tenant from reminders o where o.name = r.name and o.tenant <> '')
            else '{}' end as overridden
from reminders r
order by name, tenant

-- name: store
insert into reminders values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
on conflict (name, tenant) do update
set (edition, source, date_column, kind, offset_days, repeat_every_days, until_occurrences, until_offset_days,
     grace_days, at, timezone, enabled, role, search_path, last_error)
  = ($3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, null)

-- name: note
-- Whoever holds the row is about to replace it.
update reminders set last_error = $4
where (name, tenant) in (
    select name, tenant from reminders
    where (name, tenant, edition) = ($1, $2, $3) and last_error is distinct from $4
    for update skip locked)

-- name: faults
select name || case when tenant <> '' then format(' (tenant %s)', tenant) else '' end as name, last_error as fault
from reminders where enabled and last_error is not null
order by 1

-- name: columns
select attname::text as name, format_type(atttypid, atttypmod) as type,
       case coalesce(nullif(typbasetype, 0), atttypid)
           when 'date'::regtype then false when 'timestamp'::regtype then false when 'timestamptz'::regtype then true
       end as zoned
from pg_attribute join pg_type t on t.oid = atttypid
where attrelid = to_regclass($1) and attnum > 0 and not attisdropped
order by attnum

-- name: made
select n from unnest($1, $2) with ordinality wanted (identity, recipient, n)
where exists (select from items i where i.identity = wanted.identity and i.recipient = wanted.recipient)

-- name: items
select id, coalesce(origin_scope, kind) as name, tenant, recipient, origin_subject as row_id,
       data -> 'reminder' ->> 'date' as date
from items
where id = any ($1) and origin_subject is not null

-- name: readable
select has_table_privilege($1, to_regclass($2), 'select')

-- The statements below run as the reminder's definer, on its source. {within} keeps to dates from $1 to $2,
-- and to the tenants of $3 and $4.

-- name: first_date
select (pg_catalog.min(s.{date}) {in_utc})::date from {source} s where {within}

-- name: keys
select * from (
    select coalesce(s.id::text, '') collate "C" as id, coalesce(s.recipient::text, '') collate "C" as recipient
    from {source} s where {within}) keys
where $5 is null or (id, recipient) > ($5, $6)
order by id, recipient limit $7

-- name: rows
-- They end with a null if they come to more than $7 bytes.
select case when total <= $7 then body end from (
    select body, bytes, pg_catalog.sum(bytes) over (rows unbounded preceding) as total
    from (select pg_catalog.to_jsonb(s.*)::text as body from {source} s
          where {within} and s.id = any ($5::{id_type}[])
            and (s.id::text, coalesce(s.recipient::text, '')) in (select * from unnest($5, $6))
          offset 0) found, pg_catalog.octet_length(body) bytes) counted
where total - bytes <= $7
