select
    notify.catch_up(recipient => s.recipient, cursor => s.cursor, tenant => s.tenant, app => s.app)::text,
    case when s.with_version then
        notify.inbox_version(recipient => s.recipient, tenant => s.tenant, app => s.app)
    end
from unnest($1, $2, $3, $4, $5) with ordinality as s (recipient, tenant, app, cursor, with_version, position)
order by s.position
