-- name: load
-- The tenant's row comes before the shared one.
select u.n - 1 as index, r.*
from unnest($2) with ordinality u (recipient, n)
cross join lateral (
    select email, phone, addresses::text, name, timezone, locale, quiet_hours, traits::text, tenant
    from recipients where recipient = u.recipient and tenant in ($1, '') offset 0) r
order by tenant desc

-- name: set
-- $11 names the fields to clear.
insert into recipients as r values ($1, $2, $3, $4, $5::jsonb, $6, $7, $8, $9, $10::jsonb)
on conflict (recipient, tenant) do update
set email = coalesce($3, case when 'email' <> all ($11) then r.email end),
    phone = coalesce($4, case when 'phone' <> all ($11) then r.phone end),
    addresses = coalesce(excluded.addresses, case when 'addresses' <> all ($11) then r.addresses end),
    name = coalesce($6, case when 'name' <> all ($11) then r.name end),
    timezone = coalesce($7, case when 'timezone' <> all ($11) then r.timezone end),
    locale = coalesce($8, case when 'locale' <> all ($11) then r.locale end),
    quiet_hours = coalesce($9, case when 'quiet_hours' <> all ($11) then r.quiet_hours end),
    traits = coalesce(excluded.traits, case when 'traits' <> all ($11) then r.traits end)
-- Applications call this at every sign-in, and an equal row would only be bloat.
where cardinality($11) > 0 or to_jsonb(r) || (
    select jsonb_object_agg(key, value) from jsonb_each(to_jsonb(excluded)) where value <> 'null') <> to_jsonb(r)

-- name: remove
delete from recipients where (recipient, tenant) = ($1, $2)
