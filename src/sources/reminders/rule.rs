//! A reminder's definition.

use super::cadence::{self, Cadence};
use super::source::Source;
use crate::catalog::{definer::Definer, hangs};
use crate::model::{Result, ids};
use crate::pg::{self, cache::Cache, sql};
use crate::rules::wall_clock;
use chrono::NaiveTime;
use chrono_tz::Tz;
use std::rc::Rc;
use uuid::Uuid;

const MAX_GRACE_DAYS: i32 = 365;

pub struct Rule {
    pub name: String,
    pub tenant: String,
    pub source: String,
    pub date_column: String,
    /// For a source with no `kind` column.
    pub kind: Option<String>,
    pub cadence: Cadence,
    pub grace_days: i32,
    pub at: NaiveTime,
    /// For recipients who have none.
    pub zone: Option<Tz>,
    pub enabled: bool,
    pub definer: Definer,
}

pub struct Stored {
    pub rule: Rule,
    pub edition: Uuid,
    /// Tenants that have their own rule of this name.
    pub overridden: Vec<String>,
}

impl Stored {
    /// For reading its source without holding up the worker. Defining it again wipes its record of hangs.
    pub fn attempt<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        hangs::attempt(&self.edition.to_string(), body)
    }
}

pub fn define(mut rule: Rule) -> Result<()> {
    rule.cadence = rule.cadence.checked()?;
    cadence::within("grace_days", Some(rule.grace_days), 0, MAX_GRACE_DAYS)?;
    let source =
        Source::open(Rc::new(Stored { rule, edition: ids::new(pg::clock::now()), overridden: vec![] }))?;
    source.check()?;
    let Stored { rule, edition, .. } = &*source.stored;
    pg::execute(
        sql!("sources/reminders", "store"),
        &[
            &rule.name,
            &rule.tenant,
            edition,
            &rule.source,
            &source.date_column,
            &rule.kind,
            &rule.cadence.offsets,
            &rule.cadence.every,
            &rule.cadence.until_occurrences,
            &rule.cadence.until_offset,
            &rule.grace_days,
            &rule.at.format("%H:%M").to_string(),
            &rule.zone.map(Tz::name),
            &rule.enabled,
            &rule.definer.role,
            &rule.definer.search_path,
        ],
    );
    Ok(())
}

pub fn remove(name: &str, tenant: &str) -> bool {
    pg::execute("delete from reminders where name = $1 and tenant = $2", &[&name, &tenant]) > 0
}

/// In order of name and tenant.
pub fn all() -> Rc<[Rc<Stored>]> {
    thread_local! {
        static CACHE: Cache<(), Rc<[Rc<Stored>]>> = Cache::default();
    }
    CACHE.with(|cache| cache.get(&(), || pg::read(sql!("sources/reminders", "load"), &[], from_row).into()))
}

/// The tenant's own rule, or else the general one.
pub fn find(name: &str, tenant: &str) -> Option<Rc<Stored>> {
    let all = all();
    let position =
        |tenant| all.binary_search_by(|s| (&*s.rule.name, &*s.rule.tenant).cmp(&(name, tenant))).ok();
    position(tenant).or_else(|| position("")).map(|i| all[i].clone())
}

fn from_row(row: &pg::Row) -> Rc<Stored> {
    let rule = Rule {
        name: row.get("name"),
        tenant: row.get("tenant"),
        source: row.get("source"),
        date_column: row.get("date_column"),
        kind: row.get("kind"),
        cadence: Cadence {
            offsets: row.get("offset_days"),
            every: row.get("repeat_every_days"),
            until_occurrences: row.get("until_occurrences"),
            until_offset: row.get("until_offset_days"),
        },
        grace_days: row.get("grace_days"),
        at: wall_clock::parse_time(&row.get::<String>("at")).unwrap_or_default(),
        zone: row.get::<Option<String>>("timezone").and_then(|name| name.parse().ok()),
        enabled: row.get("enabled"),
        definer: Definer::from_row(row),
    };
    Rc::new(Stored { rule, edition: row.get("edition"), overridden: row.get("overridden") })
}
