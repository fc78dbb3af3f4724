-- A chore's statement looks at the $2 rows after position $1, and returns each with whether it is due.
-- $3 is the cut-off, and $4 the first id that could have been made after it.

-- name: inbox
-- An item that its producer keeps revising counts from its last change.
select id, due is not null as due
from (select id from items where id > $1 order by id limit $2) batch
left join lateral (
    select true as due from settled_items i
    where i.id = batch.id and (box in ('i', 'a')) is true
      and greatest(created_at, send_at, snoozed_until, case when revision > 1 then updated_at end) < $3
    limit 1 for update skip locked) i on true
order by id

-- name: unlisted
select id, due is not null as due
from (select id from items where box = 'u' and id > $1 and id < $4 order by id limit $2) batch
left join lateral (
    select true as due from settled_items i
    where i.id = batch.id and (box = 'u' and greatest(send_at, coalesce(updated_at, created_at)) < $3) is true
      and not exists (select from log where item = i.id)
    limit 1 for update skip locked) i on true
order by id

-- name: deleted
select id, coalesce(updated_at, created_at) < $3 as due
from items where box = 'd' and id > $1 and id < $4 order by id limit $2

-- name: withdrawn
select id, coalesce(updated_at, created_at) < $3 as due
from items where box = 'w' and id > $1 and id < $4 order by id limit $2

-- name: log
select id, updated_at < $3 as due from log where id > $1 and id < $4 order by id limit $2

-- name: captures
select id, created_at < $3 as due from captures where id > $1 and id < $4 order by id limit $2

-- name: messages
select id, true as due from messages where id > $1 order by id limit $2

-- name: attachments
select id, (select true from items i
            where i.attachments = a.id and (select true from settled_items s where s.id = i.id) is null
            limit 1) is null as due
from attachments a where id > $1 order by id limit $2

-- name: erasures
select item as id, item not in (table leaving) as due from erasures where item > $1 order by item limit $2

-- name: finish_erasures
with waited as (delete from waiting where item = any ($1)),
     logged as (delete from log where item = any ($1)),
     captured as (delete from captures where notification_id = any ($1))
delete from erasures where item = any ($1)

-- name: drop_keyless
-- No retry can name these, so they need no tombstone.
delete from items where id = any ($1) and (identity is null) is true

-- name: holders
select distinct recipient from items where id = any ($1)

-- name: drop_tombstones
delete from items where id = any (array(
    select id from items where id = any ($1) and (box in ('d', 'w') and coalesce(updated_at, created_at) < $2) is true
    for update skip locked))

-- name: drop_log
delete from log where id = any (array(select id from log where id = any ($1) and updated_at < $2 for update skip locked))

-- name: drop_captures
delete from captures where id = any (array(select id from captures where id = any ($1) for update skip locked))

-- name: drop_attachments
delete from attachments where id = any (array(select id from attachments where id = any ($1) for update skip locked))

-- name: signals
-- Those that went nowhere else are returned for erasing. The others follow their log.
with spent as (
    select id, exists (select from log where item = i.id) as logged
    from items i
    where strand(i) = 0 and greatest(send_at, coalesce(updated_at, created_at)) < $1
      and (select true from settled_items s where s.id = i.id)
    limit $2 for update skip locked),
kept as (update items set live = null where id = any (array(select id from spent where logged)))
select id, logged from spent

-- name: paces
delete from paces where ctid = any (array(select ctid from paces where expires_at < $1 limit $2 for update skip locked))

-- name: forgotten
delete from forgotten where ctid = any (array(select ctid from forgotten where expires_at <= $1 limit $2 for update skip locked))

-- name: lanes
-- Those of providers that were removed.
delete from lanes
where ctid = any (array(select ctid from lanes l where not exists (select from providers where id = l.provider)
                        limit $2 for update skip locked))

-- name: progress
select position, batches, rests_until from sweeps where chore = $1

-- name: save_progress
insert into sweeps values ($1, $2, $3, $4) on conflict (chore) do update set (position, batches, rests_until) = ($2, $3, $4)
