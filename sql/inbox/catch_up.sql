-- name: news
-- $1 to $6 are the scope, and $7 to $12 the cursor. The index alone finds when the new items were
-- made, so that the old ones cost no visit to the table.
select box = 'i' as listed, coalesce(live and greatest(send_at, coalesce(updated_at, created_at)) > $13, false) as signal,
       entry
from (select i.*
      from (select distinct created_at
            from shown($1, $2, $3, $4, $5, $6) i
            where wants_attention(i) and read_at is null and maybe_later(i, $7, $8, $9, $10)) made,
           lateral (select * from shown($1, $2, $3, $4, $5, $6) i
                    where box = 'i' and i.created_at = made.created_at and read_at is null
                      and later(i, $7, $8, $9, $10, $11, $12)
                    limit $14) i
      union all
      select * from shown($1, $2, $3, $4, $5, $6) i
      where strand(i) = 0 and later(i, $7, $8, $9, $10, $11, $12)
        and greatest(send_at, coalesce(updated_at, created_at)) > $13
      limit $14) i,
     entry(id)
order by created_at, id
