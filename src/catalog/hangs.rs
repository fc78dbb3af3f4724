//! Leaves alone, for a while, an application's view that keeps running out of time. Each try holds up all
//! else that the process does.

use crate::model::{Code, Error, Result, Time};
use crate::pg;
use crate::rules::backoff;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

/// One alone may be due to one row, and the others should not wait for that.
const IN_A_ROW: i32 = 2;

#[derive(Clone)]
struct Hang {
    count: i32,
    /// A range, since the test clock may be set back.
    rest: Range<Time>,
    error: Error,
}

thread_local! {
    static HANGS: RefCell<HashMap<String, Hang>> = RefCell::default();
}

/// `pg::attempt_briefly`, which fails at once while `view` is resting.
pub fn attempt<T>(view: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    let earlier = HANGS.with_borrow(|hangs| hangs.get(view).cloned());
    if let Some(hang) = &earlier
        && hang.count >= IN_A_ROW
        && hang.rest.contains(&pg::clock::now())
    {
        return Err(Error { code: Code::Concurrent, ..hang.error.clone() });
    }
    let result = pg::attempt_briefly(body);
    match &result {
        Err(error) if error.code == Code::Limit => {
            let (count, now) = (earlier.map_or(1, |hang| hang.count + 1), pg::clock::now());
            let hang = Hang { count, rest: now..now + backoff::probe(count - 1), error: error.clone() };
            HANGS.with_borrow_mut(|hangs| hangs.insert(view.into(), hang));
        }
        Err(_) => {}
        Ok(_) => forgive(view),
    }
    result
}

pub fn forgive(view: &str) {
    HANGS.with_borrow_mut(|hangs| hangs.remove(view));
}
