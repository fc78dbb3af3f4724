-- name: create
insert into remote_keys values ($1, sha256(convert_to($2, 'UTF8')), $3, $4, $5, $6) on conflict (name) do nothing

-- name: binding
select tenant, origin_system, app from remote_keys where hash = sha256(convert_to($1, 'UTF8'))
