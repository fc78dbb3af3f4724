-- name: of_recipient
select distinct item from waiting where recipient = $1

-- name: in_shared_lines
select item from waiting
where lane = any (array(select id from providers where tenant = '')) and priority in (0, 1, 2) and tenant = $1 and $1 <> ''

-- name: take_reviews
-- The one that is under way, or else all that have yet to start, which then share one pass.
delete from reviews
where ctid = any (array(
    select ctid from reviews
    where position = (select position from reviews order by position desc limit 1 for update skip locked)
    for update skip locked))
returning *

-- name: batch
-- One that stands in a line is decided again when its turn comes.
select id, case when lane is null and array[kind, ''] && $1 then item end as changed_item
from waiting where id > $2 order by id limit $3
