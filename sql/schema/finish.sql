-- Every table goes into dumps, but for those that describe this installation alone.
do $$
declare
    relation regclass;
begin
    -- One a statement, as each call updates the extension's row.
    for relation in
        select oid from pg_catalog.pg_class
        where relnamespace = 'notify_private'::regnamespace and relkind in ('r', 'S')
          and relname not in ('installation', 'false_starts')
    loop
        perform pg_catalog.pg_extension_config_dump(relation, '');
    end loop;
end $$;

-- Under a publication FOR ALL TABLES, a table with no key refuses updates and deletes.
do $$
declare
    relation regclass;
begin
    for relation in
        select oid from pg_catalog.pg_class c
        where relnamespace = 'notify_private'::regnamespace and relkind = 'r'
          and not exists (select from pg_catalog.pg_index where indrelid = c.oid and indisprimary)
    loop
        execute pg_catalog.format('alter table %s replica identity full', relation);
    end loop;
end $$;

select notify_private.reset_privileges();
drop function notify_private.reset_privileges();

create function notify_private.installed() returns boolean
    language c as 'MODULE_PATHNAME', 'installed_wrapper';
select notify_private.installed();
drop function notify_private.installed();
