-- name: store
insert into parcels (id, lane, created_at, expires_at, channel, provider, settled, ids, items, attempts, tenants, recipients,
                     contents, size)
values ($1, $2, $3, $4, $5, $6, '{}', $7, $8, $9, $10, $11, $12, cardinality($7))

-- name: recover
delete from parcels
where ctid = any (array(
    select ctid from parcels where expires_at <= $1 or expires_at is null and id <> all ($2)
    limit 16 for update skip locked))
returning *

-- name: lock
-- A parcel that is listed with no size is locked, by someone erasing a recipient.
select p.id, locked.size, locked.settled
from parcels p
left join lateral (select size, settled from parcels where id = p.id for update skip locked) locked on true
where p.id = any ($1)

-- name: leased
select lane, created_at, contents from parcels where id = $2 and $1 = ids[1] and expires_at is not null for update

-- name: capture
insert into captures
select unnest($2), unnest($3), $1, unnest($4), unnest($5), unnest($6), unnest($7), unnest($8), unnest($9), unnest($10),
       unnest($11), unnest($12), unnest($13)
on conflict do nothing
