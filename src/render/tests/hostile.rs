use super::*;
use rand::prelude::*;
use std::time::{Duration, Instant};

/// Half of what Postgres leaves a backend by default, and this build's frames are the larger.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn runaway_templates_are_stopped() {
    let doubled = |step: &str, end: &str| {
        format!("{{% set a = [1] %}}{}{end}", format!("{{% set a = {step} %}}").repeat(3000))
    };
    let templates = vec![
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}".into(),
        "{{ 'x' * 99999999 }}".into(),
        "{{ 'x' * 200000 }}".into(),
        "{{ ([1] * 99999999) ~ '' }}".into(),
        "{% set a = [1] %}{{ (a * 99999999) ~ '' }}".into(),
        "{{ '%999999999s' | format('x') }}".into(),
        "{{ 'x\ny' | indent(999999999) }}".into(),
        "{{ [1] | batch(999999999, 0) }}".into(),
        "{{ '%.999999999f' | format(1.5) }}".into(),
        "{% set a = 'x' * 999999 %}{{ range(50000) | map('plural', a) | list }}".into(),
        "{% set a = 'x' * 999999 %}{{ range(50000) | map('format', a) | map('#concat', a) | list }}".into(),
        "{{ [1] | slice(999999999) }}".into(),
        "{{ [[1]] | tojson(999999999) }}".into(),
        "{% set a = 'x' * 99999 %}{{ a | replace('x', a) }}".into(),
        "{% set a = 'x' * 99999 %}{{ a | list | join(a) }}".into(),
        "{% set a = 'x' * 999999 %}{{ range(9999) | map('default', a, true) | map('replace', '1', a) | list }}".into(),
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}".into(),
        "{% for a in [1] recursive %}{{ loop([a]) }}{% endfor %}".into(),
        "{% set n = namespace() %}{% set n.n = n %}{{ n }}".into(),
        "{% for a in [1] %}{{ loop.changed(loop) }}{% endfor %}".into(),
        doubled("[a, a]", "{{ a }}"),
        doubled("a + a", "{{ a ~ '' }}"),
        doubled("a ~ a", "{{ a }}"),
        doubled("{'k': a}", "{{ a }}"),
        doubled("a | batch(1)", "{{ a }}"),
        format!("{{{{ a{} }}}}", "+a".repeat(50_000)),
        format!("{{{{ {}a }}}}", "not ".repeat(50_000)),
        format!("{{{{ {}", "(".repeat(150)),
        format!("{{% if a %}}{}", "{% elif a %}".repeat(20_000)),
        "{% if a %}".repeat(140),
        "x".repeat(1 << 20),
    ];
    on_small_stack(move || {
        for template in templates {
            let started = Instant::now();
            assert!(body(&template, "{}").is_err(), "{template:.80}");
            assert!(started.elapsed() < Duration::from_secs(10), "{template:.80}");
        }
    });
}

#[test]
fn the_deepest_allowed_template_and_data_fit_the_stack() {
    on_small_stack(|| {
        let expression = format!("{}{}n{}", "(".repeat(12), "-".repeat(170), ")".repeat(12));
        let branches = "{% elif 0 %}".repeat(48);
        let template = format!(
            "{}{{% if 0 %}}{branches}{{% else %}}{{{{ {expression} }}}}{}",
            "{% if 1 %}".repeat(15),
            "{% endif %}".repeat(16)
        );
        assert_eq!(body(&template, r#"{"n": 1}"#).as_deref(), Ok("1"));
        let data = format!(r#"{{"a": {}{}}}"#, "[".repeat(5000), "]".repeat(5000));
        assert!(body("{{ a | tojson }}{{ a }}", &data).unwrap().starts_with("[[[["));
    });
}

#[test]
fn random_templates_never_panic() {
    let values = [
        "a",
        "s",
        "n",
        "l",
        "m",
        "x",
        "0",
        "-1",
        "2.5",
        "'%s'",
        "none",
        "9223372036854775807",
        "l[1:]",
        "range(3)",
        "recipient",
    ];
    let operators = ["+", "-", "*", "/", "//", "%", "**", "~", "in", "<", "==", "and", "or", "if"];
    let filters = [
        "date", "plural", "truncate", "default", "replace", "join", "round", "batch", "format", "map",
        "indent", "nl2br", "sum",
    ];
    let data = r#"{"a": null, "s": "é\u0000<", "n": 1e300, "l": [1, "b", [2]], "m": {"k": 1}}"#;
    let mut random = StdRng::seed_from_u64(13);
    let mut rendered = 0;
    for _ in 0..3000 {
        let mut expression = values.choose(&mut random).unwrap().to_string();
        for _ in 0..random.random_range(1..4) {
            let value = values.choose(&mut random).unwrap();
            expression = match random.random_range(0..3) {
                0 => format!("({expression} {} {value})", operators.choose(&mut random).unwrap()),
                1 => format!("({expression} | {})", filters.choose(&mut random).unwrap()),
                _ => format!("({expression} | {}({value}))", filters.choose(&mut random).unwrap()),
            };
        }
        if let Ok(text) = body(&format!("{{{{ {expression} }}}}"), data) {
            assert!(!text.contains('\0'), "{expression}");
            rendered += 1;
        }
    }
    assert!(rendered > 200);
}
