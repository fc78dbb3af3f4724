-- $1 is a recipient and $2 a tenant. Where either may be null, that means all of them.

-- name: export
select json_build_object(
    'recipient', $1,
    'profiles', array(select r from notify.recipients r where recipient = $1 and tenant = coalesce($2, tenant)),
    'topics', array(select f from notify.followers f where recipient = $1 and tenant = coalesce($2, tenant)),
    'preferences', array(select p from notify.stored_preferences p where recipient = $1 and tenant = coalesce($2, tenant)),
    'devices', array(select d from notify.devices d where recipient = $1 and tenant = coalesce($2, tenant)),
    'suppressions', array(select s from suppressions s where address = any (addresses_of($1, $2))),
    'items', array(
        select to_jsonb(e) || jsonb_build_object(
                   'audience', case when operator then 'operator' else 'user' end, 'listed', box <> 'u',
                   'source', source, 'rule', rule, 'address', address, 'send_at', send_at, 'snoozed_until', snoozed_until)
        from items i, lateral (select * from entries e where e.id = i.id limit 1) e
        where i.recipient = $1 and i.tenant = coalesce($2, i.tenant) and box in ('i', 'a', 'u')
        order by i.created_at, i.id),
    'deliveries', array(select d from notify.deliveries d where recipient = $1 and tenant = coalesce($2, tenant) order by id),
    'captured', array(select c from notify.captured c where recipient = $1 and tenant = coalesce($2, tenant) order by id),
    'paces', array(select p from paces p where recipient = $1 and tenant = coalesce($2, tenant))
)::jsonb

-- name: has_items
select exists (select from items where recipient = $1 and tenant = coalesce($2, tenant))
    or exists (select from items where actor = $1 and tenant = coalesce($2, tenant))

-- name: lock_person
-- Their own items and those of which they are the actor, in the order in which publishing locks them.
select id, recipient
from items
where id = any (array(select id from items where recipient = $1 union all select id from items where actor = $1))
  and tenant = coalesce($2, tenant)
order by identity, recipient, id
for update

-- name: anonymise
-- A key or a subject often names the actor.
with captured as (delete from captures where notification_id in (select unnest($1)))
update items set (key, subject, actor) = (null, null, null) where id = any ($1)

-- name: drop_items
with gone as (
    delete from items i
    using (select id from items where recipient = $1 and tenant = coalesce($2, tenant)
           union all
           select * from (select id from items where $1 is null and tenant = $2
                          order by identity, recipient, id for update) whole_tenant) doomed
    where i.id = doomed.id
    returning i.id, message, attachments),
noted as (insert into erasures
          select id from gone where (select true from settled_items s where s.id = gone.id) is null on conflict do nothing)
select count(*) as count, array_remove(array_agg(distinct message), null) as messages,
       array_remove(array_agg(distinct attachments), null) as attachments
from gone

-- name: drop_attachments
delete from attachments a where id = any ($1) and not exists (select from items where attachments = a.id)

-- name: drop_suppressions
delete from suppressions where address = any (addresses_of($1, null))

-- name: settle_parcels
-- The sender has these already. Settled, they are neither retried nor logged.
update parcels p
set (settled, recipients, tenants) = (
    select coalesce(array_agg(place::integer) filter (where erased or place::integer = any (p.settled)), '{}'),
           array_agg(case when erased then '' else recipient end order by place),
           array_agg(case when erased then '' else tenant end order by place)
    from unnest(p.recipients, p.tenants) with ordinality d (recipient, tenant, place),
         lateral (select recipient = coalesce($1, recipient) and tenant = coalesce($2, tenant) as erased) e)
where exists (select from unnest(p.recipients, p.tenants) d (recipient, tenant)
              where recipient = coalesce($1, recipient) and tenant = coalesce($2, tenant))

-- name: tables
-- Asked of the catalog, so that no table can be left out. Deliveries move from each to the next.
select attrelid::regclass::text
from pg_attribute a join pg_class c on c.oid = attrelid
where relnamespace = 'notify_private'::regnamespace and relkind = 'r' and attname = $1 and atttypid = 'text'::regtype
  and relname <> 'items'
order by array_position('{outbox,waiting,log}', relname::text), relname
