-- Adds to a database of inboxes: n kinds, 10n tenants, people and followers, and 100n logged deliveries and invoices.
-- No kind goes by push or through Resend, so nothing leaves the database.

select notify.configure('public_url', 'https://acme.test');
select notify.set_provider('mail', 'capture', '{"channel": "email"}');
select notify.set_provider('pager', 'external', '{"channel": "pager"}');
select notify.set_provider('push', 'web_push', '{"subject": "mailto:ops@acme.test", "allowed_origins": ["https://unused.invalid"]}');
select notify.set_provider('resend', 'resend',
    '{"channel": "unused", "api_key": "re_none", "from": "hi@acme.test", "base_url": "https://unused.invalid", "webhook_secret": ":secret"}');

select notify.define_kind('kind' || i, channels => '{inbox,email}', title => 'News {{ id }}', category => 'category' || i % 10),
       notify.set_template('kind' || i, 'email', title => 'Mail {{ id }}')
from generate_series(1, :n) i;
select notify.define_kind('page', channels => '{pager}', title => 'Wake up');
select notify.define_kind('text', channels => '{inbox,sms}', title => 'No provider sends this');

select notify.set_recipient(i::text, email => i || '@example.com'),
       notify.follow(i::text, 'everyone'),
       notify.set_preference(i::text, category => 'category2', enabled => false),
       notify.set_route('kind1', 'email', tenant => 'tenant' || i, unless_read => true),
       notify.publish('member' || i, 'reply', '{"id": 7, "author": "Dana", "excerpt": "Agreed"}', tenant => 'tenant' || i)
from generate_series(1, 10 * :n) i;

select notify.publish_many(array(select 'holder' || generate_series(1, 100 * :n)), 'text', key => 'shared', subject => 'shared');
select notify.publish_many(array(select generate_series(1, 10 * :n)::text), 'page');
select notify.publish('1', 'kind1', '{"id": 7}');

create table people as select i as recipient, i || '@example.com' as email from generate_series(1, 100 * :n) i;
alter table people add primary key (recipient);
create table invoices as
select i as id, i::text as recipient, date '2100-01-01' + i / 10 as due from generate_series(1, 100 * :n) i;
create index on invoices (due);
select notify.define_reminder('due', 'invoices', 'due', 'kind1');
