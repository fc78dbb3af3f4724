-- The application's own table, which every action writes in the same transaction as its notification.
create table if not exists activity (
    id bigint generated always as identity primary key,
    actor text not null,
    text text not null
);

select notify.define_kind('comment_reply', label => 'Replies', category => 'conversations',
    channels => '{inbox,email}',
    title => '{{ author }} replied to you', body => '{{ text }}', url => current_setting('demo.url'));

select notify.define_kind('post_like', label => 'Likes', category => 'conversations', collapse => true,
    title => '{{ author }}{% if count is defined and count > 1 %} and {{ count - 1 }} more{% endif %} liked your post',
    body => '“Ideas for the spring launch”');

select notify.define_kind('task_assigned', label => 'Tasks', category => 'work',
    channels => '{inbox,email}',
    title => '{{ author }} gave you a task', body => '{{ text }}', url => current_setting('demo.url'));

select notify.define_kind('invoice_sent', label => 'Invoices', category => 'work', required => true,
    channels => '{inbox,email}',
    title => 'Invoice {{ id }} from {{ author }}', body => '$120.00 is due in 14 days.', url => current_setting('demo.url'));
