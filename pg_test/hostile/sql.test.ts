import { expect, test } from "vitest";
import { capMemory, type Database, seeded, type Session, startCluster } from "../harness/index.ts";
import { FIXTURE, hostile, NEEDED, ordinary } from "./values.ts";

const cluster = await startCluster({
  "easy_ping.sending": "off",
  log_min_error_statement: "panic",
});
const random = seeded(8);

const FUNCTIONS = `
  select proname as name, pronargs - pronargdefaults as required,
         (select coalesce(json_agg(json_build_array(proargnames[n], type::regtype::text) order by n), '[]')
          from unnest(proargtypes) with ordinality a (type, n)) as parameters
  from pg_proc where pronamespace = 'notify'::regnamespace and prorettype <> 'trigger'::regtype order by 1`;

const ATTEMPT = `
  create function attempt(statement text, keep boolean, out code text, out message text, out hint text) as $$
  begin
    execute statement;
    if not keep then raise sqlstate 'UNDON'; end if;
  exception
    when sqlstate 'UNDON' then null;
    when others then get stacked diagnostics code = returned_sqlstate, message = message_text, hint = pg_exception_hint;
  end $$ language plpgsql`;

/** Each argument takes each hostile value alone, and then several do at once. */
function callsOf({ name, required, parameters }: Record<string, any>): string[] {
  const types: Record<string, string> = Object.fromEntries(parameters);
  const names = Object.keys(types);
  const usual = Object.fromEntries(names.slice(0, required).map((key) => [key, ordinary(key, types[key]!)]));
  const alone = names.flatMap((key) => hostile(types[key]!).map((value) => ({ [key]: value })));
  const together = names.map(() => Object.assign({}, random.pick(alone), random.pick(alone), random.pick(alone)));
  return [{}, ...alone, ...together].map((changed) => {
    const list = Object.entries({ ...usual, ...NEEDED[name], ...changed });
    return `select notify.${name}(${list.map(([key, value]) => `"${key}" => (${value})::${types[key]}`)})`;
  });
}

const attempt = (db: Database, calls: string[], keep: boolean) =>
  db.rows("select call, a.* from unnest($1::text[]) call, attempt(call, $2) a", [calls, keep]);

const isFault = ({ code, hint }: Record<string, any>) => code && (code.startsWith("XX") || !hint);
const describe = ({ call, code, message }: Record<string, any>) => `${call}: ${code} ${message.slice(0, 200)}`;

test("every function answers hostile arguments with a result, or an error that has a hint", async () => {
  const db = await cluster.database();
  await db.query(`${FIXTURE}; ${ATTEMPT}`);
  const [backend, launcher] = [await db.value("select pg_backend_pid()"), await cluster.launcherPid()];
  const functions = await db.rows(FUNCTIONS);
  expect(functions.length).toBeGreaterThan(70);

  const results = [];
  for (const each of functions) results.push(...(await attempt(db, callsOf(each), false)));
  expect(results.filter(isFault).map(describe)).toEqual([]);
  const accepted = results.filter(({ code }) => !code).map(({ call }) => call);
  expect(accepted.length).toBeGreaterThan(results.length / 4);

  // What one call stored is the next one's input.
  const kept = random.shuffle(accepted).slice(0, 1000);
  const views = await db.column("select 'table notify.' || viewname from pg_views where schemaname = 'notify'");
  expect((await attempt(db, [...kept, ...views], true)).filter(isFault).map(describe)).toEqual([]);
  expect([await db.value("select pg_backend_pid()"), await cluster.launcherPid()]).toEqual([backend, launcher]);
});

const MIB = 1 << 20;
const array = (element: string, count: number) =>
  `('[' || repeat('${element},', ${count - 1}) || '${element}]')::jsonb`;
const publish = (more: string) => `publish('alice', 'note', ${more})`;

const capSession = async (db: Session, room: number) => capMemory(await db.value("select pg_backend_pid()"), room);

test.each([
  ["an id", "publish(v, 'note')", `repeat('x', 20 * ${MIB})`, /recipient/],
  ["data's size", publish("v"), `jsonb_build_object('a', repeat(chr(1), 30 * ${MIB}))`, /data/],
  ["data's numbers", publish("v"), `jsonb_build_object('a', ${array("1e100000", 10_000)})`, /data/],
  ["data's depth", publish("v"), `(repeat('{"a":', 2000) || '1' || repeat('}', 2000))::jsonb`, /deep/],
  ["attachments' size", publish("attachments => v"), `jsonb_build_array(repeat('x', 20 * ${MIB}))`, /attachments/],
  ["attachments' number", publish("attachments => v"), array('{"a":0}', 400_000), /attachments/],
  ["recipients", "publish_many(v, 'note')", "array_fill('a'::text, '{5000001}')", /recipients/],
  ["a list of names", publish("channels => v"), "array_fill('a'::text, '{5000000}')", /channels/],
  ["any array", "cancel(v)", "array_fill(gen_random_uuid(), '{5000001}')", /array/],
  ["mutations", "apply(v)", array("1e100000", 1001), /1001 entries/],
  ["a schema", "define_kind('big', schema => v)", array("1e100000", 10_000), /schema/],
])("the limit on %s refuses quickly, in little memory", async (_, call, value, message) => {
  const db = await cluster.database();
  await db.query(`create temp table argument as select ${value} as v; select notify.publish('alice', 'note')`);
  await capSession(db, 192 * MIB);
  const start = performance.now();
  await db.refuses(`select notify.${call} from argument`, "54000", message);
  expect(performance.now() - start).toBeLessThan(5000);
});

test("an argument that there is no memory to copy is refused", async () => {
  const db = await cluster.database();
  await db.query(`
    create temp table argument as select t, to_jsonb(t) as j, array[t] as a from repeat('x', 64 * ${MIB}) t;
    select notify.publish('alice', 'note')`);
  await capSession(db, 96 * MIB);
  for (const call of [
    "publish(t, 'note')",
    publish("subject => t"),
    publish("j"),
    publish("channels => a"),
    "withdraw('alice', 'note', t)",
    "define_kind('big', title => t)",
    "define_kind('big', priority => t)",
    "set_template('digest', html => t)",
    "set_route(channel => t)",
    "set_route(digest => t)",
    "set_recipient('alice', phone => t)",
    "explain('alice', 'note', source => t)",
    "define_trigger('big', 'argument', '{insert}', t)",
    "define_reminder('big', 'argument', 'due', at => t)",
    "define_reminder('big', 'argument', 'due', timezone => t)",
    "complete(null, null, t)",
    "activate(t)",
  ]) {
    await db.refuses(`select notify.${call} from argument`, "54000", /limit|no memory/);
  }
});

test.each([
  ["a trigger's row", "insert into posts select t from argument"],
  ["mutations", "select notify.apply(m) from argument"],
  ["ids", "select notify.mark_read('alice', ids) from argument"],
])("memory that runs out on %s costs no other session", async (_, statement) => {
  const [db, bystander] = [await cluster.database(), await cluster.database()];
  await db.query(`
    create table posts (body text);
    select notify.define_trigger('posted', 'posts', '{insert}', $$select 'alice' as recipient, 'note' as kind, new.body$$);
    create table argument as
    select t, jsonb_build_object('recipient', 'alice', 'kind', 'note', 'key', t) as m,
           array_fill(gen_random_uuid(), '{1000000}') as ids
    from repeat(chr(1), 4 * ${MIB}) t`);
  const pid = await bystander.value("select pg_backend_pid()");
  const [codes, logged] = [new Set<string>(), cluster.log().length];
  for (let room = 16; room <= 112; room += 12) {
    const session = db.connect();
    await session.query("select notify.publish('alice', 'note')");
    await capSession(session, room * MIB);
    await session.query(statement).catch(({ code }) => codes.add(code));
    await session.close();
  }
  expect(cluster.log().slice(logged)).toContain("easy_ping could not allocate");
  expect(codes).toContain("53200");
  expect(await bystander.value("select pg_backend_pid()")).toBe(pid);
});
