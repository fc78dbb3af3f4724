-- name: load
select p.recipient, p.name, p.times
from unnest($3, $4) wanted (recipient, name),
     lateral (select * from paces where (recipient, tenant, channel, name) = (wanted.recipient, $1, $2, wanted.name) limit 1) p

-- name: save
insert into paces
select recipient, $1, $2, name, array_agg(at order by position), max(until)
from unnest($3, $4, $5, $6) with ordinality t (recipient, name, until, at, position)
group by recipient, name
on conflict (recipient, tenant, channel, name) do update set (times, expires_at) = (excluded.times, excluded.expires_at)
