-- name: varies
select exists (select from templates where kind in ($1, '') and tenant > '') as by_tenant,
       exists (select from templates where kind in ($1, '') and locale > '') as by_locale

-- name: is_localised
select exists (
    select from templates
    where kind in ($1, '') and tenant in ($3, '') and channel in ($2, '') and locale > '' and not draft)

-- name: lookup
-- Best first. With $5, a draft stands in for the template that it would replace.
select distinct on (kind, tenant, locale, channel) title, body, url, html, layout, sender, reply_to
from templates
where kind in ($1, '') and tenant in ($3, '') and channel in ($2, '')
  and (locale = '' or starts_with($4 || '-', locale || '-')) and ($5 or not draft)
order by kind desc, tenant desc, locale desc, channel desc, draft desc

-- name: set
insert into templates as t values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
on conflict (kind, tenant, channel, locale, draft) do update
set (title, body, url, html, layout, sender, reply_to) = ($6, $7, $8, $9, $10, $11, $12)
where t is distinct from excluded

-- name: take
delete from templates where (kind, tenant, channel, locale, draft) = ($1, $2, $3, $4, $5)
returning title, body, url, html, layout, sender, reply_to
