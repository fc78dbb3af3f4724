use super::*;

fn group(shown: usize, count: usize, text: &str) -> Data {
    let entry = |n: usize| Entry {
        title: format!("Reply <{n}>"),
        body: some(text),
        url: Some(format!("https://acme.test/c/{n}")),
        data: Data::from_json(&json!({"post": format!("p{n}"), "url": "/own", "text": text})),
        ..Entry::default()
    };
    Data::group(&(0..shown).map(entry).collect::<Vec<_>>(), count, &["Dana".into(), "Eli".into()])
}

fn digest(source: &Source, data: &Data) -> Rendered {
    with_context(data, |context| {
        Template::compile_digest(source).unwrap().message(context, Format::Email).unwrap()
    })
}

#[test]
fn the_default_digest_lists_its_items_and_counts_the_rest() {
    let email = digest(&Source::default(), &group(2, 5, "Agreed"));
    assert_eq!((email.title.as_str(), email.url), ("5 new notifications", None));
    let items = "Reply <0>\nAgreed\nhttps://acme.test/c/0\n\nReply <1>\nAgreed\nhttps://acme.test/c/1";
    assert_eq!(email.body.unwrap(), format!("{items}\n\nand 3 more\n\nUnsubscribe: {UNSUBSCRIBE}"));
    let html = email.html.unwrap();
    assert!(html.contains("Reply &lt;1&gt;</a>") && html.contains("and 3 more"));
    assert_eq!(digest(&Source::default(), &group(1, 1, "")).title, "Reply <0>");
}

#[test]
fn the_largest_digest_fits_the_bounds() {
    let html = digest(&Source::default(), &group(50, 50, &"é".repeat(30_000))).html.unwrap();
    assert!(html.contains("Reply &lt;49&gt;") && !html.contains(" more"));
}

#[test]
fn a_title_of_ones_own_heads_the_list() {
    let source = Source { title: some("{{ count }} Neuigkeiten"), ..Source::default() };
    assert!(digest(&source, &group(2, 2, "")).html.unwrap().contains("2 Neuigkeiten</h1>"));
}

#[test]
fn a_body_of_ones_own_also_serves_the_html() {
    let source = Source { body: some("{{ count }} on {{ post }}"), ..Source::default() };
    assert!(digest(&source, &group(2, 2, "")).html.unwrap().contains("2 on p0"));
}

#[test]
fn a_collapsed_entry_names_its_actors() {
    let title = some("{{ actors[0] }} and {{ count - 1 }} others liked {{ items[1].data.post }}");
    let template = Template::compile(&Source { title, ..Source::default() }).unwrap();
    assert!(template.reads_group() && !Template::compile(&Source::default()).unwrap().reads_group());
    assert_eq!(with_context(&group(2, 5, ""), |c| template.inbox(c)).title, "Dana and 4 others liked p1");
}
