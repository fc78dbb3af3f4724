-- name: reserve
-- The rows are placeholders, removed at once: inserting is what waits for the other transaction.
insert into items (identity, id, recipient, revision, arrival, created_at, version, box, operator, open, action_requested,
                   tenant, kind, origin_system)
select $1, unnest($2), unnest($3), 0, 0, now(), 1, 'w', false, false, false, '', '', ''
on conflict (identity, recipient) where identity is not null do nothing
returning id

-- name: reserve_or_lock
insert into items (identity, id, recipient, revision, arrival, created_at, version, box, operator, open, action_requested,
                   tenant, kind, origin_system)
select $1, unnest($2), unnest($3), 0, 0, now(), 1, 'w', false, false, false, '', '', ''
on conflict (identity, recipient) where identity is not null do update set version = 0 where false
returning id

-- name: lock_tombstones
-- IS TRUE hides the box from the indexes that would read every tombstone.
select from items where identity = $1 and recipient = any ($2) and (box = 'w') is true order by recipient for update

-- name: update
-- $30 is realert, and $31 whether the call is for the inbox.
update items i
set (revision, content_hash, fold, updated_at, send_at, expires_at, open, action_requested, kind, origin_scope, app,
     visibility, mirror) = ($7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19),
    (version, revised) = (version + 1, null),
    -- What the recipient deleted stays empty.
    (title, body, url, message, borrowed, attachments, data, address, actor, subject, source, rule, severity, origin_subject)
      = (select t.title, t.body, t.url, $20, case when $20 is not null then true end, $21, $22, $23, $24, $25, $26, $27, $28, $29
         where i.box <> 'd' or $30),
    box = case when $30 then t.box
               when i.box = 'd' then 'd'
               when not $31 then 'u'
               when i.box = 'u' then t.box
               else i.box end,
    (delivered_at, seen_at, read_at, archived_at, resolved_at, resolution, snoozed_until)
      = (select delivered_at, seen_at, read_at, archived_at, resolved_at, resolution, snoozed_until where not $30),
    arrival = case when $30 or i.box = 'u' and t.box = 'i' or send_at > $10 then $32 else arrival end,
    realerted_at = case when $30 then $10 else realerted_at end,
    live = case when $30 then t.live else i.live end
from unnest($1, $2, $3, $4, $5, $6) t (id, box, live, title, body, url)
where i.id = t.id

-- name: find
select i.id, i.revision, i.content_hash, i.box = 'w' as withdrawn, i.app, i.message, i.mirror
from unnest($2) with ordinality wanted (recipient, position)
left join lateral (select * from items where identity = $1 and recipient = wanted.recipient limit 1) i on true
order by position

-- name: remove_tombstones
-- They may not be locked, and so may have changed since they were read.
delete from items where id = any ($1) and (box = 'w') is true and revision <= $2

-- name: withdraw
update items
set (box, updated_at, version, revision) = ('w', $3, version + 1, greatest(revision, $2)),
    content_hash = case when $2 = 0 then content_hash end,
    (message, borrowed, attachments, title, body, url, data, address, actor, subject, origin_subject, fold, live, revised)
      = (null, null, null, null, null, null, null, null, null, null, null, null, null, null)
where id = any ($1)

-- name: holders_of_key
select id, recipient, message, mirror, actor
from items
where identity between $8 and $9 and key = $7 and ($3 is null or subject = $3)
  and tenant = $1 and ($2 is null or kind = $2) and ($4 is null or origin_system = $4) and ($5 is null or app = $5)
  and box <> all ($6)
order by identity, recipient, id
for update

-- name: holders_of_subject
select id, recipient, message, mirror, actor
from items
where subject = $3
  and tenant = $1 and ($2 is null or kind = $2) and ($4 is null or origin_system = $4) and ($5 is null or app = $5)
  and box <> all ($6)
order by identity, recipient, id
for update

-- name: revise
update items i
set (title, body, url, data, message, borrowed, revised, updated_at, version)
  = (t.title, t.body, t.url, $5, $6, case when $6 is not null then true end, true, $7, version + 1)
from unnest($1, $2, $3, $4) t (id, title, body, url)
where i.id = t.id

-- name: newest
select id from items where id = any ($1) order by created_at desc, id desc limit 1

-- name: move
-- Its old identity keeps a tombstone, so that a late publish of an old revision can't bring a twin.
with old as (select * from items where id = $1),
moved as (
    update items
    set (identity, tenant, recipient, operator, origin_system, origin_scope, key, updated_at, version)
      = ($2, $3, $4, $5, $6, nullif($7, kind), $8, $9, version + 1),
        app = case when $10 then $11 else app end,
        visibility = case when $10 then $12 else visibility end
    where id = $1
    returning id
)
insert into items (id, identity, revision, content_hash, arrival, created_at, version, box, operator, open, action_requested,
                   tenant, recipient, kind, key, origin_system, origin_scope)
select $13, identity, revision, content_hash, arrival, $9, 1, 'w', operator, false, false,
       tenant, recipient, kind, key, origin_system, origin_scope
from old, moved
