-- name: load
select u.n - 1 as index, d.*
from unnest($2) with ordinality u (recipient, n)
cross join lateral (
    select distinct on (endpoint) id, type, subscription::text
    from devices where recipient = u.recipient and tenant in ($1, '') order by endpoint, tenant desc) d

-- name: add
-- Gives no id, though there is room, when it loses a race; it is then run again.
with holders as (select recipient, tenant from devices where endpoint = $4),
free as (
    select min(place) as place from generate_series(1, $8) place
    where place not in (select place from devices where (recipient, tenant) = ($1, $2))
), renewed as (
    update devices set type = $3, subscription = $5, used_at = $6, checked_at = $6
    where (endpoint, tenant) = ($4, $2) and recipient = $1
    returning id
), added as (
    insert into devices
    select $7, $6, $6, $6, place, not exists (select from holders), $1, $2, $3, $4, $5
    from free
    where place is not null and not exists (select from holders where recipient <> $1 or tenant = $2)
    on conflict do nothing
    returning id
)
select (select id from renewed union all select id from added) as id,
       exists (select from holders where recipient <> $1) as taken,
       (select place is null from free) as full

-- name: own
select id, type, endpoint from devices where (recipient, tenant) = ($1, $2)

-- name: remove
delete from devices where id = any ($1)

-- name: remove_dead
delete from devices where ctid = any (array(select ctid from devices where id = any ($1) for update skip locked))

-- name: prune
-- Sending doesn't write to this table, so each device is checked against the log once a month.
with due as (
    select id, greatest(used_at, (
        select max(l.updated_at) from log l
        where l.recipient = d.recipient and l.device = d.id and l.status in ('sent', 'delivered'))) as used_at
    from devices d
    where checked_at < $1 - interval '30 days'
    order by checked_at
    limit $2
    for update skip locked
), removed as (
    delete from devices where id = any (array(select id from due where used_at < $1 - $3))
), kept as (
    update devices d set used_at = due.used_at, checked_at = $1
    from due where d.id = due.id and due.used_at >= $1 - $3
)
select count(*) = $2 from due
