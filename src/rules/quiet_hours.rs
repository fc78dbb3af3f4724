//! The part of each day, on the recipient's own clock, in which nothing is sent.

use super::wall_clock::{first_instant, local, parse_time};
use chrono::{DateTime, NaiveTime, TimeZone, Utc};
use chrono_tz::Tz;
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuietHours {
    start: NaiveTime,
    end: NaiveTime,
}

impl QuietHours {
    /// When the quiet that holds at `now` is over; None when it isn't quiet.
    pub fn ends(self, now: DateTime<Utc>, zone: Tz) -> Option<DateTime<Utc>> {
        let local = local(now, zone);
        let (started, unfinished) = (local.time() >= self.start, local.time() < self.end);
        let quiet = if self.start < self.end { started && unfinished } else { started || unfinished };
        if !quiet {
            return None;
        }
        let end = if unfinished { local.date() } else { local.date().succ_opt()? }.and_time(self.end);
        // In an hour that the clocks repeat, the first such time may be past.
        let again = || zone.from_local_datetime(&end).latest().map(|end| end.to_utc());
        first_instant(end, zone).filter(|end| *end > now).or_else(again)
    }
}

impl FromStr for QuietHours {
    type Err = String;

    fn from_str(typed: &str) -> Result<QuietHours, String> {
        let text = typed.to_lowercase();
        let separators = ["-", "–", "—", "..", " to ", " until "];
        let (start, end) = separators
            .into_iter()
            .find_map(|separator| text.split_once(separator))
            .ok_or_else(|| format!("\"{}\" needs a start and an end, such as 22:00-07:00", typed.trim()))?;
        let (start, end) = (parse_time(start)?, parse_time(end)?);
        if start == end {
            return Err(format!("\"{}\" starts and ends at the same time", typed.trim()));
        }
        Ok(QuietHours { start, end })
    }
}

impl fmt::Display for QuietHours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.start.format("%H:%M"), self.end.format("%H:%M"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono::TimeDelta;
    use chrono_tz::{America::New_York, TZ_VARIANTS};
    use rand::prelude::*;

    #[test]
    fn takes_hours_as_people_type_them() {
        for typed in ["22:00-07:00", "10pm - 7am", "10 PM to 7 AM", "22–7", " 22.00 .. 7.00 "] {
            assert_eq!(typed.parse::<QuietHours>().unwrap().to_string(), "22:00-07:00");
        }
        for (typed, cause) in [("22:00", "start and an end"), ("9-9", "same time"), ("22-late", "\"late\"")] {
            assert!(typed.parse::<QuietHours>().unwrap_err().contains(cause), "{typed}");
        }
    }

    #[test]
    fn ends_on_the_recipients_clock() {
        for (hours, now, end) in [
            ("22-7", "2027-01-02T03:00:00Z", Some("2027-01-02T12:00:00Z")),
            ("22-7", "2027-01-02T12:00:00Z", None),
            ("12-14", "2027-01-02T18:00:00Z", Some("2027-01-02T19:00:00Z")),
            ("22-2:30", "2027-03-14T06:00:00Z", Some("2027-03-14T07:00:00Z")),
            ("22-1:30", "2027-11-07T06:10:00Z", Some("2027-11-07T06:30:00Z")),
        ] {
            let ends = hours.parse::<QuietHours>().unwrap().ends(now.parse().unwrap(), New_York);
            assert_eq!(ends, end.map(|end| end.parse().unwrap()), "{hours} {now}");
        }
    }

    #[test]
    fn quiet_is_over_within_a_day() {
        let mut random = StdRng::seed_from_u64(7);
        for _ in 0..20_000 {
            let start = random.random_range(0..24);
            let hours: QuietHours =
                format!("{start}-{}", (start + random.random_range(1..22)) % 24).parse().unwrap();
            let zone = *TZ_VARIANTS.choose(&mut random).unwrap();
            let now = DateTime::from_timestamp(random.random_range(1_790_000_000..1_830_000_000), 0).unwrap();
            if let Some(end) = hours.ends(now, zone) {
                assert!(end > now && end - now < TimeDelta::days(1), "{hours} {zone} {now}");
                assert_eq!(hours.ends(end, zone), None, "{hours} {zone} {now}");
            }
        }
    }
}
