//! On which days, counted from a row's date, a reminder falls. Pure.

use crate::model::{Error, Result};

const MAX_DAYS: i32 = 3650;
const MAX_OFFSETS: usize = 100;

#[derive(Clone, Debug)]
pub struct Cadence {
    /// Ascending, and never empty.
    pub offsets: Vec<i32>,
    pub every: Option<i32>,
    pub until_occurrences: Option<i32>,
    pub until_offset: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occurrence {
    pub offset: i64,
    /// From 1.
    pub number: i64,
}

impl Cadence {
    pub fn checked(mut self) -> Result<Self> {
        self.offsets.sort_unstable();
        self.offsets.dedup();
        if !(1..=MAX_OFFSETS).contains(&self.offsets.len()) {
            let message = format!("offset_days must have from 1 to {MAX_OFFSETS} entries");
            return Err(Error::invalid(message, "Pass '{-3,0}' for three days before the date, and on it."));
        }
        self.offsets
            .iter()
            .try_for_each(|offset| within("offset_days", Some(*offset), -MAX_DAYS, MAX_DAYS))?;
        within("repeat_every_days", self.every, 1, MAX_DAYS)?;
        within("until_occurrences", self.until_occurrences, 1, i32::MAX)?;
        within("until_offset_days", self.until_offset, self.offsets[0], i32::MAX)?;
        Ok(self)
    }

    /// The last occurrence whose offset is at most `limit`.
    pub fn latest(&self, limit: i64) -> Option<Occurrence> {
        let limit = self.until_offset.map_or(limit, |until| limit.min(until.into()));
        let listed = self.offsets.partition_point(|offset| i64::from(*offset) <= limit) as i64;
        let last = i64::from(*self.offsets.last()?);
        let every = i64::from(self.every.unwrap_or(0));
        let repeats = (limit - last).max(0).checked_div(every).unwrap_or(0);
        let number = (listed + repeats).min(self.until_occurrences.map_or(i64::MAX, i64::from));
        let offset = match self.offsets.get(usize::try_from(number - 1).ok()?) {
            Some(offset) => i64::from(*offset),
            None => last + (number - listed) * every,
        };
        Some(Occurrence { offset, number })
    }

    /// Those with offsets from `first` to `last`, in order.
    pub fn between(&self, first: i64, last: i64) -> Vec<Occurrence> {
        let backwards = std::iter::successors(self.latest(last), |later| self.latest(later.offset - 1));
        let mut found: Vec<_> = backwards.take_while(|occurrence| occurrence.offset >= first).collect();
        found.reverse();
        found
    }
}

pub fn within(name: &str, value: Option<i32>, least: i32, most: i32) -> Result<()> {
    match value.filter(|value| !(least..=most).contains(value)) {
        Some(value) => {
            let range = if most == i32::MAX {
                format!("at least {least}")
            } else {
                format!("from {least} to {most}")
            };
            Err(Error::invalid(format!("{name} can't be {value}"), format!("Pass a number {range}.")))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::prelude::*;

    #[test]
    fn agrees_with_counting_day_by_day() {
        let mut random = StdRng::seed_from_u64(17);
        for _ in 0..3000 {
            let offsets: Vec<i32> =
                (0..random.random_range(1..5)).map(|_| random.random_range(-10..10)).collect();
            let mut maybe = |range| random.random_bool(0.5).then(|| random.random_range(range));
            let (every, until_occurrences, until_offset) = (maybe(1..9), maybe(1..9), maybe(0..40));
            let Ok(cadence) = (Cadence { offsets, every, until_occurrences, until_offset }).checked() else {
                continue;
            };
            let last = *cadence.offsets.last().unwrap();
            let repeats = |day: i32| day > last && every.is_some_and(|every| (day - last) % every == 0);
            let (from, to) = (random.random_range(-15..20), random.random_range(0..60));
            let expected: Vec<_> = (-10..=until_offset.unwrap_or(60))
                .filter(|day| cadence.offsets.contains(day) || repeats(*day))
                .zip(1..=i64::from(until_occurrences.unwrap_or(1000)))
                .map(|(day, number)| Occurrence { offset: day.into(), number })
                .filter(|occurrence| (from..=to).contains(&occurrence.offset))
                .collect();
            assert_eq!(cadence.between(from, to), expected, "{cadence:?} from {from} to {to}");
        }
    }
}
