-- What is known of each person. These tables grow with the audience, so they are read in batches, not cached.

create table notify_private.recipients (
    recipient text collate "C",
    tenant text collate "C",
    email text,
    phone text,
    addresses jsonb,
    name text,
    timezone text,
    locale text,
    quiet_hours text,
    traits jsonb,
    primary key (recipient, tenant)
);
create index recipients_tenant on notify_private.recipients (tenant) where tenant <> '';

create table notify_private.followers (
    tenant text collate "C",
    topic text collate "C",
    recipient text collate "C",
    primary key (tenant, topic, recipient)
);
create index followers_recipient on notify_private.followers (recipient);

-- '' stands for every kind, category or channel. A removed preference keeps its row and decided_at,
-- so that an old unsubscribe link can't undo the removal.
create table notify_private.preferences (
    recipient text collate "C",
    tenant text collate "C",
    kind text collate "C",
    category text collate "C",
    channel text collate "C",
    enabled boolean,
    digest text,
    -- When enabled was last set.
    decided_at timestamptz,
    primary key (recipient, tenant, kind, category, channel)
);
create index preferences_muting on notify_private.preferences (channel) where not enabled and channel in ('', 'inbox', 'live');

create table notify_private.devices (
    id uuid primary key,
    created_at timestamptz not null,
    -- When it was last added or pushed to, as of checked_at.
    used_at timestamptz not null,
    checked_at timestamptz not null,
    -- One of a fixed number of places, so that racing calls can't pass the limit.
    place integer not null,
    -- The row that claimed the endpoint. Its owner may add it in other tenants too.
    claim boolean not null,
    recipient text collate "C" not null,
    tenant text collate "C" not null,
    type text collate "C" not null,
    endpoint text collate "C" not null,
    subscription jsonb not null,
    unique (recipient, tenant, place),
    unique (endpoint, tenant)
);
create unique index devices_claim on notify_private.devices (endpoint) where claim;
create index devices_check on notify_private.devices (checked_at);

create table notify_private.suppressions (
    channel text collate "C",
    address text collate "C",
    until timestamptz,
    reason text not null,
    created_at timestamptz not null,
    primary key (address, channel)
);
create index suppressions_expiry on notify_private.suppressions (until) where until is not null;

create view notify.recipients as select * from notify_private.recipients;

create view notify.followers as select topic, recipient, tenant from notify_private.followers;

create view notify.stored_preferences as
select recipient, tenant, nullif(kind, '') as kind, nullif(category, '') as category, nullif(channel, '') as channel,
       enabled, digest, decided_at
from notify_private.preferences
where enabled is not null or digest is not null;

-- The subscription stays out: its keys are all that is needed to write to the device.
create view notify.devices as
select id, recipient, tenant, type, endpoint, created_at, used_at from notify_private.devices;

create view notify.suppressions as
select channel, address, until, reason, created_at
from notify_private.suppressions
where until is null or until > notify_private.now();
