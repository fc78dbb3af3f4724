-- Fills a release's dump. It runs while the worker does, and while no provider accepts mail.
select notify.set_clock('2026-06-01 12:00Z');

select notify.configure('public_url', 'https://notify.acme.test'), notify.configure('inbox_retention', '1 year');
select notify.set_provider('mail', 'smtp', '{"url": {"env": "EASY_PING_SMTP_URL"}, "from": "Acme <hi@acme.test>"}'),
       notify.set_provider('hook', 'webhook',
         '{"url": {"env": "EASY_PING_HOOK_URL"}, "secret": "whsec_YSBzZWNyZXQgb2YgdGhlIHRlc3QgZHVtcA==", "timeout": 600}'),
       notify.set_provider('browsers', 'web_push', '{"subject": "mailto:ops@acme.test"}'),
       notify.set_provider('texts', 'capture', '{"channel": "sms"}'),
       notify.set_provider('pagers', 'external', '{"channel": "pager", "timeout": 600}');
select notify.grant_access('billing', 'publisher', tenant => 'acme');

select notify.define_kind('reply', '{inbox,email}', title => '{{ author }} replied', body => 'Ça va? 👋',
         url => 'https://acme.test/c/7', label => 'Replies', category => 'talk', schema => '{"required": ["author"]}'),
       notify.define_kind('news', '{inbox,webhook}', title => 'News of {{ what }}'),
       notify.define_kind('alert', '{sms,pager}', title => '{{ what }} is down', required => true, priority => 'urgent'),
       notify.define_kind('like', title => '{{ count }} likes', collapse => true),
       notify.define_kind('note', title => '{{ text }}');
select notify.set_template('reply', locale => 'pt', title => '{{ author }} respondeu'),
       notify.set_template('reply', 'email', title => 'A draft', draft => true),
       notify.set_route('alert', 'sms', throttle_count => 1, throttle_window => '1 day');

create table users (id text primary key, email text);
insert into users values ('bob', 'bob@example.com');
create view people as select id as recipient, email from users;
select notify.use_directory('people');
select notify.set_recipient('alice', email => 'alice@example.com', phone => '+14155550100', name => 'Alice',
         addresses => '{"pager": "5550100"}', timezone => 'Europe/Lisbon', locale => 'pt', traits => '{"plan": "pro"}'),
       notify.set_recipient('cy', email => 'cy@example.com', quiet_hours => '12:00-13:30'),
       notify.add_device('alice', 'fcm', '{"token": "token-of-alice"}'),
       notify.follow('alice', 'everyone'), notify.follow('bob', 'everyone'), notify.follow('cy', 'everyone'),
       notify.set_preference('bob', channel => 'email', digest => 'hourly'),
       notify.set_preference('cy', kind => 'news', channel => 'inbox', enabled => false),
       notify.suppress('email', 'gone@example.com');

create table tasks (id int primary key, assignee text, text text);
select notify.define_trigger('assigned', 'tasks', '{insert}', $$ select new.assignee as recipient, 'note' as kind, new.text $$);
insert into tasks values (1, 'di', 'First task');

create table invoices (id int primary key, recipient text, text text, due_on date);
insert into invoices values (1, 'di', 'First invoice', '2026-06-01'), (2, 'di', 'Second invoice', '2026-06-02');
select notify.define_reminder('due', 'invoices', 'due_on', 'note');

-- Items in every state.
select notify.publish('alice', 'note', jsonb_build_object('text', key), key => key, revision => 2)
from unnest('{unread,read,archived,deleted,withdrawn,snoozed}'::text[]) key;
select notify.mark_read('alice', array(select id from notify.inbox where key = 'read')),
       notify.archive('alice', array(select id from notify.inbox where key = 'archived')),
       notify.delete('alice', array(select id from notify.inbox where key = 'deleted')),
       notify.snooze('alice', array(select id from notify.inbox where key = 'snoozed'), '2026-06-02Z'),
       notify.withdraw('alice', 'note', 'withdrawn', revision => 3);
select notify.publish('alice', 'note', '{"text": "scheduled"}', send_at => '2026-06-02Z'),
       notify.publish('alice', 'note', '{"text": "open"}', status => 'open', tenant => 'acme', app => 'crm'),
       notify.publish('alice', 'note', '{"text": "for staff"}', audience => 'operator'),
       notify.publish('alice', 'undefined', '{"title": "Of no defined kind"}'),
       notify.publish('alice', 'like', actor => 'bob', subject => 'post:7'),
       notify.publish('alice', 'like', actor => 'cy', subject => 'post:7');

-- Only a sweep of several batches records its progress.
begin;
select notify.publish_many(array(select 'u' || generate_series(1, 600)), 'note', tenant => 'crowd');
select notify.run();
select notify.forget_tenant('crowd');
commit;

-- Bob's two replies leave as a digest at 13:00, and Cy's mail waits for the end of her quiet hours.
select notify.set_clock('2026-06-01 12:59Z');
select notify.publish('bob', 'reply', '{"author": "Dana"}'), notify.publish('bob', 'reply', '{"author": "Eve"}'),
       notify.publish('cy', 'reply', '{"author": "Dana"}');
select notify.set_clock('2026-06-01 13:00:01Z');
select notify.publish('alice', 'reply', '{"author": "Dana"}', key => '7',
         attachments => '[{"filename": "hi.txt", "content": "aGk="}]'),
       notify.publish_topic('everyone', 'news', '{"what": "June"}', key => 'june'),
       notify.publish('alice', 'alert', '{"what": "Billing"}');
select notify.run();
