use easy_ping_providers::{Destination, Format, Mode, Provider, prepare, redacted};
use serde_json::{Value, json};

const KEY: &str = "whsec_aHVudGVyMmh1bnRlcjJodW50ZXIyaHVudGVyMg==";

fn examples() -> Vec<(&'static str, Value)> {
    let env = json!({"env": "EASY_PING_NOT_SET"});
    vec![
        ("smtp", json!({"url": "smtp://me:hunter2@mail.acme.test", "from": "Acme, Inc. <hi@acme.test>"})),
        ("resend", json!({"api_key": "re_hunter2", "from": "hi@acme.test", "webhook_secret": KEY})),
        ("web_push", json!({"subject": "ops@acme.test", "allowed_origins": ["http://localhost:1"]})),
        ("fcm", json!({"service_account": env})),
        ("apns", json!({"team_id": "T", "key_id": "K", "topic": "test.acme", "private_key": env})),
        ("twilio", json!({"account_sid": "AC1", "auth_token": "hunter2", "from": "+1 (415) 555-0100"})),
        ("slack", json!({"bot_token": "xoxb-hunter2"})),
        ("slack", json!({"webhook_url": "https://hooks.acme.test/hunter2"})),
        ("webhook", json!({"url": "https://hunter2@acme.test/hook?token=hunter2", "secret": KEY})),
        ("remote", json!({"url": "https://acme.test", "key": "hunter2"})),
        ("capture", Value::Null),
        ("external", json!({"channel": "fax"})),
    ]
}

fn provider(type_name: &str, config: Value) -> Provider {
    Provider::new(type_name, &prepare(type_name, config, None).unwrap()).unwrap()
}

fn refusal(type_name: &str, config: Value) -> String {
    let error = prepare(type_name, config, None).unwrap_err();
    format!("{} / {}", error.message, error.hint)
}

#[test]
fn a_listing_shows_no_secret() {
    for (type_name, config) in examples() {
        let stored = prepare(type_name, config, None).unwrap();
        let shown = redacted(type_name, &stored).to_string();
        assert!(!shown.contains("hunter2") && !shown.contains(KEY), "{shown}");
    }
    let config = json!({"url": "smtp://me:pw@mail.acme.test?tls=off", "from": "hi@acme.test", "rate": 2});
    let shown =
        json!({"url": "smtp://me:redacted@mail.acme.test?tls=off", "from": "hi@acme.test", "rate": 2});
    assert_eq!(redacted("smtp", &config), shown);
    let config = json!({"bot_token": {"env": "EASY_PING_SLACK"}});
    assert_eq!(redacted("slack", &config), config);
}

#[test]
fn any_value_under_any_key_is_taken_or_refused_without_being_echoed() {
    let long = "hunter2".repeat(2000);
    let values = json!([null, true, -1, 1e300, "", " ", "hunter2\n\u{0}é", long, ["hunter2"], {"hunter2": 1},
        {"env": "hunter2"}, {"env": "EASY_PING_=hunter2"}, {"env": 1}, "x://hunter2:hunter2@"]);
    for (type_name, config) in examples() {
        let stored = prepare(type_name, config, None).unwrap();
        let own = stored.as_object().unwrap().keys().map(String::as_str);
        for key in own.chain(["rate", "timeout", "concurrency", "rank", "channel", "base_url"]) {
            for value in values.as_array().unwrap() {
                let mut changed = stored.clone();
                changed[key] = value.clone();
                match prepare(type_name, changed, None) {
                    Ok(stored) => drop(Provider::new(type_name, &stored).unwrap()),
                    Err(error) => {
                        assert!(error.message.contains(key) && !error.hint.is_empty(), "{error:?}");
                        assert!(!format!("{error:?}").contains("hunter2"), "{error:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_refusal_names_the_cause_and_the_cure() {
    assert!(refusal("sendmail", json!({})).contains("\"sendmail\" / Use one of: smtp, resend,"));
    assert!(refusal("smtp", json!({"form": ""})).contains("\"form\" / Use one of: url, from, reply_to,"));
    assert!(refusal("smtp", json!({"url": "smtp://localhost"})).contains("needs \"from\""));
    assert!(refusal("smtp", json!([])).contains("JSON object"));
    assert!(refusal("slack", json!({"bot_token": {"env": "HOME"}})).contains("EASY_PING_"));
    assert!(refusal("slack", json!({})).contains("exactly one"));
    assert!(refusal("webhook", json!({"url": "http://a.test", "secret": "short"})).contains("openssl rand"));
    assert!(refusal("fcm", json!({"service_account": {"project_id": "p"}})).contains("key file"));
    assert!(refusal("capture", json!({"concurrency": 10_001})).contains("whole number from 1 to 10000"));
    assert!(refusal("capture", json!({"rate": 0})).contains("number from 0.001"));
    assert!(refusal("capture", json!({"timeout": "NaN"})).contains("timeout"));
    assert!(refusal("capture", json!({"channel": "Inbox"})).contains("other than inbox"));
}

#[test]
fn common_keys_are_taken_as_typed() {
    let config =
        json!({"channel": " Slack ", "rate": " 2.5", "concurrency": "7", "timeout": 0.5, "rank": -1});
    let capture = provider("capture", config);
    assert_eq!(
        (capture.channel.as_str(), capture.format, capture.mode),
        ("slack", Format::Slack, Mode::Capture)
    );
    assert_eq!((capture.rate, capture.concurrency, capture.rank), (Some(2.5), 7, -1));
    assert_eq!(capture.timeout.as_millis(), 500);
    assert_eq!(provider("external", json!({})).format, Format::Email);
    assert_eq!(provider("slack", json!({"webhook_url": "https://a.test/x"})).destination, Destination::Room);
}

#[test]
fn an_unset_variable_is_a_fault_only_when_sending() {
    let error =
        provider("slack", json!({"bot_token": {"env": "EASY_PING_NOT_SET"}})).connect().err().unwrap();
    assert!(error.contains("EASY_PING_NOT_SET, which is not set"), "{error}");
}

#[test]
fn a_push_key_is_made_once_and_kept() {
    let config = json!({"subject": "mailto:ops@acme.test"});
    let first = prepare("web_push", config.clone(), None).unwrap();
    assert_eq!(prepare("web_push", config.clone(), Some(&first)).unwrap(), first);
    assert_ne!(prepare("web_push", config, None).unwrap(), first);
    assert_eq!(redacted("web_push", &first)["private_key"], "[redacted]");

    // The sender's key pair from RFC 8291.
    let given =
        json!({"subject": "https://acme.test", "private_key": "yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"});
    let stored = prepare("web_push", given, Some(&first)).unwrap();
    assert_eq!(
        Provider::new("web_push", &stored).unwrap().public_key().unwrap(),
        "BP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A8"
    );
}
