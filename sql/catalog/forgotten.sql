-- name: among
select person from forgotten where person = any ($1) and (tenant is null or tenant = $2) and expires_at > $3

-- name: lift
delete from forgotten where person = $1 and (tenant is null or tenant = coalesce($2, tenant))
