-- name: active
select u.n - 1
from unnest($2) with ordinality u (address, n)
cross join lateral (
    select from suppressions where (address, channel) = (u.address, $1) and (until is null or until > $3) limit 1) s

-- name: set
-- Unless $6, it can only lengthen what is there.
insert into suppressions as s values ($1, $2, $3, $4, $5)
on conflict (address, channel) do update set (until, reason, created_at) = ($3, $4, $5)
where s.until is distinct from $3 and ($6 or coalesce($3, 'infinity') > s.until)

-- name: remove
delete from suppressions where (address, channel) = ($2, $1)

-- name: prune
delete from suppressions where ctid = any (array(
    select ctid from suppressions where until <= $1 order by until limit $2 for update skip locked))
