-- name: providers
select format('provider "%s"%s %s', p.name, case when p.tenant <> '' then format(' of tenant "%s"', p.tenant) end,
              case when p.paused then 'is paused' else format('has been failing since %s: %s', l.down_since, l.last_error) end) as detail,
       format(case when p.paused then 'Call notify.resume(%L%s).'
                   else 'Correct its key or address with notify.set_provider, or call notify.resume(%L%s) once it is back. Its mail is held for 3 days.' end,
              p.name, case when p.tenant <> '' then format(', tenant => %L', p.tenant) end) as hint
from providers p
left join lanes l on l.provider = p.id and l.edition = p.edition
where p.paused or l.down_since is not null
order by p.tenant, p.name
limit 100

-- name: vapid
-- Such pushes are always due within 40 minutes. Once any has been sent, one or two people's refusals are more
-- likely stale subscriptions, or endpoints of their own making.
select format('provider "%s" is failing for %s recipients: %s', p.name, count(distinct w.recipient), min(w.last_error)) as detail,
       'Check its subject, and that its private_key is the one that these browsers subscribed with.' as hint
from (select provider, tenant, recipient, created_at, last_error from waiting
      where due_at < $1 + interval '40 minutes' order by due_at desc, id desc limit 10000) w
join providers p on p.name = w.provider and p.tenant in ('', w.tenant)
left join lanes l on l.provider = p.id
where w.last_error like 'VAPID refused by %'
group by p.id, l.succeeded_at, split_part(w.last_error, ' ', 4)
having count(distinct w.recipient) >= 3 or l.succeeded_at is null
order by detail
limit 100

-- name: channels
select format('channel "%s" has no provider, and is used by: %s', channel, left(string_agg(kind, ', ' order by kind), 500)) as detail,
       'Call notify.set_provider, or take the channel out of those kinds.' as hint
from kinds, unnest(channels) channel
where channel not in ('inbox', 'live') and channel not in (select p.channel from providers p)
group by channel
order by channel

-- name: backlog
-- Counting stops at 10,000, so that a large backlog doesn't make this slow.
select format('%s%s %s since %s', count, case when count = 10000 then ' or more' end, what, oldest) as detail, hint
from (
    select count(*), min(created_at) as oldest, 'calls have waited for the worker' as what,
           'See the other rows, and the server log.' as hint
    from (select created_at from outbox where priority in (0, 1, 2) and created_at < $1 - interval '5 minutes' limit 10000) o
    union all
    select count(*), min(due_at), 'deliveries have been overdue', 'See the other rows, and the server log.'
    from (select due_at from waiting where due_at < $1 - interval '5 minutes' limit 10000) w
    union all
    select w.count, w.oldest, format('deliveries have waited for provider "%s"', p.name),
           'If it is not paused or failing, raise its rate or concurrency, or check that the external sender is running.'
    from providers p,
         lateral (select count(*), min(ready_since) as oldest from (select ready_since from waiting where lane = p.id limit 10000) w) w
    where w.oldest < $1 - interval '5 minutes'
) late
where count > 0
limit 100

-- name: directory
-- Such deliveries are always due within a minute.
select last_error as detail, 'Repair the view or its grants, or call notify.use_directory again. Its mail waits.' as hint
from (select last_error, retry_at from waiting where due_at < $1 + interval '1 minute' order by due_at desc, id desc limit 10000) w
where last_error like 'the directory lookup failed%'
limit 1
