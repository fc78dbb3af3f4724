use super::*;
use rand::prelude::*;

const NAME: &str = "O'Neil & <b>Co</b>";

fn source() -> Source {
    Source {
        title: some("From {{ name }}"),
        body: some("{{ name }}\nwrote"),
        url: some("https://acme.test/u/{{ name }}?q={{ name }}"),
        sender: some("{{ name }} <hi@acme.test>"),
        ..Source::default()
    }
}

#[test]
fn each_format_escapes_for_itself() {
    let data = json!({"name": NAME}).to_string();
    let email = message(&source(), &data, Format::Email).unwrap();
    let link = "https://acme.test/u/O'Neil%20&%20%3Cb%3ECo%3C/b%3E?q=O%27Neil%20%26%20%3Cb%3ECo%3C%2Fb%3E";
    assert_eq!(email.title, format!("From {NAME}"));
    assert_eq!(email.body.unwrap(), format!("{NAME}\nwrote\n\n{link}\n\nUnsubscribe: {UNSUBSCRIBE}"));
    let html = email.html.unwrap();
    assert!(html.contains("O&#39;Neil &amp; &lt;b&gt;Co&lt;/b&gt;<br>\nwrote") && html.contains(UNSUBSCRIBE));
    assert_eq!(message(&source(), &data, Format::Text).unwrap().body.unwrap(), format!("{NAME}\nwrote"));
    assert_eq!(
        message(&source(), &data, Format::Slack).unwrap().title,
        "From O'Neil &amp; &lt;b&gt;Co&lt;/b&gt;"
    );
    let undefined = message(&Source::default(), r#"{"title": "<!channel>"}"#, Format::Slack).unwrap();
    assert_eq!(undefined.title, "&lt;!channel&gt;");
}

#[test]
fn data_cannot_move_a_link() {
    for (template, value, expected) in [
        ("{{ v }}", "https://a.test/x?y=1&z=2", Some("https://a.test/x?y=1&z=2")),
        ("{{ v }}", "/inbox", Some("/inbox")),
        ("{{ v }}", " JavaScript:alert(1)", None),
        ("{{ v }}", "//evil.test", None),
        ("/{{ v }}", "/evil.test", None),
        ("/{{ v }}", "\\evil.test", Some("/%5Cevil.test")),
        ("http{{ v }}", "s://evil.test", None),
        ("https://a.test{{ v }}", "/x?y=1", Some("https://a.test/x?y=1")),
        ("https://a.test{{ v }}", "@evil.test", None),
        ("https://a.test{{ v }}", ".evil.test", None),
        ("https://{{ v }}.a.test/", "shop", Some("https://shop.a.test/")),
        ("https://{{ v }}.a.test/", "evil.test/", None),
        ("/s?q={{ v }}&r={{ v | urlencode }}", "a&b", Some("/s?q=a%26b&r=a%26b")),
        ("/c/{{ v }}", "7?admin#x", Some("/c/7%3Fadmin%23x")),
    ] {
        let url =
            inbox(&Source { url: some(template), ..Source::default() }, &json!({"v": value}).to_string()).url;
        assert_eq!(url.as_deref(), expected, "{template} with {value}");
    }
}

#[test]
fn an_address_may_come_from_the_data() {
    let reply_to = |template, value: &str| {
        let source = Source { reply_to: some(template), ..Source::default() };
        message(&source, &json!({"v": value}).to_string(), Format::Email).unwrap().reply_to.unwrap()
    };
    assert_eq!(reply_to("{{ v }}", "Dana <d@a.test>"), "Dana <d@a.test>");
    assert_eq!(reply_to("Dana <{{ v }}>", "d@a.test"), "Dana <d@a.test>");
    assert_eq!(reply_to("{{ v }} <hi@a.test>", "x <e@evil.test>,"), "x eevil.test <hi@a.test>");
}

#[test]
fn any_text_stays_text() {
    let pieces = [
        "<x>", "\"", "'", "&", "\r\n", "\0", "\u{1}", "\u{2028}", "Bcc: a@b", "{{ 1 }}", "/", "\\", "?", "é",
        " ", ",",
    ];
    let mut random = StdRng::seed_from_u64(11);
    for _ in 0..500 {
        let name: String =
            (0..random.random_range(0..8)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let email = message(&source(), &json!({"name": name}).to_string(), Format::Email).unwrap();
        let (sender, html) = (email.sender.unwrap(), email.html.unwrap());
        assert!(!email.title.contains(char::is_control) && !sender.contains(char::is_control), "{name:?}");
        assert_eq!(sender.matches(['@', '<', ',']).count(), 2, "{name:?}");
        assert!(
            !html.contains("<x>") && !html.contains('\0') && !email.body.unwrap().contains('\0'),
            "{name:?}"
        );
        let url = url::Url::parse(&email.url.unwrap()).unwrap();
        assert_eq!((url.host_str(), url.query_pairs().count()), (Some("acme.test"), 1), "{name:?}");
    }
}
