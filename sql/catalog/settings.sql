-- name: load
select name, url, make_interval(secs => extract(epoch from duration)) as duration from settings_in_force

-- name: set
insert into settings as s values ($1, $2, $3::interval)
on conflict (name) do update set (url, duration) = ($2, excluded.duration)
where s is distinct from excluded

-- name: remove
delete from settings where name = $1
