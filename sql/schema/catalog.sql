-- Configuration, which every process caches. In a key, '' stands for every kind, channel, locale or tenant.

create table notify_private.kinds (
    kind text collate "C" primary key,
    channels text[] not null,
    title text,
    body text,
    url text,
    schema jsonb,
    label text,
    category text collate "C",
    required boolean not null,
    urgent boolean not null,
    collapse boolean not null
);

create table notify_private.templates (
    kind text collate "C",
    tenant text collate "C",
    channel text collate "C",
    locale text collate "C",
    draft boolean,
    title text,
    body text,
    url text,
    html text,
    layout text,
    sender text,
    reply_to text,
    primary key (kind, tenant, channel, locale, draft)
);

-- A null leaves the field to a broader route.
create table notify_private.routes (
    kind text collate "C",
    tenant text collate "C",
    channel text collate "C",
    enabled boolean,
    opt_in boolean,
    topics text[],
    sources text[],
    delay interval,
    unless_read boolean,
    digest text,
    batch_window interval,
    throttle_count integer,
    throttle_window interval,
    primary key (kind, tenant, channel)
);

create table notify_private.providers (
    id uuid primary key,
    -- New whenever it is set or resumed, which wipes its record of failures.
    edition uuid not null,
    name text collate "C" not null,
    tenant text collate "C" not null,
    type text collate "C" not null,
    channel text collate "C" not null,
    paused boolean not null,
    config jsonb not null,
    redacted jsonb not null,
    unique (tenant, name)
);
create index providers_name on notify_private.providers (name);

create table notify_private.settings (
    name text collate "C" primary key,
    url text,
    duration interval
);

-- Names rather than oids, which outlive neither a dump nor a migration that replaces the view.
create table notify_private.directory (
    -- recipients or topics.
    lists text collate "C" primary key,
    relation text not null,
    role text not null,
    search_path text not null
);

-- Has a row while anyone has switched off their inbox. Racing writers add equal rows and wait for no one.
create table notify_private.inbox_muting (since timestamptz not null);

do $$
declare
    cached text;
begin
    foreach cached in array '{kinds,templates,routes,providers,settings,directory,inbox_muting}'::text[] loop
        execute pg_catalog.format('create trigger changed after insert or update or delete or truncate
            on notify_private.%I execute function notify_private.config_changed()', cached);
    end loop;
end $$;

create view notify.kinds as
select kind, channels, title, body, url, schema, label, category, required,
       case when urgent then 'urgent' else 'normal' end as priority, collapse
from notify_private.kinds;

create view notify.templates as
select nullif(kind, '') as kind, nullif(channel, '') as channel, title, body, url, html, layout, sender, reply_to,
       nullif(locale, '') as locale, tenant, draft
from notify_private.templates;

create view notify.routes as
select nullif(kind, '') as kind, nullif(channel, '') as channel, tenant, enabled, opt_in, topics, sources, delay,
       unless_read, digest, batch_window, throttle_count, throttle_window
from notify_private.routes;

create view notify.providers as
select name, type, redacted as config, tenant, channel, paused from notify_private.providers;

create view notify.channels as
select channel, tenant, array_agg(name order by name) as providers, bool_and(paused) as paused
from notify_private.providers
group by channel, tenant
union all
values ('inbox', '', '{}'::text[], false), ('live', '', '{}', false);

create view notify_private.settings_in_force as
select name, s.url, coalesce(s.duration, usual.duration) as duration, s.name is null as is_default
from (values ('public_url', null), ('inbox_retention', null), ('log_retention', interval '90 days'),
             ('unsubscribe_lifetime', interval '30 days')) usual (name, duration)
left join notify_private.settings s using (name);

create view notify.settings as
select name, coalesce(url, duration::text) as value, is_default from notify_private.settings_in_force;

create view notify.directory as select lists, relation, role from notify_private.directory;
