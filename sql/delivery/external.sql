-- name: providers
select id from providers where channel = $1 and type = 'external' order by random()

-- name: is_limited
select exists (select from providers where channel = $1 and type = 'external' and config ?| '{rate,concurrency}')
    or exists (select from routes where channel in ($1, '') and throttle_count is not null)

-- name: take_turn
select pg_advisory_xact_lock('providers'::regclass::oid::integer, hashtext($1))
