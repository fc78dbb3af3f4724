use super::*;

const DATA: &str = r#"{"n": 3, "price": 19.90, "id": 123456789012345678901234567890, "nothing": null, "yes": true,
    "name": "Dana", "user": {"name": "Eli"}, "tags": ["b", "a"], "recipient": "forged", "lines": [{"cost": 1.50}, {"cost": 2}],
    "at": "2027-03-27T23:30:00+00:00", "pg": "2027-03-27 23:30:00.5+00", "day": "2027-03-27", "wall": "2027-03-27T23:30:00",
    "long": 0.12345678901234567890123, "near": 0.12345678901234567890124}"#;

#[test]
fn prints_what_an_author_expects() {
    for (template, expected) in [
        (
            "{{ price }} {{ price > 10 }} {{ '$' ~ price }} {{ id }}",
            "19.90 true $19.90 123456789012345678901234567890",
        ),
        ("{{ price * 3 }} {{ 6 / 2 }} {{ [price, nothing, 'a'] | join('/') }}", "59.7 3 19.90/a"),
        ("{{ nothing | length }} {{ nothing | plural('tag') }} {{ tags | length }}", "0 tags 2"),
        ("{{ '2027-06-10 09:30' | time }} {{ '2027-06-10T09:30Z' | time }}", "09:30 11:30"),
        ("{{ 1800000000 | date }}, {{ 1800000000000 | date }}", "15 Jan 2027, 15 Jan 2027"),
        ("{{ long }} {{ near }}", "0.12345678901234567890123 0.12345678901234567890124"),
        ("{{ lines | sum(attribute='cost') }} {{ '%.2f' | format(price * n) }}", "3.5 59.70"),
        ("[{{ nothing }}{{ nothing | upper }}{{ '' ~ nothing }}{{ nothing | date }}{{ nothing | e }}]", "[]"),
        ("{{ nothing | default('x') }}{{ absent | default('y') }}{% if absent %}z{% endif %}", "xy"),
        (
            "{{ recipient.name }} {{ recipient.traits.plan }} {{ recipient.timezone }}",
            "Alice pro Europe/Berlin",
        ),
        (
            "{{ n | plural('reply', 'replies') }} {{ 1 | plural('day') }} {{ tags | plural('tag') }}",
            "replies day tags",
        ),
        (
            "{{ at | datetime }}; {{ pg | time }}; {{ day | date }}; {{ wall | time }}",
            "28 Mar 2027, 00:30; 00:30; 27 Mar 2027; 23:30",
        ),
        ("{{ now | datetime('%A %H:%M %Z') }} {{ 0 | date('%F') }}", "Tuesday 14:00 CEST 1970-01-01"),
        ("{{ 'héllo world' | truncate(7) }} {{ name | replace('D', 'L') | lower }}", "héllo… lana"),
        ("{{ tags | sort | join(', ') }} {{ tags[:1] | first }} {{ 'a' in tags }}", "a, b b true"),
        ("{% for t in tags if t != 'a' %}{{ loop.index }}{{ t }}{% else %}-{% endfor %}", "1b"),
        (
            "{% macro hi(to, end='!') %}Hi {{ to }}{{ end }}{% endmacro %}{{ hi(user.name or name) }}",
            "Hi Eli!",
        ),
        ("{% if n < 2 %}a{% elif n < 4 and yes %}b{% else %}c{% endif %}{{ n - 1 if yes }}", "b2"),
    ] {
        assert_eq!(body(template, DATA).as_deref(), Ok(expected), "{template}");
    }
}

#[test]
fn a_missing_variable_fails_a_message_by_name_and_is_blank_in_the_inbox() {
    for (template, name) in [
        ("{{ autor }}", "autor"),
        ("{{ user.nmae }}", "user.nmae"),
        ("{{ post.title }}", "post"),
        ("{{ autor | upper }}", "autor"),
        ("{{ user.nmae | truncate(5) }}", "user.nmae"),
        ("{{ 'by ' ~ autor }}", "autor"),
        ("{{ due | date }}", "due"),
        ("{{ things | length }}", "things"),
        ("{{ things | join(', ') }}", "things"),
        ("{% for x in things %}{% endfor %}", "things"),
    ] {
        let template = format!("Hi\n{template}");
        assert_eq!(
            body(&template, DATA),
            Err(format!("body template, line 2: variable \"{name}\" is missing"))
        );
        assert!(inbox(&Source { title: some(&template), ..Source::default() }, DATA).title.starts_with("Hi"));
    }
}

#[test]
fn errors_quote_no_data() {
    for template in [
        "{{ name | int }}",
        "{{ name | date }}",
        "{{ name + 1 }}",
        "{{ at | date('%Q') }}",
        "{{ user[name] }}",
    ] {
        let error = body(template, DATA).unwrap_err();
        assert!(error.starts_with("body template, line 1") && !error.contains("Dana"), "{error}");
    }
}

#[test]
fn mistakes_are_found_when_compiling() {
    for (template, cause) in [
        ("a\n{{ name", "line 2"),
        ("{% if x %}", "unexpected end"),
        ("{{ name | uper }}", "no filter named \"uper\""),
        ("{{ name.upper() }}", "use a filter"),
        ("{% include 'x' %}", "in a layout"),
    ] {
        let error = Template::compile(&Source { html: some(template), ..Source::default() })
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with("html template") && error.contains(cause), "{error}");
    }
    assert!(Template::compile(&Source { layout: some("<p>"), ..Source::default() }).is_err());
}

#[test]
fn a_broken_title_gives_the_label_and_an_absent_part_the_datas_own() {
    let broken =
        inbox(&Source { title: some("{{ 1 // 0 }}"), body: some("Fine"), ..Source::default() }, "{}");
    assert_eq!((broken.title.as_str(), broken.body), ("Label", some("Fine")));
    let own = inbox(&Source::default(), r#"{"title": "{{ a }}", "body": "B", "url": "/c"}"#);
    assert_eq!((own.title.as_str(), own.body, own.url), ("{{ a }}", some("B"), some("/c")));
    assert_eq!(inbox(&Source::default(), "[1]").title, "Label");
}

#[test]
fn knows_which_templates_differ_between_people() {
    let personal =
        |title| Template::compile(&Source { title: some(title), ..Source::default() }).unwrap().is_personal();
    assert!(
        personal("{{ recipient.name }}") && personal("{{ at | date }}") && personal("{{ a | map('time') }}")
    );
    assert!(!personal("Dear recipient, {{ order.recipient }} {{ date }}"));
}

#[test]
fn a_layout_wraps_the_content_unless_that_is_a_whole_page() {
    let html = |html: &str| {
        let source = Source {
            html: some(html),
            layout: some("<main>{{ title }}: {{ content }}</main>"),
            ..Source::default()
        };
        message(&source, DATA, Format::Email).unwrap().html.unwrap()
    };
    assert_eq!(html("<i>{{ name }}</i>"), "<main>Label: <i>Dana</i></main>");
    assert_eq!(html("<!DOCTYPE html>{{ title }}"), "<!DOCTYPE html>Label");
}
