//! Tells a live stream what is new since it last asked, whatever order transactions committed in.

use super::counts::{self, Counts};
use super::feed;
use super::moment::{self, Moment, Since};
use super::scope::Scope;
use crate::model::Result;
use crate::pg::sql;
use chrono::TimeDelta;
use serde::Serialize;
use serde_json::value::RawValue;

/// Past either of these, refetching the first page serves the reader better.
const MAX_ITEMS: i64 = 500;
const MAX_BYTES: usize = 1 << 20;

const SIGNAL_LIFE: TimeDelta = TimeDelta::minutes(1);

#[derive(Serialize)]
pub struct News {
    cursor: String,
    reset: bool,
    items: Vec<Box<RawValue>>,
    signals: Vec<Box<RawValue>>,
    counts: Counts,
}

pub fn catch_up(scope: &Scope, cursor: Option<&str>) -> Result<News> {
    let decode = |text| moment::decode::<Moment>("cursor", "the cursor of the call before", text);
    let last = cursor.map(decode).transpose()?;
    let mut news = News {
        cursor: moment::encode(&Moment::new(scope.now)),
        reset: false,
        items: Vec::new(),
        signals: Vec::new(),
        counts: counts::exact(scope),
    };
    if let Some(last) = last {
        news.reset = !last.since().is_some_and(|since| news.gather(scope, &since));
    }
    Ok(news)
}

impl News {
    /// False if there is too much.
    fn gather(&mut self, scope: &Scope, since: &Since) -> bool {
        let (fresh, limit) = (scope.now - SIGNAL_LIFE, MAX_ITEMS + 1);
        let rows = scope.read(sql!("inbox/catch_up", "news"), &[&since.params(), &[&fresh, &limit]], |row| {
            (row.get::<bool>("listed"), row.get::<bool>("signal"), feed::entry(row))
        });
        if rows.len() as i64 > MAX_ITEMS
            || rows.iter().map(|row| row.2.get().len()).sum::<usize>() > MAX_BYTES
        {
            return false;
        }
        for (listed, signal, entry) in rows {
            self.signals.extend(signal.then(|| entry.clone()));
            self.items.extend(listed.then_some(entry));
        }
        true
    }
}
