use chrono::DateTime;
use easy_ping_providers::{CallbackError, Provider};
use serde_json::json;
use std::collections::HashMap;

// Both examples are the services' own. They are no delivery reports, so a good signature gives `Malformed`.

fn headers(pairs: &[(&str, &str)]) -> HashMap<String, String> {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[test]
fn a_resend_signature_holds_for_its_body_for_five_minutes() {
    let config = json!({"api_key": "k", "from": "a@b.test", "webhook_secret": "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"});
    let headers = headers(&[
        ("svix-id", "msg_p5jXN8AQM9LWM0D4loKWxJek"),
        ("svix-timestamp", "1614265330"),
        ("svix-signature", "v1,b2xk v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="),
    ]);
    let resend = Provider::new("resend", &config).unwrap();
    let check = |body: &str, age: i64| {
        let now = DateTime::from_timestamp(1_614_265_330 + age, 0).unwrap();
        resend.callback("", &headers, body.as_bytes(), now).unwrap_err()
    };
    assert_eq!(check(r#"{"test": 2432232314}"#, 300), CallbackError::Malformed);
    assert_eq!(check(r#"{"test": 2432232314}"#, 301), CallbackError::BadSignature);
    assert_eq!(check(r#"{"test": 2432232314}"#, -301), CallbackError::BadSignature);
    assert_eq!(check(r#"{"test": 2432232315}"#, 0), CallbackError::BadSignature);
}

#[test]
fn a_twilio_signature_holds_for_its_url_and_fields() {
    let twilio =
        Provider::new("twilio", &json!({"account_sid": "AC", "auth_token": "12345", "from": "A"})).unwrap();
    let headers = headers(&[("x-twilio-signature", "RSOYDt4T1cUTdK1PDd93/VVr8B8=")]);
    let body =
        "To=%2B18005551212&CallSid=CA1234567890ABCDE&Caller=%2B14158675309&Digits=1234&From=%2B14158675309";
    let check = |host: &str, body: &str| {
        let url = format!("https://{host}/myapp.php?foo=1&bar=2");
        twilio.callback(&url, &headers, body.as_bytes(), DateTime::UNIX_EPOCH).unwrap_err()
    };
    assert_eq!(check("mycompany.com", body), CallbackError::Malformed);
    assert_eq!(check("mycompany.com:8443", body), CallbackError::Malformed);
    assert_eq!(check("acme.test", body), CallbackError::BadSignature);
    assert_eq!(check("mycompany.com", &format!("{body}&MessageStatus=failed")), CallbackError::BadSignature);
}
