//! When digests go out: once an hour, day or week of the recipient's own wall clock.

use super::wall_clock::{first_instant, local, parse_time};
use chrono::{DateTime, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc, Weekday};
use chrono_tz::Tz;
use std::{fmt, iter, str::FromStr};

const USUAL_TIME: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).unwrap();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Schedule {
    #[default]
    Off,
    Hourly,
    Daily(NaiveTime),
    Weekly(Weekday, NaiveTime),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub at: DateTime<Utc>,
    /// The start of the civil hour, day or week (from Monday) that it belongs to.
    pub period: NaiveDateTime,
}

impl Schedule {
    /// The first slot later than `after` whose period hasn't had a digest, given the `last` one sent.
    pub fn next(self, after: DateTime<Utc>, zone: Tz, last: Option<Slot>) -> Option<Slot> {
        let after = last.map_or(after, |last| after.max(last.at));
        let length = self.length()?;
        self.slots(self.period(local(after, zone)).checked_sub_signed(length)?, length, zone)
            .find(|slot| slot.at > after && last.is_none_or(|last| self.is_fresh(*slot, last, zone)))
    }

    /// The newest slot at or before `now`.
    pub fn latest(self, now: DateTime<Utc>, zone: Tz) -> Option<Slot> {
        let length = self.length()?;
        // From a few periods ahead, as clocks that were put back have already shown later times.
        let ahead = self.period(local(now, zone)).checked_add_signed(length * 3)?;
        self.slots(ahead, -length, zone).find(|slot| slot.at <= now)
    }

    fn is_fresh(self, slot: Slot, last: Slot, zone: Tz) -> bool {
        // An hour is short enough to be a real one: a flight west must not silence half a day.
        if self == Schedule::Hourly {
            return slot.period != last.period;
        }
        // After a change of zone or schedule, the last digest also counts for the period that it now falls in.
        let unchanged = self.slot(last.period, zone) == Some(last);
        slot.period > last.period && (unchanged || slot.period > self.period(local(last.at, zone)))
    }

    fn slots(self, first: NaiveDateTime, step: TimeDelta, zone: Tz) -> impl Iterator<Item = Slot> {
        iter::successors(Some(first), move |period| period.checked_add_signed(step))
            .map_while(move |period| self.slot(period, zone))
    }

    fn slot(self, period: NaiveDateTime, zone: Tz) -> Option<Slot> {
        let into_period = match self {
            Schedule::Off | Schedule::Hourly => TimeDelta::zero(),
            Schedule::Daily(time) => time - NaiveTime::MIN,
            Schedule::Weekly(day, time) => {
                TimeDelta::days(day.num_days_from_monday().into()) + (time - NaiveTime::MIN)
            }
        };
        Some(Slot { at: first_instant(period.checked_add_signed(into_period)?, zone)?, period })
    }

    fn period(self, local: NaiveDateTime) -> NaiveDateTime {
        match self {
            Schedule::Off | Schedule::Hourly => {
                NaiveDateTime::from(local.date()) + TimeDelta::hours(local.hour().into())
            }
            Schedule::Daily(_) => local.date().into(),
            Schedule::Weekly(..) => local.date().week(Weekday::Mon).first_day().into(),
        }
    }

    fn length(self) -> Option<TimeDelta> {
        match self {
            Schedule::Off => None,
            Schedule::Hourly => Some(TimeDelta::hours(1)),
            Schedule::Daily(_) => Some(TimeDelta::days(1)),
            Schedule::Weekly(..) => Some(TimeDelta::weeks(1)),
        }
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(typed: &str) -> Result<Schedule, String> {
        let text = typed.to_lowercase().replace([',', '@'], " ");
        let words: Vec<&str> = text.split_whitespace().filter(|word| !matches!(*word, "at" | "on")).collect();
        let time =
            |words: &[&str]| if words.is_empty() { Ok(USUAL_TIME) } else { parse_time(&words.join(" ")) };
        match words[..] {
            ["off"] => Ok(Schedule::Off),
            ["hourly"] => Ok(Schedule::Hourly),
            ["daily", ref rest @ ..] => Ok(Schedule::Daily(time(rest)?)),
            ["weekly"] => Ok(Schedule::Weekly(Weekday::Mon, USUAL_TIME)),
            ["weekly", day, ref rest @ ..] => Ok(Schedule::Weekly(parse_day(day)?, time(rest)?)),
            _ => Err(format!(
                "\"{}\" is not a schedule: use off, hourly, daily 09:00 or weekly mon 09:00",
                typed.trim()
            )),
        }
    }
}

fn parse_day(word: &str) -> Result<Weekday, String> {
    let name = word.trim_end_matches(['.', 's']);
    let days = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    let day =
        days.iter().find(|day| name.len() >= 2 && day.starts_with(name)).and_then(|day| day.parse().ok());
    day.ok_or_else(|| format!("\"{word}\" is not a day of the week, as in weekly mon 09:00"))
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Schedule::Off => f.write_str("off"),
            Schedule::Hourly => f.write_str("hourly"),
            Schedule::Daily(time) => write!(f, "daily {}", time.format("%H:%M")),
            Schedule::Weekly(day, time) => {
                write!(f, "weekly {} {}", day.to_string().to_lowercase(), time.format("%H:%M"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono_tz::{America, Europe, Pacific, TZ_VARIANTS};
    use rand::prelude::*;

    fn utc(text: &str) -> DateTime<Utc> {
        format!("{text}:00Z").parse().unwrap()
    }

    fn slots(schedule: &str, zone: Tz, from: &str, count: usize) -> Vec<DateTime<Utc>> {
        let schedule: Schedule = schedule.parse().unwrap();
        let first = schedule.next(utc(from), zone, None);
        iter::successors(first, |last| schedule.next(last.at, zone, Some(*last)))
            .take(count)
            .map(|s| s.at)
            .collect()
    }

    #[test]
    fn takes_schedules_as_people_type_them() {
        for (typed, canonical) in [
            (" OFF ", "off"),
            ("Hourly", "hourly"),
            ("Daily 9:00", "daily 09:00"),
            ("daily", "daily 09:00"),
            ("daily at 5.30 p.m.", "daily 17:30"),
            ("daily 12am", "daily 00:00"),
            ("daily 08:15:00", "daily 08:15"),
            ("weekly Monday 9am", "weekly mon 09:00"),
            ("Weekly on Thurs, at noon", "weekly thu 12:00"),
            ("weekly sundays 18", "weekly sun 18:00"),
        ] {
            assert_eq!(typed.parse::<Schedule>().unwrap().to_string(), canonical);
            assert_eq!(canonical.parse::<Schedule>(), typed.parse());
        }
    }

    #[test]
    fn names_what_it_cannot_read() {
        for (typed, cause) in [
            ("", "not a schedule"),
            ("monthly", "\"monthly\" is not a schedule"),
            ("daily 25:00", "\"25:00\" is not a time"),
            ("daily 13pm", "\"13pm\" is not a time"),
            ("weekly someday 9:00", "\"someday\" is not a day"),
        ] {
            assert!(typed.parse::<Schedule>().unwrap_err().contains(cause), "{typed}");
        }
    }

    #[test]
    fn keeps_to_the_wall_clock_when_it_changes() {
        let berlin = slots("daily 09:00", Europe::Berlin, "2027-03-27T00:00", 2);
        assert_eq!(berlin, ["2027-03-27T08:00", "2027-03-28T07:00"].map(utc));
        let skipped = slots("daily 02:30", America::New_York, "2027-03-14T00:00", 2);
        assert_eq!(skipped, ["2027-03-14T07:00", "2027-03-15T06:30"].map(utc));
        let repeated = slots("daily 01:30", America::New_York, "2027-11-07T00:00", 2);
        assert_eq!(repeated, ["2027-11-07T05:30", "2027-11-08T06:30"].map(utc));
    }

    #[test]
    fn a_move_does_not_repeat_a_day_or_silence_an_hourly_digest() {
        let daily: Schedule = "daily 09:00".parse().unwrap();
        let last = daily.latest(utc("2027-06-01T07:00"), Europe::Berlin).unwrap();
        assert_eq!(daily.next(last.at, America::New_York, Some(last)).unwrap().at, utc("2027-06-02T13:00"));
        let last = Schedule::Hourly.latest(utc("2027-06-01T07:00"), Pacific::Auckland).unwrap();
        let next = Schedule::Hourly.next(last.at, America::Los_Angeles, Some(last)).unwrap();
        assert_eq!(next.at, utc("2027-06-01T08:00"));
    }

    #[test]
    fn off_has_no_slots() {
        assert_eq!(Schedule::Off.next(utc("2027-01-01T00:00"), Tz::UTC, None), None);
        assert_eq!(Schedule::Off.latest(utc("2027-01-01T00:00"), Tz::UTC), None);
    }

    #[test]
    fn every_period_gets_one_slot_in_any_zone_and_at_most_one_across_moves() {
        let mut random = StdRng::seed_from_u64(5);
        for round in 0..300 {
            let time = NaiveTime::from_hms_opt(random.random_range(0..24), 30 * random.random_range(0..2), 0)
                .unwrap();
            let day = Weekday::try_from(random.random_range(0..7u8)).unwrap();
            let schedule = if round % 3 == 0 { Schedule::Weekly(day, time) } else { Schedule::Daily(time) };
            let length = schedule.length().unwrap();
            let mut zone = *TZ_VARIANTS.choose(&mut random).unwrap();
            let mut last = schedule.latest(utc("2027-01-01T00:00"), zone).unwrap();
            let mut settled = true;
            for _ in 0..366 {
                if random.random_ratio(1, 40) {
                    (zone, settled) = (*TZ_VARIANTS.choose(&mut random).unwrap(), false);
                }
                let slot = schedule.next(last.at, zone, Some(last)).unwrap();
                assert!(slot.at > last.at && slot.period > last.period, "{schedule} {zone} {last:?}");
                assert!(slot.at - last.at <= length * 2 + TimeDelta::hours(27), "{schedule} {zone} {last:?}");
                assert!(!settled || slot.period == last.period + length, "{schedule} {zone} {last:?}");
                assert_eq!(schedule.latest(slot.at + TimeDelta::minutes(5), zone), Some(slot));
                (last, settled) = (slot, true);
            }
        }
    }
}
