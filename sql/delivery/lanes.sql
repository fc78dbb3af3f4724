-- name: save
-- Several callers of complete() may race here. Whoever finds the lock taken leaves the row to its holder.
insert into lanes
select $1, $2, $3, $4, $5, $6, $7, $8
where pg_try_advisory_xact_lock('lanes'::regclass::oid::integer, uuid_hash($1))
on conflict (provider) do update
set (edition, streak, probes, down_since, held_until, succeeded_at, last_error) = ($2, $3, $4, $5, $6, $7, $8)
