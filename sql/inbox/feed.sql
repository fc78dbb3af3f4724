-- $1 to $6 are the scope, and $7 to $10 the filter.

-- name: page
select created_at, id, case when box = 'i' and (read_at is null or read_at > $15) then fold end as fold, entry
from (select * from shown($1, $2, $3, $4, $5, $6) i
      where box = $7 and matches(i, $8, $9, $10) and (created_at, id) < ($11, $12)
        and (fold is null or fold <> all ($13) or read_at <= $15)
      order by created_at desc, id desc limit $14) i,
     entry(id)
order by created_at desc, id desc

-- name: attention_page
-- The same for unread or open items, however many others lie between them.
select created_at, id, case when read_at is null or read_at > $15 then fold end as fold, entry
from (select i.*
      from unnest(case when $10 = 'open' then '{1}' else '{0,1}' || tenant_trays($2, $3) end) tray,
           lateral (select * from shown($1, $2, $3, $4, $5, $6) i
                    where wants_attention(i) and tray(i) = tray and matches(i, $8, $9, $10)
                      and created_at <= $11 and (created_at < $11 or id < $12)
                      and (fold is null or fold <> all ($13) or read_at <= $15)
                    order by created_at desc fetch first $14 rows with ties) i
      order by created_at desc, id desc limit $14) i,
     entry(id)
order by created_at desc, id desc

-- name: total
select count(*) - count(fold) + count(distinct fold)
from (select case when box = 'i' and read_at is null then fold end as fold
      from shown($1, $2, $3, $4, $5, $6) i
      where box = $7 and matches(i, $8, $9, $10)) i

-- name: fold
-- The group as it was at the first page ($12 to $17), so that later pages neither skip nor repeat it.
with members as (
    select id, created_at, actor, row_number() over (order by created_at desc, id desc) as place
    from shown($1, $2, $3, $4, $5, $6) i
    where strand(i) = $11 and matches(i, false, $9, $10) and (read_at is null or read_at > $12)
      and not later(i, $12, $13, $14, $15, $16, $17))
select count(*) as count,
       coalesce(bool_or((created_at, id) >= ($18, $19)), false) as passed,
       array(select id from members where place <= $20 order by place) as ids,
       array(select actor from members where actor is not null group by actor order by min(place) limit $20) as actors
from members

-- name: members
select kind, title, body, url, actor, subject, created_at, data::text, tenant
from unnest($1) with ordinality wanted (id, place),
     lateral (select * from entries e where e.id = wanted.id limit 1) e
order by place

-- name: entries
select entry
from unnest($1) wanted (id), lateral (select created_at from items i where i.id = wanted.id limit 1) i, entry(id)
order by created_at, id
