-- How far each chore of retention has come. A chore that fits in one batch needs no row.
create table notify_private.sweeps (
    chore text collate "C" primary key,
    position uuid not null,
    batches integer not null,
    rests_until timestamptz
) with (fillfactor = 30);

-- Erased items that the worker may have been handling at the time. A sweep removes what it wrote.
create table notify_private.erasures (item uuid primary key);

-- The items in parcels. Going through one array keeps the estimate small, so that NOT IN is always hashed.
create view notify_private.leaving as
select unnest(array(select unnest(items) from notify_private.parcels)) as item;

-- Items that nothing is about to send. An outbox row is no newer than the last change to its items.
create view notify_private.settled_items as
select * from notify_private.items i
where coalesce(updated_at, created_at) < (
          select coalesce(min(created_at), 'infinity')
          from generate_series(0, 2) rank,
               lateral (select created_at from notify_private.outbox where priority = rank order by id limit 1) oldest)
  and id not in (table notify_private.leaving)
  and (select true from notify_private.waiting w where w.item = i.id limit 1) is null;

-- As suppressions spell them.
create function notify_private.addresses_of(person text, only_tenant text) returns text[] language sql stable
return array(
    select case when address like '%@%' then lower(address) else address end
    from notify_private.recipients,
         lateral (values (email), (phone) union all select value from jsonb_each_text(addresses)) known (address)
    where recipient = person and tenant = coalesce(only_tenant, tenant));
