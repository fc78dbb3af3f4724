-- $1 to $6 are the scope.

-- name: plain
-- Reads only an index, and is right unless there are folds.
select sum(unseen)::bigint as unseen, sum(unread)::bigint as unread, sum(open)::bigint as open, bool_and(exact) as exact
from (select part.*
      from unnest('{0,1}'::bigint[]) tray,
           lateral (select count(*) - count(seen_at), count(*) - count(read_at),
                           count(*) filter (where open and resolved_at is null), count(fold) = 0
                    from shown($1, $2, $3, $4, $5, $6) i where wants_attention(i) and tray(i) = tray) part
      union all
      select part.*
      from unnest(tenant_trays($2, $3)) tray,
           lateral (select count(*) - count(seen_at), count(*), 0::bigint, true
                    from items i where recipient = $1 and wants_attention(i) and tray(i) = tray) part
     ) parts (unseen, unread, open, exact)

-- name: folded
-- Of the newest $7 items in each tray.
select count(*) filter (where unseen and fold is null) + count(distinct fold) filter (where unseen) as unseen,
       count(*) filter (where unread and fold is null) + count(distinct fold) as unread,
       count(*) filter (where unresolved and fold is null) + count(distinct fold) filter (where unresolved) as open,
       count(*) filter (where tray = 1) as open_rows, count(*) filter (where tray <> 1) as other_rows
from unnest('{0,1}' || tenant_trays($2, $3)) tray,
     lateral (select seen_at is null as unseen, read_at is null as unread, i.open and resolved_at is null as unresolved,
                     case when read_at is null then fold end as fold
              from shown($1, $2, $3, $4, $5, $6) i
              where wants_attention(i) and tray(i) = tray
              order by created_at desc limit $7) i

-- name: version
-- Tombstones count too, so that a publish and its withdrawal don't bring an old version back.
select to_hex(coalesce(bit_xor(uuid_hash_extended(
           id, version * 4::bigint + shows(i, $6)::integer + 2 * coalesce(expires_at <= $6, false)::integer)), 0)
              # (select coalesce(bit_xor(uuid_hash_extended(id, 0)), 0) from watermarks where recipient = $1))
from items i
where in_scope(i, $1, $2, $3, $4, $5) and box = any ('{i,a,d,w}')
