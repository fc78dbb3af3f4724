// Arguments, as SQL expressions.

const quote = (text: string) => `'${text.replaceAll("'", "''")}'`;
const json = (value: unknown) => quote(JSON.stringify(value));
const nested = (open: string, close: string, depth: number) =>
  `repeat('${open}', ${depth}) || '1' || repeat('${close}', ${depth})`;

const ODD_TEXT = ["", " ", "\u202e\u0301\ufeffİß\u{10ffff}", "\r\n\u0001", `'"\\; --%s$1`, "{{ 1 // 0 }}{%", "-1", "*"];
const EXTREME_TIMES = ["infinity", "-infinity", "4713-01-01 BC", "0001-01-01", "9999-12-31", "262142-12-31"];
const MUTATION = { recipient: "alice", kind: "note", key: "k" };

const SCALARS: Record<string, string[]> = {
  text: [...ODD_TEXT.map(quote), "repeat('é', 256)", "'a' || repeat('🔔', 200)", "repeat('x', 300000)"],
  boolean: ["true", "false"],
  integer: ["0", "-1", "1000", "2147483647", "-2147483648"],
  bigint: ["0", "-1", "9223372036854775807", "-9223372036854775808"],
  uuid: ["0", "f"].map((digit) => quote(digit.repeat(32))),
  bytea: ["''", "'\\x00ff'", "repeat('x', 300000)"],
  date: [...EXTREME_TIMES, "5874897-12-31"].map(quote),
  "timestamp with time zone": [...EXTREME_TIMES, "294276-12-31"].map(quote),
  "time without time zone": ["00:00", "24:00", "23:59:59.999999"].map(quote),
  interval: ["0", "1 us", "-1 day", "178000000 years", "-178000000 years", "1 mon -30 days", "2562047788 h"].map(quote),
  regclass: ["0", "4294967295", "'pg_class_oid_index'", "'pg_am'", "'notify.inbox'"],
  jsonb: [
    ...[null, 1, "text", [], {}, [[]], [null], { "": { "": [] } }, { title: {}, url: 1, email: [] }].map(json),
    ...[{ $ref: "#" }, { pattern: "(a*)*(" }, [{ filename: "", content: "!" }], { endpoint: "", keys: 0 }].map(json),
    ...[{ revision: 1e30 }, { send_at: "infinity" }, { data: [] }, { channels: [null] }, { address: 1 }].map((more) =>
      json([{ ...MUTATION, ...more }]),
    ),
    `'{"n": 1e100000}'`,
    `'{"n": -1e400, "rate": 1e-400}'`,
    nested("[", "]", 2000),
    nested('{"a":', "}", 63),
    "jsonb_build_object('title', repeat('x', 300000))",
  ],
};

/** Fails on a type that has no values yet, so that a new one can't go untested. */
export function hostile(type: string): string[] {
  const element = type.replace(/\[\]$/, "");
  const values = SCALARS[element]?.map((value) => `(${value})::${element}`);
  if (!values) throw new Error(`no hostile values of type ${type}`);
  if (element === type) return ["null", ...values];
  const [one] = values;
  const shapes = [`array[${one}, null]`, `array[[${one}], [${one}]]`, `array_fill(${one}, '{2000}', '{-5}')`];
  return ["null", "'{}'", ...shapes, ...values.map((value) => `array[${value}]`)];
}

/** What the ordinary arguments refer to. */
export const FIXTURE = `
  create table tasks (id int primary key, recipient text, due date);
  insert into tasks values (1, 'alice', current_date);
  select notify.set_provider('mail', 'external', '{"channel": "email"}');
  select notify.define_kind('note', channels => '{inbox,email}', title => '{{ title }}');
  select notify.set_recipient('alice', email => 'alice@example.com');
  select notify.follow('alice', 'news');
  select notify.publish('alice', 'note', key => 'k');
  select notify.define_reminder('mail', 'tasks', 'due', 'note');
  create table remote_key as select notify.create_remote_key('erp', tenant => 'acme');
  create role guest`;

const BY_NAME: Record<string, string> = {
  "recipient text": "'alice'",
  "recipients text[]": "'{alice,bob}'",
  "kind text": "'note'",
  "key text": "'k'",
  "topic text": "'news'",
  "tenant text": "''",
  "channel text": "'email'",
  "address text": "'alice@example.com'",
  "role text": "'guest'",
  "level text": "'publisher'",
  "token text": "notify.token('alice')",
  "date_column text": "'due'",
  "events text[]": "'{insert}'",
  "query text": "$$select new.recipient, 'note' as kind$$",
  "ids uuid[]": "array(select id from notify.inbox)",
  "mutations jsonb": json([MUTATION]),
  "previous jsonb": json([MUTATION]),
  "current jsonb": json({ ...MUTATION, key: "new" }),
};

const BY_TYPE: Record<string, string> = {
  text: "'mail'",
  jsonb: "'{}'",
  regclass: "'tasks'",
  uuid: "gen_random_uuid()",
  bytea: "''",
  date: "current_date",
  "timestamp with time zone": "now() + '1 hour'",
};

/** Optional arguments without which a function stops early, and values that only it accepts. */
export const NEEDED: Record<string, Record<string, string>> = {
  publish: { key: "'k'", revision: "1" },
  revise: { key: "'k'", data: "'{}'" },
  withdraw_all: { key: "'k'" },
  apply_remote: { key: "table remote_key" },
  remove_setting: { name: "'unsubscribe_lifetime'" },
  set_provider: { type: "'capture'", config: json({ channel: "sms" }) },
  set_template: { title: "'Hello'" },
  set_preference: { enabled: "true" },
  add_device: { type: "'fcm'", subscription: json({ token: "abc" }) },
  configure: { name: "'unsubscribe_lifetime'", value: "'1 day'" },
};

export const ordinary = (name: string, type: string) => BY_NAME[`${name} ${type}`] ?? BY_TYPE[type] ?? "null";
