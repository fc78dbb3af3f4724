-- name: varies
select exists (select from routes where kind in ($1, '')) as routed,
       exists (select from routes where kind in ($1, '') and tenant > '') as by_tenant

-- name: lookup
-- Most specific first. A tenant's route replaces the shared one for the same kind and channel.
select distinct on (kind, channel)
       enabled, opt_in, topics, sources, delay, unless_read, digest, batch_window, throttle_count, throttle_window
from routes
where kind in ($1, '') and tenant in ($3, '') and channel in ($2, '')
order by kind desc, channel desc, tenant desc

-- name: set
insert into routes as r
values ($1, $2, $3, $4, $5, $6, $7, justify_hours($8), $9, $10, justify_hours($11), $12, justify_hours($13))
on conflict (kind, tenant, channel) do update
set (enabled, opt_in, topics, sources, delay, unless_read, digest, batch_window, throttle_count, throttle_window)
    = ($4, $5, $6, $7, excluded.delay, $9, $10, excluded.batch_window, $12, excluded.throttle_window)
where r is distinct from excluded

-- name: remove
delete from routes where (kind, tenant, channel) = ($1, $2, $3)
