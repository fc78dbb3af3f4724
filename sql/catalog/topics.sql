-- name: followers
select distinct f.recipient
from unnest($2) t (topic)
cross join lateral (select recipient from followers where tenant = $1 and topic = t.topic offset 0) f
limit $3

-- name: everyone
-- The first two branches differ only in which index can serve them.
select recipient from recipients where $1 = '' and tenant = ''
union
select recipient from recipients where tenant = $1 and tenant <> ''
union
select recipient from followers where tenant = $1
limit $2

-- name: follow
insert into followers values ($1, $2, $3) on conflict do nothing

-- name: unfollow
delete from followers where (tenant, topic, recipient) = ($1, $2, $3)
