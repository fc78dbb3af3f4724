-- name: load
-- Before the first write, the keys come from the seed and the database, so that copies of an unused
-- template don't share them.
select coalesce(o.secret, fresh.secret) as secret,
       (select bool_and(installation = i.id and database = d.oid) from origin) as written_here,
       (select extversion from pg_extension where extname = 'easy_ping') as version,
       coalesce(o.token_secret, sha256(fresh.secret)) as token_secret
from installation i
join pg_database d on d.datname = current_database()
cross join lateral (select sha256(i.seed || oidsend(d.oid)) as secret) fresh
-- If something was written here before a restore, the restored keys win.
left join lateral (select * from origin order by installation = i.id limit 1) o on true

-- name: claim
insert into origin
select i.id, d.oid, $1, $2 from installation i, pg_database d where d.datname = current_database()

-- name: activate
with old as (delete from origin returning *)
insert into origin
select i.id, d.oid, old.secret, coalesce($1, old.token_secret)
from old, installation i, pg_database d
where d.datname = current_database()
order by old.installation = i.id
limit 1
