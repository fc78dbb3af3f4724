-- name: report
-- Reports come in any order, and a late "delivered" must not hide a bounce.
update log
set status = $4, reason = case when $4 <> 'delivered' then 'rejected' end, last_error = coalesce($5, last_error), updated_at = $6
where provider_message_id = $1 and provider = $2 and ($3 = '' or tenant = $3)
  and (status = 'sent' or status = 'delivered' and ($4 <> 'delivered' or last_error is distinct from coalesce($5, last_error)))

-- name: retry
with ended as (
    delete from log
    where id = any ($1) and (status in ('failed', 'bounced', 'skipped', 'cancelled')) is true and channel <> 'inbox'
    returning *
)
insert into waiting (id, item, device, created_at, updated_at, due_at, attempts, failures, strikes, priority, tenant, recipient,
                     channel, kind, subject, rule, last_error)
select id, item, device, created_at, $2, $2, attempts, 0, 0, 1, tenant, recipient, channel, kind, subject, rule, last_error
from ended

-- name: cancel_backlog
with waited as (delete from waiting returning *),
ordered as (delete from outbox returning *),
backlog as (
    select id, item, device, created_at, attempts, tenant, recipient, channel, kind, subject, rule from waited
    union all
    -- An id is a UUIDv7, so these begin as their item's does.
    select encode(substr(uuid_send(i.id), 1, 8) || substr(uuid_send(gen_random_uuid()), 9), 'hex')::uuid,
           i.id, null, o.created_at, 0, i.tenant, i.recipient, o.channel, i.kind, i.subject, i.rule
    from ordered o,
         lateral (select * from items where id between o.first_item and o.last_item
                  union all
                  select * from items where id = any (o.items)) i
    where o.channel <> '' and o.reason is null
)
insert into log (id, item, device, created_at, attempts, tenant, recipient, channel, kind, subject, rule,
                 updated_at, status, reason, last_error)
select *, $1, 'cancelled', 'withdrawn', 'cancelled by activate' from backlog
