-- name: exists
select exists (select from watermarks where recipient = $1)

-- name: place
insert into watermarks values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15,
                               '-infinity', '00000000-0000-0000-0000-000000000000')
on conflict do nothing

-- name: leave_tenant
update watermarks w set tenant = ''
where recipient = coalesce($1, recipient) and tenant = $2
  and exists (select from items i where i.recipient = w.recipient and box = 'i' and i.tenant = '' offset 0)

-- name: lock_under
-- In the order given, which is the one in which publishing locks them.
select id
from unnest($1) wanted,
     lateral (select id from items i
              where id = wanted and exists (select from watermarks w where w.recipient in (i.recipient, $2))
              limit 1 for update) i

-- name: write
-- The rows are locked. $2 is whether they are about to change, and $3 the recipient that they move to.
update items i
set (seen_at, read_at, updated_at, version)
      = (select seen_at, read_at, updated_at, version from marked_items() m where m.id = i.id),
    past_watermarks = case when $2 then array(select id from watermarks w where w.recipient in (i.recipient, $3))
                           else past_watermarks end
where id = any ($1)

-- name: turn
select id from watermarks order by random() limit 4 for update skip locked

-- name: next_items
-- One that is covered but has no id to write is locked by someone else.
select i.created_at, i.id, covered, free.id as to_write
from watermarks w,
     lateral (select created_at, id, covers(w, i) as covered from items i
              where recipient = w.recipient and box = 'i' and (created_at, id) > (w.done_created_at, w.done_id)
              order by created_at, id limit $2) i
     left join lateral (select id from items where covered and id = i.id limit 1 for update skip locked) free on true
where w.id = $1
order by created_at, id

-- name: move_on
update watermarks set (done_created_at, done_id) = ($2, $3) where id = $1

-- name: remove
delete from watermarks where id = $1
