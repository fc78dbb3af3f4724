-- name: among
select person from forgotten where person = any ($1) and (tenant is null or tenant = $2) and expires_at > $3

-- name: lift
delete from forgotten where person = $1 and (tenant is null or tenant = coalesce($2, tenant))

-- name: take_outraced
-- A row is taken when its version is older than every running transaction and snapshot, and twice.
-- At first, the statements that could not see it have ended, so those that published have transaction
-- ids, all older than its next version. When that is taken, they have committed or rolled back.
with oldest as (
    select greatest(age(pg_snapshot_xmin(pg_current_snapshot())::xid), max(age(backend_xmin))) as age
    from pg_stat_activity
    where datname = current_database() and pid <> pg_backend_pid() and backend_type is distinct from 'autovacuum worker'
), taken as (
    select ctid, sealed from forgotten
    where sealed is not null and expires_at > $1 and age(xmin) > (select age from oldest)
    limit $2 for update skip locked
), noted as (
    update forgotten set (looked, sealed) = (true, case when not looked then sealed end)
    where ctid = any (array(select ctid from taken))
)
select sealed from taken
