do $$
begin
    if pg_catalog.getdatabaseencoding() <> 'UTF8' then
        raise 'easy_ping needs a UTF8 database, and this one is %', pg_catalog.getdatabaseencoding()
            using errcode = 'feature_not_supported', hint = 'Create the database with ENCODING ''UTF8''.';
    end if;
end $$;

-- Rows are written straight to the heap. Postgres puts this back when the script ends.
set local default_table_access_method = heap;

create schema notify_private;

create function notify_private.now() returns timestamptz
    stable language c as 'MODULE_PATHNAME', 'clock_now_wrapper';

-- Every table that processes cache has a statement trigger that runs this.
create function notify_private.config_changed() returns trigger
    language c as 'MODULE_PATHNAME', 'config_changed_wrapper';

-- One row, made by CREATE EXTENSION and left out of dumps.
create table notify_private.installation (
    id uuid not null,
    seed bytea not null,
    clock_offset interval not null
);
insert into notify_private.installation
values (gen_random_uuid(), uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()), '0');

-- Where the data was written. A restored dump names another installation and a template copy
-- another database, and so neither sends. Racing first writers add equal rows and wait for no one.
create table notify_private.origin (
    installation uuid not null,
    database oid not null,
    secret bytea not null,
    token_secret bytea not null
);

create trigger changed after update on notify_private.installation
    execute function notify_private.config_changed();
create trigger changed after insert or update or delete or truncate on notify_private.origin
    execute function notify_private.config_changed();
