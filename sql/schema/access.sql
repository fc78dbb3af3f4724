-- By name, as an oid means nothing after a restore. A null part of a binding allows any value.
create table notify_private.grants (
    role text collate "C" not null,
    level text collate "C" not null,
    tenant text collate "C",
    origin_system text collate "C",
    app text collate "C",
    primary key (role, level)
);

create table notify_private.remote_keys (
    name text collate "C" primary key,
    hash bytea not null unique,
    tenant text collate "C",
    origin_system text collate "C",
    app text collate "C",
    created_at timestamptz not null
);

-- Keyed hashes of erased people. A null tenant is every tenant.
create table notify_private.forgotten (
    person bigint not null,
    tenant bigint,
    expires_at timestamptz not null,
    -- Their id and tenant, encrypted, for as long as a publish that raced the erasure may yet commit.
    sealed text,
    looked boolean not null default false
);
create index forgotten_racing on notify_private.forgotten (expires_at) where sealed is not null;
create index forgotten_person on notify_private.forgotten (person);
create index forgotten_expiry on notify_private.forgotten (expires_at);

create trigger changed after insert or update or delete or truncate on notify_private.grants
    execute function notify_private.config_changed();
create trigger changed after insert on notify_private.forgotten
    execute function notify_private.config_changed();

create view notify.grants as select * from notify_private.grants;
create view notify.remote_keys as
select name, tenant, origin_system, app, created_at from notify_private.remote_keys;

-- The functions and views of each level. `app` also has those of the levels above it, and `admin`
-- has everything: what is not listed here is for `admin` alone.
create view notify_private.levels as
select level, name
from (values
    ('{publisher}'::text[], '{
        publish, publish_many, publish_topic, withdraw, revise, withdraw_all, apply, adopt
    }'::text[]),
    ('{recipient}', '{my_inbox}'),
    ('{recipient, gateway}', '{
        feed, counts, inbox_version, take_undelivered,
        mark_delivered, mark_seen, mark_read, mark_unread, archive, unarchive, resolve, dismiss, delete, snooze,
        mark_all_seen, mark_all_read, delete_read,
        preferences, set_preference, remove_preference
    }'),
    ('{gateway}', '{
        catch_up, wake_key, verify_token, add_device, remove_device, push_key,
        unsubscribe, unsubscribe_info, receive_callback, apply_remote
    }'),
    ('{app}', '{
        inbox, archived, operator_inbox, export_recipient, forget_recipient, forget_tenant,
        define_kind, remove_kind, kinds, set_template, remove_template, promote_template, preview, templates,
        set_recipient, remove_recipient, recipients, devices, use_directory, remove_directory, directory,
        follow, unfollow, followers, set_route, remove_route, routes, stored_preferences, token,
        define_trigger, remove_trigger, triggers,
        define_reminder, remove_reminder, reminders, preview_reminder, reminder_catalog,
        deliveries, captured, channels, explain, retry, cancel, suppress, unsuppress, suppressions,
        claim, complete, run, health, set_clock
    }')
) lists (levels, names), unnest(levels) level, unnest(names) name;

-- Everything of ours that has privileges, named as GRANT names it.
create view notify_private.objects as
with members as (
    select classid, objid from pg_depend
    where deptype = 'e' and refclassid = 'pg_extension'::regclass
      and refobjid = (select oid from pg_extension where extname = 'easy_ping'))
select 'function ' || (pg_identify_object(classid, objid, 0)).identity as object, 'execute' as privilege,
       proname::text as name, pronamespace = 'notify'::regnamespace as public, proowner as owner, proacl as acl,
       -- What a public view or SQL function calls runs with its caller's rights.
       exists (select from pg_depend d, pg_identify_object_as_address(d.classid, d.objid, 0) caller
               where (d.refclassid, d.refobjid) = (m.classid, m.objid) and caller.object_names[1] = 'notify'
                 and caller.type in ('rule', 'function')) as called
from members m join pg_proc p on (classid, objid) = ('pg_proc'::regclass, p.oid)
union all
select 'table ' || (pg_identify_object(classid, objid, 0)).identity, 'select',
       relname::text, relnamespace = 'notify'::regnamespace, relowner, relacl, false
from members join pg_class c on (classid, objid) = ('pg_class'::regclass, c.oid);

-- Leaves a role with the privileges of these levels, and no others.
create function notify_private.set_privileges(role text, levels text[]) returns boolean
language plpgsql set search_path = pg_catalog, pg_temp as $$
declare
    o record;
begin
    for o in
        select object, privilege,
               exists (select from aclexplode(acl) where grantee = quote_ident(role)::regrole) as held,
               case when public then
                   'admin' = any (levels) or exists (
                       select from notify_private.levels l
                       where l.name = objects.name and levels && array[l.level, 'app'])
               else called and levels <> '{}' end as wanted
        from notify_private.objects
        where owner <> quote_ident(role)::regrole
    loop
        if o.wanted and not o.held then
            execute format('grant %s on %s to %I', o.privilege, o.object, role);
        elsif o.held and not o.wanted then
            execute format('revoke all on %s from %I', o.object, role);
        end if;
    end loop;
    if levels <> '{}' then
        execute format('grant usage on schema notify to %I', role);
    elsif quote_ident(role)::regrole <> (select nspowner from pg_namespace where nspname = 'notify') then
        execute format('revoke usage on schema notify from %I', role);
    end if;
    return true;
end $$;

-- Undoes what PUBLIC and the installer's default privileges were given, and admits the database's owner.
create function notify_private.reset_privileges() returns boolean
language plpgsql set search_path = pg_catalog, pg_temp as $$
declare
    o record;
begin
    for o in
        select distinct object, coalesce(nullif(grantee, 0)::regrole::text, 'public') as grantee
        from (select object, owner, acl from notify_private.objects
              union all
              select 'schema notify_private', nspowner, nspacl from pg_namespace where nspname = 'notify_private'
              union all
              -- Unless the application already keeps things of its own there.
              select 'schema notify', nspowner, nspacl from pg_namespace n
              where nspname = 'notify' and not exists (
                  select from pg_depend d
                  where (refclassid, refobjid) = ('pg_namespace'::regclass, n.oid) and classid not in ('pg_extension'::regclass, 'pg_rewrite'::regclass)
                    and not exists (select from pg_depend e where (e.classid, e.objid, e.deptype) = (d.classid, d.objid, 'e')))
             ) everything,
             lateral (select grantee from aclexplode(acl) union select 0) grantees
        where grantee <> owner
    loop
        execute format('revoke all on %s from %s', o.object, o.grantee);
    end loop;
    perform notify_private.set_privileges('pg_database_owner', '{app}');
    -- So that its pg_dump goes on working.
    grant usage on schema notify_private to pg_database_owner;
    grant select on all tables in schema notify_private to pg_database_owner;
    grant select on all sequences in schema notify_private to pg_database_owner;
    return true;
end $$;
