-- name: load
-- The tenant's rows come before the shared ones.
select u.n - 1 as index, p.*
from unnest($2) with ordinality u (recipient, n)
cross join lateral (
    select kind, category, channel, enabled, digest, decided_at, tenant
    from preferences where recipient = u.recipient and tenant in ($1, '') offset 0) p
order by tenant desc

-- name: set
-- A decision later than $9 stands.
insert into preferences as p values ($1, $2, $3, $4, $5, $6, $7, case when $6 is not null then $8 end)
on conflict (recipient, tenant, kind, category, channel) do update
set enabled = coalesce($6, p.enabled), digest = coalesce($7, p.digest),
    decided_at = coalesce(excluded.decided_at, p.decided_at)
where (p.decided_at > $9) is not true

-- name: remove
update preferences set enabled = null, digest = null, decided_at = $6
where (recipient, tenant, kind, category, channel) = ($1, $2, $3, $4, $5)
  and (enabled is not null or digest is not null)

-- name: any_mutes_inbox
select exists (select from inbox_muting)

-- name: note_muting
insert into inbox_muting values ($1)

-- name: hold_muting
-- Keeps it from being dropped before the preference commits.
select from inbox_muting limit 1 for key share

-- name: muting_in_use
select exists (select from preferences where not enabled and channel in ('', 'inbox', 'live'))

-- name: lock_muting
select ctid::text from inbox_muting for update skip locked

-- name: drop_muting
delete from inbox_muting where ctid = any ($1::tid[])
