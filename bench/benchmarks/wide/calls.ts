// A call of every SQL function. Each gives true, a count or a value, so that one which did nothing is noticed.

import pg from "pg";
import { data } from "../../contenders/data.ts";
import { browserKeys } from "../web-push.ts";
import { signedCallback } from "./databases.ts";

export interface Call {
  /** An expression, or a query. The first function or view of schema notify in it is the one that it stands for. */
  sql: string;
  /** Runs first and is not timed. Its value is `$1`, as text. */
  given?: string;
  /** What there is a hundred times as much of, if the call has that much more to do. */
  per?: string;
}

const quote = (value: unknown) => pg.escapeLiteral(typeof value === "string" ? value : JSON.stringify(value));
export const DEVICE = { endpoint: "https://unused.invalid/push", keys: browserKeys() };
export const UNSUBSCRIBE_TOKEN = "select split_part(max(unsubscribe_url), 'token=', 2) from notify.captured";

/** Each mark, and the one that must come before it. */
export const MARKS = {
  ...{ mark_delivered: "", mark_seen: "", mark_read: "", mark_unread: "mark_read", archive: "", unarchive: "archive" },
  ...{ resolve: "", dismiss: "", delete: "", snooze: "" },
};

/** Gives a recipient `n` new open items, applies `mark` to them, and returns their ids as text. */
export const newItems = (recipient: string, n: number, mark = "") =>
  `select ids::text from (select array_agg(notify.publish('${recipient}', 'reply', ${quote(data())}, status => 'open'))
   from generate_series(1, ${n})) made (ids) ${mark && `where notify.${mark}('${recipient}', ids) > 0`}`;

export const mutations = (n: number) =>
  Array.from({ length: n }, (_, index) => ({ recipient: `new${index}`, kind: "kind1", data: JSON.parse(data()) }));

const each = (...calls: string[]): Call[] => calls.map((sql) => ({ sql }));
const rows = (from: string) => `select count(*) from ${from}`;
/** A call, and the call that undoes it. */
const pair = (set: string, unset: string): Call[] => [{ sql: set }, { sql: unset, given: set }];

function publishing(n: number): Call[] {
  const [small, large] = [quote(data()), quote(data(n * 60))];
  const keyed = `notify.publish('new', 'kind1', ${small}, key => 'key')`;
  const identity = (key: string) => ({ recipient: "new", kind: "kind1", key });
  return [
    ...pair(keyed, "notify.withdraw('new', 'kind1', 'key')"),
    { sql: `notify.publish('new', 'kind1', ${large})`, per: "data" },
    {
      sql: `notify.publish_many(array(select 'new' || generate_series(1, ${10 * n})), 'kind1', ${small})`,
      per: "recipients",
    },
    { sql: `notify.publish_topic('everyone', 'kind1', ${small})`, per: "followers" },
    { sql: `notify.revise('text', 'shared', ${small})`, per: "holders" },
    { sql: `notify.revise('kind1', 'key', '{"id": 8}')`, given: keyed },
    { sql: "notify.withdraw_all('text', 'shared')", per: "holders" },
    { sql: "notify.withdraw_all('kind1', 'key')", given: keyed },
    { sql: rows(`notify.apply(${quote(mutations(n))})`), per: "mutations" },
    {
      sql: rows(`notify.apply_remote($1, ${quote(mutations(n))})`),
      given: "notify.create_remote_key('new')",
      per: "mutations",
    },
    { sql: `notify.adopt(${quote([identity("key")])}, ${quote(identity("other"))})`, given: keyed },
  ];
}

function reading(n: number): Call[] {
  const marks = Object.entries(MARKS).map(([mark, before]) => ({
    sql: `notify.${mark}('heavy', $1::uuid[]${mark === "snooze" ? ", now() + '1 day'" : ""})`,
    given: newItems("heavy", n, before),
    per: "ids",
  }));
  return [
    ...each("notify.feed('heavy')", "notify.feed('heavy', unread => true)", "notify.feed('heavy', kind => 'kind1')"),
    ...each("notify.feed('heavy', status => 'open')", "notify.feed('heavy', archived => true)"),
    ...each("notify.feed('member1', tenant => 'tenant1')", "select unread from notify.counts('heavy', cap => 100)"),
    ...each("notify.inbox_version('heavy')", "notify.wake_key('heavy')"),
    { sql: "notify.feed('heavy', total => true)", per: "items" },
    { sql: "select unread from notify.counts('heavy')", per: "items" },
    { sql: "notify.catch_up('heavy', $1)", given: "notify.catch_up('heavy', null) ->> 'cursor'", per: "items" },
    ...marks,
    { sql: "notify.mark_all_seen('heavy')", per: "items" },
    { sql: "notify.mark_all_read('heavy')", per: "items" },
    { sql: "notify.delete_read('heavy')", given: newItems("heavy", n, "mark_read"), per: "items" },
    { sql: rows("notify.take_undelivered('heavy')"), per: "items" },
    ...each("notify.export_recipient('1')", "notify.forget_recipient('1')", "notify.forget_tenant('tenant1')"),
  ];
}

function configuration(role: string): Call[] {
  const draft = "notify.set_template('kind1', 'email', title => 'New', draft => true)";
  const trigger = "notify.define_trigger('new', 'people', '{insert}', 'select new.recipient, ''kind1'' as kind')";
  return [
    ...pair("notify.define_kind('new', title => 'New')", "notify.remove_kind('new')"),
    ...pair(draft, "notify.promote_template('kind1', 'email')"),
    ...each("notify.remove_template('kind1', 'email')", rows(`notify.preview('kind1', '{"id": 7}', 'email')`)),
    ...pair("notify.set_recipient('new', email => 'new@example.com')", "notify.remove_recipient('new')"),
    ...pair("notify.use_directory('people')", "notify.remove_directory()"),
    ...pair("notify.follow('new', 'everyone')", "notify.unfollow('new', 'everyone')"),
    ...pair(`notify.add_device('1', 'web_push', ${quote(DEVICE)})`, `notify.remove_device('1', ${quote(DEVICE)})`),
    ...pair("notify.set_preference('1', 'kind1', enabled => false)", "notify.remove_preference('1', 'kind1')"),
    { sql: rows("notify.preferences('1')"), per: "kinds" },
    ...pair("notify.set_route('kind2', 'email', enabled => false)", "notify.remove_route('kind2', 'email')"),
    ...pair(`notify.set_provider('new', 'capture', '{"channel": "new"}')`, "notify.remove_provider('new')"),
    ...pair("notify.configure('public_url', 'https://new.test')", "notify.remove_setting('public_url')"),
    ...pair(`notify.grant_access(${quote(role)}, 'publisher')`, `notify.remove_access(${quote(role)})`),
    ...pair("notify.create_remote_key('new')", "notify.remove_remote_key('new')"),
    ...pair("notify.token('1')", rows("notify.verify_token($1)")),
    ...pair(trigger, "notify.remove_trigger('new')"),
    ...pair("notify.define_reminder('new', 'invoices', 'due', 'kind1')", "notify.remove_reminder('new')"),
    ...each(rows("notify.preview_reminder('due', '2100-01-02')"), rows("notify.reminder_catalog('invoices')")),
    ...each("notify.push_key()", "notify.set_clock(now())"),
    { sql: "notify.unsubscribe($1)", given: UNSUBSCRIBE_TOKEN },
    { sql: rows("notify.unsubscribe_info($1)"), given: UNSUBSCRIBE_TOKEN },
  ];
}

function delivery(): Call[] {
  const pending = "select array_agg(id)::text from notify.deliveries where recipient = '1' and status = 'pending'";
  const { headers, body } = signedCallback();
  return [
    ...each(rows("notify.deliveries where recipient = 'holder1'"), rows("notify.health()")),
    ...each(rows(`notify.explain('1', 'kind1', '{"id": 7}')`), rows("notify.claim('pager', 10)")),
    {
      sql: "notify.complete(split_part($1, ' ', 1)::uuid, split_part($1, ' ', 2)::uuid, 'sent')",
      given: "select id || ' ' || lease from notify.claim('pager', 1)",
    },
    { sql: "notify.run()", given: `notify.publish('1', 'kind1', '{"id": 7}')` },
    { sql: "notify.cancel($1::uuid[])", given: pending },
    {
      sql: "notify.retry($1::uuid[])",
      given: `select ids from (${pending}) p (ids) where notify.cancel(ids::uuid[]) > 0`,
    },
    ...pair("notify.pause('mail')", "notify.resume('mail')"),
    ...pair("notify.suppress('email', '1@example.com')", "notify.unsuppress('email', '1@example.com')"),
    ...each(`notify.receive_callback('resend', '', ${quote(headers)}, ${quote(body)}) is not null`),
    ...each("notify.activate('send') is not null"),
  ];
}

/** `role` is any role that can be given access. */
export const calls = (n: number, role: string) => [
  ...publishing(n),
  ...reading(n),
  ...configuration(role),
  ...delivery(),
];
