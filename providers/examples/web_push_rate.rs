//! Prints how many web push requests one core builds a second: each is encrypted and has its VAPID header.
//! Nothing is sent. Run it with `cargo run --release -p easy_ping_providers --example web_push_rate`.

use base64::prelude::*;
use easy_ping_providers::{Message, Pusher};
use p256::{SecretKey, elliptic_curve::Generate};
use serde_json::json;
use std::{hint::black_box, time::Instant};

const BROWSERS: usize = 100;
const SECONDS: f64 = 2.0;

fn main() {
    let pusher = Pusher::new(&SecretKey::generate(), "mailto:ops@acme.test".into(), None).expect("a client");
    let messages: Vec<_> = (0..BROWSERS).map(message).collect();
    let (start, mut built) = (Instant::now(), 0);
    while start.elapsed().as_secs_f64() < SECONDS {
        for message in &messages {
            black_box(pusher.request(message).expect("a push").build().expect("a request"));
        }
        built += BROWSERS;
    }
    println!("{:.0}", built as f64 / start.elapsed().as_secs_f64());
}

fn message(browser: usize) -> Message {
    let keys = json!({
        "p256dh": BASE64_URL_SAFE_NO_PAD.encode(SecretKey::generate().public_key().to_sec1_bytes()),
        "auth": BASE64_URL_SAFE_NO_PAD.encode([browser as u8; 16]),
    });
    Message {
        address: json!({ "endpoint": format!("https://push.acme.test/{browser:0140}"), "keys": keys })
            .to_string(),
        kind: "comment_reply".into(),
        title: "Dana replied to you".into(),
        body: "x".repeat(150),
        url: Some("https://acme.test/c/7".into()),
        ..Message::default()
    }
}
