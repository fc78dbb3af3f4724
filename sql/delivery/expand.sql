-- name: take_singles
delete from outbox
where ctid = any (array(
    select ctid from outbox where priority in (0, 1) and id >= $1 order by priority, id limit $2 for update skip locked))
returning *

-- name: fan_outs
(select * from outbox where priority = 2 and (id, channel) > ($1, $2) order by id, channel limit 32)
union all
(select * from outbox where priority = 2 and (id, channel) <= ($1, $2) order by id, channel limit 32)
limit 32

-- name: lock
select * from outbox where (priority, id, channel) = (2, $1, $2) for update skip locked

-- name: move_on
update outbox set first_item = $3 where (priority, id, channel) = (2, $1, $2)

-- name: finish
delete from outbox where (priority, id, channel) = (2, $1, $2)

-- name: range
select * from sendable where id between $1 and $2 order by id
