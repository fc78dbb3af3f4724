-- Roles and relations are kept by name, as an oid means nothing after a restore.

-- Each has a trigger on the application's table, whose argument is the name. That is dumped with the table.
create table notify_private.triggers (
    name text collate "C" primary key,
    events text[] not null,
    query text not null,
    role text not null,
    search_path text not null
);

create table notify_private.reminders (
    name text collate "C" not null,
    tenant text collate "C" not null,
    -- New with each change, which has the worker look again at once.
    edition uuid not null,
    source text not null,
    date_column text not null,
    kind text,
    offset_days integer[] not null,
    repeat_every_days integer,
    until_occurrences integer,
    until_offset_days integer,
    grace_days integer not null,
    at text not null,
    timezone text,
    enabled boolean not null,
    role text not null,
    search_path text not null,
    -- What went wrong when the worker last went through it.
    last_error text,
    primary key (name, tenant)
);

create trigger changed after insert or update or delete or truncate on notify_private.triggers
    execute function notify_private.config_changed();
create trigger changed after insert or update of edition or delete or truncate on notify_private.reminders
    execute function notify_private.config_changed();

create function notify_private.row_changed() returns trigger
    language c as 'MODULE_PATHNAME', 'row_changed_wrapper';

-- Asks the catalog for the table, which may have been renamed or dropped since.
create view notify_private.trigger_tables as
select convert_from(rtrim(tgargs, '\x00'::bytea), 'UTF8') collate "C" as name, tgname::text, tgrelid
from pg_catalog.pg_trigger
where tgfoid = 'notify_private.row_changed'::regproc and tgparentid = 0;

create view notify.triggers as
select name, tgrelid::regclass::text as source, events, query, role
from notify_private.triggers left join notify_private.trigger_tables using (name);

create view notify.reminders as
select name, tenant, source, date_column, kind, offset_days, repeat_every_days, until_occurrences, until_offset_days,
       grace_days, at, timezone, enabled, role, last_error
from notify_private.reminders;
