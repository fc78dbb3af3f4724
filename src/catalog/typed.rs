//! Reads values as people type them, into the one form that is stored.

use crate::model::{Error, Result, limits};
use crate::rules::{quiet_hours::QuietHours, schedule::Schedule};
use chrono::TimeDelta;
use chrono_tz::Tz;
use icu_locale_core::Locale;

const CHANNEL_BYTES: usize = 64;

pub fn channel(typed: &str) -> Result<String> {
    let name = limits::short("channel", typed.trim())?.to_lowercase();
    if name.is_empty() || name.len() > CHANNEL_BYTES || name.contains([',', '*']) {
        let hint = "Name one channel in up to 64 bytes, such as inbox, email, push or sms.";
        return Err(Error::invalid(format!("channel \"{typed:.70}\" is not valid"), hint));
    }
    Ok(name)
}

/// `None` when the argument stands for all: null, empty or `*`.
pub fn one(typed: Option<&str>) -> Option<&str> {
    typed.filter(|typed| !matches!(typed.trim(), "" | "*"))
}

/// The kind of a template or route, where `''` is all of them.
pub fn kind_or_all(typed: Option<&str>) -> Result<&str> {
    limits::short("kind", one(typed).unwrap_or_default())
}

/// The channel of a template, route or preference, where `''` is all of them.
pub fn channel_or_all(typed: Option<&str>) -> Result<String> {
    one(typed).map_or(Ok(String::new()), channel)
}

pub fn email(typed: &str) -> Result<String> {
    Ok(easy_ping_providers::parse_email(typed)?)
}

/// In E.164. The errors leave the number out, as they are logged.
pub fn phone(typed: &str) -> Result<String> {
    let refuse = |cause| {
        let hint = "Give it with its country code, like +1 415 555 0100.";
        Err(Error::invalid(format!("the phone number {cause}"), hint))
    };
    // Address books wrap numbers in direction marks, and (0) is dialled only from within the country.
    let is_spacing = |c: char| {
        c.is_whitespace()
            || matches!(c, '(' | ')' | '.' | '/' | '-' | '\u{200b}'..='\u{2015}' | '\u{202a}'..='\u{202e}')
    };
    let compact = typed.trim().trim_start_matches("tel:").replace("(0)", "").replace(is_spacing, "");
    match compact.strip_prefix('+').or_else(|| compact.strip_prefix("00")) {
        _ if !compact.trim_start_matches('+').bytes().all(|byte| byte.is_ascii_digit()) => {
            refuse("holds something other than digits")
        }
        Some(digits) if !digits.starts_with(['0', '+']) => match digits.len() {
            ..7 => refuse("is too short"),
            7..=15 => Ok(format!("+{digits}")),
            _ => refuse("is too long"),
        },
        _ => refuse("has no country code"),
    }
}

pub fn timezone(typed: &str) -> Result<Tz> {
    let zone = limits::short("timezone", typed)?
        .parse()
        .or_else(|_| Tz::from_str_insensitive(&typed.trim().replace(' ', "_")));
    zone.map_err(|_| {
        let hint = "Use an IANA name, such as Europe/Berlin or UTC; an offset would miss clock changes.";
        Error::invalid(format!("timezone \"{typed:.60}\" is not known"), hint)
    })
}

/// A BCP 47 tag. POSIX spellings such as `pt_BR.UTF-8` are taken too.
pub fn locale(typed: &str) -> Result<String> {
    let tag = limits::short("locale", typed)?.split(['.', '@']).next().unwrap_or_default();
    Locale::try_from_str(&tag.trim().replace(['_', ' '], "-")).map(|locale| locale.id.to_string()).map_err(
        |_| {
            Error::invalid(
                format!("locale \"{typed:.60}\" is not a language tag"),
                "Use one such as en, de or pt-BR.",
            )
        },
    )
}

pub fn quiet_hours(typed: &str) -> Result<QuietHours> {
    let hint = "Write them like 22:00-07:00, on the recipient's own clock.";
    limits::short("quiet_hours", typed)?
        .parse()
        .map_err(|cause| Error::invalid(format!("quiet_hours: {cause}"), hint))
}

pub fn schedule(typed: &str) -> Result<Schedule> {
    let hint = "Use off, hourly, daily 09:00 or weekly mon 09:00.";
    limits::short("digest", typed)?.parse().map_err(|cause| Error::invalid(format!("digest: {cause}"), hint))
}

/// From zero up to `most_days`.
pub fn span(name: &str, span: TimeDelta, most_days: i64) -> Result<TimeDelta> {
    if span < TimeDelta::zero() {
        return Err(Error::invalid(format!("{name} is negative"), "Pass an interval such as '10 minutes'."));
    }
    if span > TimeDelta::days(most_days) {
        return Err(Error::limit(
            format!("{name} is over the limit of {most_days} days"),
            "Pass a shorter interval.",
        ));
    }
    Ok(span)
}

pub fn positive_span(name: &str, length: TimeDelta, most_days: i64) -> Result<TimeDelta> {
    if length.is_zero() {
        return Err(Error::invalid(format!("{name} is zero"), "Pass an interval such as '1 hour'."));
    }
    span(name, length, most_days)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phone_numbers_become_e164() {
        for typed in
            ["+1 (415) 555-0100", "001.415.555.0100", "\u{202a}+1\u{a0}415\u{2011}555\u{2011}0100\u{202c}"]
        {
            assert_eq!(phone(typed).unwrap(), "+14155550100");
        }
        assert_eq!(phone("+44 (0)20 7946 0958").unwrap(), "+442079460958");
        for (typed, cause) in [
            ("(415) 555-0100", "country code"),
            ("++14155550100", "country code"),
            ("+1 415 555 0100 x12", "digits"),
            ("+1 415", "short"),
            ("+1 415 555 0100 555 0100", "long"),
        ] {
            assert!(phone(typed).unwrap_err().message.contains(cause), "{typed}");
        }
    }

    #[test]
    fn locales_become_language_tags() {
        for (typed, tag) in
            [("pt_br", "pt-BR"), (" EN ", "en"), ("zh_hant_tw", "zh-Hant-TW"), ("de_DE.UTF-8", "de-DE")]
        {
            assert_eq!(locale(typed).unwrap(), tag);
        }
        assert!(locale("Portuguese").is_err() && locale("").is_err());
    }
}
