//! Names each thing that an operator must act on, with the fix.

use crate::catalog::installation::{self, Standing};
use crate::catalog::undefined_kinds;
use crate::model::Time;
use crate::pg::{self, sql};

pub const PRELOAD_HINT: &str =
    "Add easy_ping to shared_preload_libraries in postgresql.conf, and restart Postgres.";

pub struct Check {
    pub name: &'static str,
    pub detail: String,
    /// `None` when all is well.
    pub hint: Option<String>,
}

impl Check {
    /// A row for each problem, as its detail and hint, or one that says all is well.
    pub fn of(
        name: &'static str,
        well: &str,
        problems: impl IntoIterator<Item = (String, String)>,
    ) -> Vec<Self> {
        let mut checks: Vec<_> =
            problems.into_iter().map(|(detail, hint)| Self { name, detail, hint: Some(hint) }).collect();
        if checks.is_empty() {
            checks.push(Self { name, detail: well.into(), hint: None });
        }
        checks
    }
}

pub fn checks(now: Time) -> Vec<Check> {
    let found = |statement| pg::query(statement, &[&now], |row| (row.get("detail"), row.get("hint")));
    let said = |problem: Option<(&str, &str)>| problem.map(|(detail, hint)| (detail.into(), hint.into()));
    let copy = (installation::get().standing == Standing::Copy).then_some((
        "this database is a restored dump or a copy, so nothing is sent",
        "Call notify.activate('send') if it replaces the original, or notify.activate('cancel') if it does not.",
    ));
    let off = (!pg::settings::SENDING.get()).then_some((
        "easy_ping.sending is off, so nothing is sent",
        "Set easy_ping.sending = on, and reload.",
    ));
    let undefined = Some(undefined_kinds::all()).filter(|kinds| !kinds.is_empty()).map(|kinds| {
        let hint = "Correct the spelling, or call notify.define_kind. Until then they reach only the inbox.";
        (format!("published but not defined: {}", kinds.join(", ")), hint.into())
    });
    let failing =
        [sql!("delivery/health", "providers"), sql!("delivery/health", "vapid")].map(found).concat();
    [
        Check::of(
            "worker",
            if pg::process::is_standby() { "a standby has none" } else { "running" },
            said(worker_problem()),
        ),
        Check::of("active", "the data was written in this database", said(copy)),
        Check::of("sending", "easy_ping.sending is on", said(off)),
        Check::of("providers", "none is paused or failing", failing),
        Check::of(
            "channels",
            "every kind's channels have a provider",
            found(sql!("delivery/health", "channels")),
        ),
        Check::of("backlog", "nothing is overdue", found(sql!("delivery/health", "backlog"))),
        Check::of("directory", "no lookup is failing", found(sql!("delivery/health", "directory"))),
        Check::of("kinds", "every published kind is defined", undefined),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn worker_problem() -> Option<(&'static str, &'static str)> {
    if !pg::shared::preloaded() {
        return Some(("easy_ping is not preloaded, so there is no worker and nothing is sent", PRELOAD_HINT));
    }
    let (started, starved) = pg::shared::with(|shared| (shared.launcher.exists(), shared.out_of_processes));
    (!pg::process::is_standby() && (starved || !started)).then_some((
        "Postgres has no background process free for the worker",
        "Raise max_worker_processes by easy_ping.max_workers plus one, and restart Postgres.",
    ))
}
