-- name: due
-- The cursor steps over dead rows that a long transaction keeps in the index. The advisory lock
-- stops the worker and run() from each taking half of one digest.
select id, due_at, (gathering is null or pg_try_advisory_xact_lock(tableoid::integer, hashtext(recipient) & 1023)) as free
from (select tableoid, id, due_at, gathering, recipient from waiting
      where (due_at, id) > ($1, $2) and due_at <= $3 order by due_at, id limit $4) due

-- name: next_due
select due_at from waiting where (due_at, id) > ($1, $2) order by due_at, id limit 1

-- name: any_due
select exists (select from outbox where priority in (0, 1, 2)) or coalesce((select min(due_at) from waiting) <= $1, false)

-- name: line
select id, tenant from waiting
where lane = $1 and priority = $2 and (tenant, id) > ($3, $4) and tenant < $5
order by tenant, id
limit $6
for update skip locked

-- name: end_of_line
select id from waiting where lane = $1 and priority = $2 order by tenant desc, id desc limit 1 for update skip locked

-- name: lines
-- Hops through the index from one line to the next.
with recursive lines as (
    (select lane, priority from waiting where lane is not null order by lane, priority limit 1)
    union all
    select next.* from lines, lateral (
        select lane, priority from waiting
        where lane is not null and (lane, priority) >= (lines.lane, lines.priority + 1)
        order by lane, priority limit 1) next
)
select * from lines

-- name: take
delete from waiting where ctid = any (array(select ctid from waiting where id = any ($1) for update skip locked))
returning *

-- name: take_batches
delete from waiting where ctid = any (array(select ctid from waiting where batch = any ($1) for update skip locked))
returning *

-- name: batches_left
select distinct batch from waiting where batch = any ($1)

-- name: leave_batches
-- These are going again without some members, whom a service's "already sent" would then not cover.
update waiting set batch = null where batch = any ($1)

-- name: companions
select g.n - 1, w.id
from unnest($1, $2, $3, $4) with ordinality g (recipient, channel, gathering, tenant, n),
     lateral (select id from waiting
              where (recipient, channel, gathering, tenant) = (g.recipient, g.channel, g.gathering, g.tenant)
              limit $5) w
order by g.n
limit $5

-- name: leaves_at
select w.due_at
from waiting w
join sendable i on i.id = w.item
where (w.recipient, w.channel, w.gathering, w.tenant) = ($1, $2, $3, $4) and w.due_at >= $5
  and not (i.read or i.withdrawn or i.deleted) and w.due_at < coalesce(i.expires_at, 'infinity')
order by w.due_at
limit 1

-- name: make_due
update waiting set due_at = $2
where ctid = any (array(select ctid from waiting where item = any ($1) and due_at > $2 for update skip locked))

-- name: accuse
update waiting set strikes = strikes + 1
where ctid = (select ctid from waiting where id = $1 for update skip locked)
returning strikes

-- name: cancel
delete from waiting where id = any ($1) returning *

-- name: hasten
update waiting set retry_at = null, due_at = $2 where id = any ($1) and retry_at > $2 and due_at > $2
