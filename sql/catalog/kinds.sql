-- name: get
select kind, channels, label, category, required, urgent, collapse, title, body, url, schema::text
from kinds where kind = $1

-- name: names
select kind from kinds order by kind

-- name: define
insert into kinds as k values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
on conflict (kind) do update
set (channels, title, body, url, schema, label, category, required, urgent, collapse)
    = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
where k is distinct from excluded

-- name: remove
with its_templates as (delete from templates where kind = $1),
     its_routes as (delete from routes where kind = $1)
delete from kinds where kind = $1

-- name: has_category
select exists (select from kinds where category = $1)

-- name: has_channel
select exists (select from providers where channel = $1) or exists (select from kinds where $1 = any (channels))
