import { expect, test } from "vitest";
import { furnished, sent } from "../catalog/support.ts";
import { seeded, startCluster } from "../harness/index.ts";

const cluster = await startCluster();

test("the tenant counts first, then the locale, then the channel, then the kind's own", async () => {
  const db = await furnished(cluster);
  await db.call("set_recipient", { recipient: "alice", locale: "pt_br" });
  const ladder = ["acme", ""].flatMap((tenant) =>
    ["PT-br", "pt", null].flatMap((locale) => ["Email", null].map((channel) => ({ tenant, locale, channel }))),
  );
  const strays = [{ tenant: "other" }, { locale: "pt-PT", tenant: "acme" }, { channel: "sms", tenant: "acme" }];
  for (const key of seeded().shuffle<object>([...ladder, ...strays])) {
    await db.call("set_template", { kind: "reply", title: JSON.stringify(Object.values(key)), ...key });
  }
  const title = async () => (await sent(db, "reply", { tenant: "acme" }))[0]?.title;
  for (const key of ladder) {
    expect(await title()).toBe(JSON.stringify(Object.values(key)));
    await db.call("remove_template", { kind: "reply", ...key });
  }
  expect(await title()).toBe("Reply");
});

test("each part comes from the best template that has it", async () => {
  const db = await furnished(cluster);
  await db.query(`
    select notify.define_kind('reply', '{email}', 'Reply', 'From {{ who }}', 'https://acme.test/{{ id }}');
    select notify.set_template('reply', title => 'Antwort', locale => 'de');
    select notify.set_template('reply', 'email', sender => 'Replies <replies@acme.test>');
    select notify.set_template(null, layout => '<main>{{ content }}</main>', sender => 'a@acme.test', reply_to => 'b@acme.test')`);
  expect(await db.row(`select * from notify.preview('reply', '{"who": "<Dana>", "id": 7}', 'email', 'de_AT')`)).toEqual(
    {
      title: "Antwort",
      body: "From <Dana>\n\nhttps://acme.test/7",
      url: "https://acme.test/7",
      html: expect.stringMatching(/^<main>.*From &lt;Dana&gt;.*<\/main>$/s),
      sender: "Replies <replies@acme.test>",
      reply_to: "b@acme.test",
    },
  );
  await db.refuses(`select notify.preview('reply', '{"id": 7}', 'email')`, "22023", /body template.*who/);
});

test("the inbox is in each recipient's language, and keeps its wording after an edit", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.set_template('reply', title => 'Antwort', locale => 'de');
                  select notify.set_recipient('bernd', locale => 'de-DE');
                  select notify.publish_many('{alice,bernd}', 'reply');
                  select notify.set_template('reply', title => 'Neu', locale => 'de')`);
  expect(await db.column("select title from notify.inbox order by recipient")).toEqual(["Reply", "Antwort"]);
});

test("in one fan-out each person sees their own name and clock", async () => {
  const db = await cluster.database();
  await db.call("define_kind", { kind: "k", title: "{{ recipient.name | default('You') }}: {{ at | time }}" });
  await db.call("set_recipient", { recipient: "a", name: "Aiko", timezone: "Asia/Tokyo" });
  const data = { at: "2027-06-10T09:00:00Z", recipient: { name: "Forged" } };
  await db.call("publish_many", { recipients: ["a", "b"], kind: "k", data });
  await db.call("define_kind", { kind: "k", title: "Edited since" });
  expect(await db.column("select title from notify.inbox order by recipient")).toEqual(["Aiko: 18:00", "You: 09:00"]);
});

test("a draft shows only in a preview until it is promoted", async () => {
  const db = await furnished(cluster);
  const key = { kind: "reply", channel: "email" };
  await db.call("set_template", { ...key, title: "Live", body: "Live body" });
  await db.call("set_template", { ...key, title: "Draft", draft: true });
  const preview = (draft: boolean) =>
    db.row("select title, body from notify.preview('reply', '{}', 'email', draft => $1)", [draft]);
  expect(await preview(false)).toEqual({ title: "Live", body: "Live body" });
  expect(await sent(db, "reply")).toMatchObject([{ title: "Live" }]);
  const drafted = await preview(true);
  expect(drafted.title).toBe("Draft");

  expect([await db.call("promote_template", key), await db.call("promote_template", key)]).toEqual([true, false]);
  expect(await sent(db, "reply")).toMatchObject([drafted]);
  expect(await db.rows("select title, draft from notify.templates")).toEqual([{ title: "Draft", draft: false }]);
});

test("the digest has a template of its own, which can be previewed", async () => {
  const db = await furnished(cluster);
  const preview = () => db.row(`select * from notify.preview('digest', '{"title": "Dana replied"}', 'email')`);
  expect((await preview()).html).toContain("Dana replied");
  await db.call("set_template", { kind: "digest", title: "{{ count }} for you" });
  expect(await preview()).toMatchObject({ title: "1 for you", body: expect.stringContaining("Dana replied") });
});

test("removing a kind removes its templates and routes, and no others", async () => {
  const db = await furnished(cluster);
  await db.query(`select notify.set_template(kind, title => 'x'), notify.set_route(kind, opt_in => true)
                  from unnest('{reply,like}'::text[]) kind; select notify.remove_kind('reply')`);
  expect(await db.column("select kind from notify.templates union all select kind from notify.routes")).toEqual([
    "like",
    "like",
  ]);
});
