-- Choosing statements list their rows in the order in which publishing locks them. $1 to $6 are the scope.

-- name: named
select id, arrival
from (select distinct unnest($7)) wanted (wanted),
     lateral (select * from items i
              where id = wanted and (in_scope(i, $1, $2, $3, $4, $5) and (box in ('i', 'a', 'u') or box = 'd' and $8)) is true
              limit 1) i
order by identity, id

-- name: unread
select id, arrival from shown($1, $2, $3, $4, $5, $6) i
where wants_attention(i) and read_at is null and (seen_at is null or not $13)
  and not later(i, $7, $8, $9, $10, $11, $12)
order by identity, id

-- name: read
select id, arrival from shown($1, $2, $3, $4, $5, $6) i
where box = 'i' and read_at is not null and not later(i, $7, $8, $9, $10, $11, $12)
order by identity, id

-- name: undelivered
select id, arrival from shown($1, $2, $3, $4, $5, $6) i
where box = 'i' and delivered_at is null
order by identity, id

-- name: locked
select id, arrival from unnest($1) wanted, lateral (select id, arrival from items where id = wanted limit 1) i

-- name: set
-- An item that became new again while we waited for its lock is no longer the one that was chosen.
update items i
set delivered_at = case when $3 = 'delivered' then $4 else delivered_at end,
    seen_at = case when $3 in ('read', 'seen') then coalesce(seen_at, $4) else seen_at end,
    read_at = case $3 when 'read' then $4 when 'unread' then null else read_at end,
    box = case when $3 = 'archived' then 'a' when $3 in ('unarchived', 'snoozed') then 'i' else box end,
    archived_at = case when $3 = 'archived' then $4 when $3 in ('unarchived', 'snoozed') then null else archived_at end,
    snoozed_until = case when $3 in ('archived', 'snoozed') then $5 else snoozed_until end,
    resolved_at = case when $3 in ('resolved', 'dismissed') then $4 else resolved_at end,
    resolution = case when $3 in ('resolved', 'dismissed') then $3 else resolution end,
    updated_at = $4,
    version = version + 1
from unnest($1, $2) chosen (id, arrival)
where i.id = chosen.id and case
    when i.arrival <> chosen.arrival or box in ('d', 'w') then false
    when $3 = 'read' then read_at is null
    when $3 = 'seen' then seen_at is null
    when $3 = 'delivered' then delivered_at is null
    when $3 = 'unread' then read_at is not null
    when $3 = 'archived' then box = 'i'
    when $3 = 'unarchived' then box = 'a'
    when $3 = 'snoozed' then box <> 'u' and snoozed_until is distinct from $5 and ($5 is not null or snoozed_until > $4)
    else open and resolved_at is null end
returning i.id

-- name: erase
-- The revision and the content's hash stay, so that the producer's retry is still a duplicate.
update items i
set (box, updated_at, version) = ('d', $3, version + 1),
    (message, borrowed, attachments, title, body, url, data, address, actor, origin_subject, fold, live, revised)
      = (null, null, null, null, null, null, null, null, null, null, null, null, null)
from unnest($1, $2) chosen (id, arrival),
     lateral (select message from items where id = chosen.id limit 1 for update) old
where i.id = chosen.id and (i.arrival = chosen.arrival and box not in ('d', 'w')) is true
returning i.id, old.message
