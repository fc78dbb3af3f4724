-- name: get
select id, edition, name, tenant, type, paused, config::text from providers where id = $1

-- name: named
select id from providers where name = $1 order by tenant

-- name: varies
select exists (select from providers where tenant > '')

-- name: on_channel
select id from providers where tenant in ($2, '') and channel = $1

-- name: of_type
select id from providers where tenant in ($2, '') and type = $1 order by tenant desc, name

-- name: previous
select config::text from providers where (tenant, name, type) = ($1, $2, $3) for update

-- name: set
insert into providers values (gen_random_uuid(), gen_random_uuid(), $1, $2, $3, $4, false, $5, $6)
on conflict (tenant, name) do update
set (edition, type, channel, paused, config, redacted) = (excluded.edition, $3, $4, false, $5, $6)
returning id

-- name: remove
delete from providers where (tenant, name) = ($1, $2)

-- name: set_paused
update providers set paused = $3, edition = case when $3 then edition else gen_random_uuid() end
where (tenant, name) = ($1, $2)

-- name: pause_all
update providers set paused = true
