-- name: due
select distinct wake_key from alarms where at > $1 and at <= $2 limit $3

-- name: clear
delete from alarms where ctid = any (array(select ctid from alarms where at <= $1 limit 100000 for update skip locked))

-- name: next
select at from alarms where at > $1 order by at limit 1

-- name: prepared
select transaction::text from pg_prepared_xacts where database = current_database()
