-- name: release
-- Two transactions that drop the last two holders each see the other's, and a sweep erases that one.
delete from messages
where id in (
    select id from messages m
    where id = any ($1)
      and not exists (select from items i where i.id between m.id and m.last_item and i.message = m.id)
      and not exists (select from items i where i.borrowed and i.message = m.id offset 0)
    for update skip locked)
