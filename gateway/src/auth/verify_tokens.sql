select (select to_json(caller)::text from notify.verify_token(token => t.token) caller)
from unnest($1) with ordinality as t (token, position)
order by t.position
