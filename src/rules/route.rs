//! How one kind travels on one channel, as a tenant's admin has set it.

use super::schedule::Schedule;
use chrono::TimeDelta;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub enabled: bool,
    /// Off for each recipient until they turn it on.
    pub opt_in: bool,
    /// Who gets a publication that names no topic.
    pub topics: Vec<String>,
    /// The sources that count. `None` is all of them.
    pub sources: Option<Vec<String>>,
    pub delay: TimeDelta,
    pub unless_read: bool,
    pub digest: Option<Schedule>,
    pub batch_window: Option<TimeDelta>,
    /// At most so many messages in any such window.
    pub throttle: Option<(usize, TimeDelta)>,
}

impl Default for Route {
    fn default() -> Self {
        Self {
            enabled: true,
            opt_in: false,
            topics: Vec::new(),
            sources: None,
            delay: TimeDelta::zero(),
            unless_read: false,
            digest: None,
            batch_window: None,
            throttle: None,
        }
    }
}

impl Route {
    /// Where sources are listed, an item with none doesn't count.
    pub fn admits(&self, source: Option<&str>) -> bool {
        let listed = |sources: &Vec<String>| sources.iter().any(|listed| Some(listed.as_str()) == source);
        self.enabled && self.sources.as_ref().is_none_or(listed)
    }
}
