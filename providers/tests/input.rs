use base64::prelude::*;
use easy_ping_providers::{Provider, check_mailbox, parse_attachments, parse_device, parse_email, prepare};
use serde_json::{Value, json};

const P256DH: &str =
    "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
const AUTH: &str = "BTBZMqHH6r4Tts7J_aSIgg";

fn subscription(endpoint: &str) -> Value {
    json!({"endpoint": endpoint, "keys": {"p256dh": P256DH, "auth": AUTH}})
}

#[test]
fn an_email_address_is_one_bare_address() {
    assert_eq!(parse_email(" O'Neil+x@Example.com\n").unwrap(), "O'Neil+x@Example.com");
    let long = format!("a@{}com", "b.".repeat(200));
    for bad in
        ["", "alice", "a@", "a b@c.test", "a@b.test, c@d.test", "A <a@b.test>", "a@b.test\nBcc: c", &long]
    {
        assert!(parse_email(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_sender_may_have_any_name_on_one_line() {
    for good in ["a@b.test", "<a@b.test>", "Acme, Inc. <a@b.test>", "\"Zoë \\\"Z\\\"\" <a@b.test> "] {
        assert_eq!(check_mailbox(good), Ok(()), "{good}");
    }
    for bad in ["", "Acme", "Acme <>", "Acme <a@b.test", "A\r\nBcc: c@d.test <a@b.test>"] {
        assert!(check_mailbox(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_subscription_has_one_normal_form() {
    let standard = |key: &str| BASE64_STANDARD.encode(BASE64_URL_SAFE_NO_PAD.decode(key).unwrap());
    let keys = json!({"p256dh": standard(P256DH), "auth": standard(AUTH)});
    let typed = json!({"endpoint": "https://PUSH.acme.test:443/x#y", "expirationTime": null, "keys": keys});
    let device = parse_device("web_push", &typed, None).unwrap();
    assert_eq!(device.subscription, subscription("https://push.acme.test/x"));
    assert_eq!(device.endpoint, "https://push.acme.test/x");
    assert_eq!(
        parse_device("fcm", &json!(" a:b-c "), None),
        parse_device("fcm", &json!({"token": "a:b-c"}), None)
    );
}

#[test]
fn a_broken_subscription_is_refused_by_field() {
    let refusal = |kind, value: Value| parse_device(kind, &value, None).unwrap_err().message;
    let with_keys = |p256dh: &str, auth: &str| json!({"endpoint": "https://push.acme.test/x", "keys": {"p256dh": p256dh, "auth": auth}});
    assert!(refusal("web_push", json!([])).contains("endpoint"));
    assert!(refusal("web_push", subscription("https://me:pw@push.acme.test/")).contains("endpoint"));
    assert!(refusal("web_push", with_keys(&P256DH.replace("CVx", "CVy"), AUTH)).contains("keys.p256dh"));
    assert!(refusal("web_push", with_keys(P256DH, "AAAA")).contains("keys.auth"));
    assert!(refusal("apns", json!({"token": "../x"})).contains("token"));
    assert!(refusal("pager", json!({})).contains("unknown device type"));
}

#[test]
fn allowed_origins_replace_the_rule_of_public_https() {
    let config = json!({"subject": "a@b.test", "allowed_origins": ["http://localhost:8080/"]});
    let provider = Provider::new("web_push", &prepare("web_push", config, None).unwrap()).unwrap();
    for (endpoint, by_default, when_listed) in [
        ("https://push.acme.test/x", true, false),
        ("http://push.acme.test/x", false, false),
        ("http://localhost:8080/x", false, true),
        ("http://localhost:8081/x", false, false),
    ] {
        let passes = |provider| parse_device("web_push", &subscription(endpoint), provider).is_ok();
        assert_eq!((passes(None), passes(Some(&provider))), (by_default, when_listed), "{endpoint}");
    }
}

#[test]
fn attachments_are_decoded_and_bounded() {
    let files = parse_attachments(&json!([{"filename": "a.PDF", "content": "aGVs\nbG8=\n"}])).unwrap();
    assert_eq!((files[0].content_type.as_str(), &files[0].content[..]), ("application/pdf", &b"hello"[..]));

    let half = json!({"filename": "a", "content": BASE64_STANDARD.encode(vec![0; 5 << 20])});
    assert!(parse_attachments(&json!([half, half])).is_ok());
    for (files, cause) in [
        (json!([half, half, {"filename": "b", "content": "AA=="}]), "10 MiB"),
        (json!({}), "not an array"),
        (json!([{"filename": "a"}]), "missing field `content`"),
        (json!([{"filename": "a", "content": "", "type": ""}]), "unknown field `type`"),
        (json!([{"filename": "a", "content": "not base64!"}]), "not base64"),
        (json!([{"filename": "a\r\nb", "content": ""}]), "filename"),
        (json!([{"filename": "a", "content": "", "content_type": "pdf"}]), "content_type"),
    ] {
        let message = parse_attachments(&files).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}
