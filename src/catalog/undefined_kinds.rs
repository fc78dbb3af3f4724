//! Remembers kinds that were published without being defined, as that is often a misspelling.

use crate::pg::{self, cache::Cache};
use std::rc::Rc;

/// Enough to show the problem, however many names an application makes up.
const MOST: usize = 100;

pub fn note(kind: &str) {
    let known = all();
    if known.len() < MOST && !known.iter().any(|known| known == kind) {
        pg::execute("insert into undefined_kinds values ($1)", &[&kind]);
    }
}

/// Those that have been defined since are left out.
pub fn all() -> Rc<Vec<String>> {
    thread_local! {
        static CACHE: Cache<(), Rc<Vec<String>>> = Cache::default();
    }
    let statement = "select kind from undefined_kinds except select kind from kinds order by 1";
    CACHE.with(|cache| cache.get(&(), || Rc::new(pg::read(statement, &[], |row| row.at(0)))))
}
