-- name: recover
delete from parcels
where ctid = any (array(
    select ctid from parcels where expires_at <= $1 or expires_at is null and id <> all ($2)
    limit 16 for update skip locked))
returning *, (select succeeded_at from lanes where lanes.provider = parcels.lane) as succeeded_at

-- name: lock
-- A parcel that is listed with no size is locked, by someone erasing a recipient.
select p.id, locked.size, locked.settled
from parcels p
left join lateral (select size, settled from parcels where id = p.id for update skip locked) locked on true
where p.id = any ($1)

-- name: leased
select lane, created_at, contents from parcels where id = $2 and $1 = ids[1] and expires_at is not null for update
