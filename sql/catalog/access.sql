-- name: held
-- The role's own grants come first.
select g.level, g.tenant, g.origin_system, g.app, r.oid = $1 as own
from grants g join pg_roles r on r.rolname = g.role
where pg_has_role($1, r.oid, 'usage')
union all
select 'app', null, null, null, false where pg_has_role($1, 'pg_database_owner', 'usage')
order by own desc

-- name: drop_stale
-- A role that was dropped and made again must not get its namesake's levels back.
delete from grants
where role = $1
  and not exists (select from objects, aclexplode(acl) a where public and a.grantee = $2)

-- name: grant
insert into grants values ($1, $2, $3, $4, $5)
on conflict (role, level) do update set tenant = $3, origin_system = $4, app = $5

-- name: remove
delete from grants where role = $1 and level = coalesce($2, level)

-- name: set_privileges
select set_privileges($1, array(select level from grants where role = $1))
