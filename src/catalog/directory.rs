//! The application's own views of people and of topic members, read in place of a copy.

use super::definer::Definer;
use super::recipients::{FIELDS, Fields, JSON_BYTES};
use super::relation::{Patience, Relation};
use crate::model::{Error, Result, limits};
use crate::pg::{self, cache::Cache, sql};
use pgrx::pg_sys::Oid;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lists {
    Recipients,
    Topics,
}

impl Lists {
    fn name(self) -> &'static str {
        match self {
            Self::Recipients => "recipients",
            Self::Topics => "topics",
        }
    }
}

struct View {
    relation: String,
    definer: Definer,
}

impl View {
    fn get(lists: Lists) -> Option<Rc<Self>> {
        thread_local! {
            static CACHE: Cache<Lists, Option<Rc<View>>> = Cache::default();
        }
        let read =
            |row: &pg::Row| Rc::new(Self { relation: row.get("relation"), definer: Definer::from_row(row) });
        CACHE.with(|cache| {
            cache.get(&lists, || pg::read(sql!("catalog/directory", "get"), &[&lists.name()], read).pop())
        })
    }

    fn open(&self) -> Result<Relation<'_>> {
        Relation::open(&self.relation, &self.definer)
    }
}

/// Calls `each` with a position in `recipients` and a row for it: the tenant's first, then the shared one.
pub fn people(tenant: &str, recipients: &[&str], each: impl FnMut(usize, &Fields)) -> Result<()> {
    View::get(Lists::Recipients).map_or(Ok(()), |view| read_people(&view.open()?, tenant, recipients, each))
}

fn read_people(
    view: &Relation,
    tenant: &str,
    recipients: &[&str],
    mut each: impl FnMut(usize, &Fields),
) -> Result<()> {
    let id_type = view.id_type("recipient")?;
    let mut positions: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, id) in recipients.iter().enumerate() {
        if let Some(id) = id_type.spelling(id) {
            positions.entry(id).or_default().push(position);
        }
    }
    let text = |column| if view.has(column) { format!("d.{column}::text") } else { "null::text".into() };
    // One character more than a field may hold, so that what was cut is refused and not used.
    let fields = FIELDS.map(|column| format!("pg_catalog.left({}, {})", text(column), JSON_BYTES + 1));
    let its_tenant = format!("coalesce({}, '')", text("tenant"));
    let query = format!(
        "select distinct on (1, 2) d.recipient::text collate \"C\", {its_tenant} collate \"C\", {} from {} d
         where {} and {its_tenant} in ($2, '') order by 1, 2 desc, 3",
        fields.join(", "),
        view.name,
        id_type.among("d.recipient", 1),
    );
    let ids: Vec<_> = positions.keys().collect();
    view.select(&query, &[&ids, &tenant], Patience::Brief, |row| {
        let fields = Fields::read(row, 2);
        positions
            .get(&row.at::<String>(0))
            .into_iter()
            .flatten()
            .for_each(|position| each(*position, &fields));
    })?;
    Ok(())
}

/// Up to `limit` ids that a view lists in this very tenant: in `topics`, or else all of them.
pub fn members(lists: Lists, tenant: &str, topics: Option<&[String]>, limit: i64) -> Result<Vec<String>> {
    View::get(lists).map_or(Ok(Vec::new()), |view| read_members(&view.open()?, tenant, topics, limit))
}

fn read_members(view: &Relation, tenant: &str, topics: Option<&[String]>, limit: i64) -> Result<Vec<String>> {
    view.id_type("recipient")?;
    let mut conditions =
        vec![format!("pg_catalog.octet_length(d.recipient::text) between 1 and {}", limits::ID_BYTES)];
    let (mut tenants, mut names) = (Vec::new(), Vec::new());
    match (view.has("tenant"), tenant) {
        (false, "") => {}
        (false, _) => return Ok(Vec::new()),
        (true, "") => conditions.push("coalesce(d.tenant::text, '') = ''".into()),
        (true, _) => {
            let id_type = view.id_type("tenant")?;
            tenants.extend(id_type.spelling(tenant));
            conditions.push(id_type.among("d.tenant", 1));
        }
    }
    if let Some(topics) = topics {
        let id_type = view.id_type("topic")?;
        names.extend(topics.iter().filter_map(|topic| id_type.spelling(topic)));
        conditions.push(id_type.among("d.topic", 2));
    }
    let query = format!(
        "select distinct d.recipient::text from {} d where {} limit $3",
        view.name,
        conditions.join(" and ")
    );
    view.select(&query, &[&tenants, &names, &limit], Patience::Callers, |row| row.at(0))
}

/// Tries the view as lookups will read it, then registers it. Returns whether that changed anything.
pub fn set(lists: Lists, relation: Oid, definer: &Definer) -> Result<bool> {
    let name: String =
        pg::query_one(sql!("catalog/directory", "name_of"), &[&relation]).ok_or_else(|| {
            let message = format!("{} names a temporary table or view", lists.name());
            Error::invalid(message, "Use one that other sessions can read.")
        })?;
    super::hangs::forgive(&name);
    let view = Relation::open(&name, definer)?;
    if view.has("tenant") {
        view.id_type("tenant")?;
    }
    match lists {
        Lists::Recipients => read_people(&view, "", &[], |_, _| ())?,
        Lists::Topics => drop(read_members(&view, "", Some(&[]), 1)?),
    }
    Ok(pg::execute(
        sql!("catalog/directory", "set"),
        &[&lists.name(), &name, &definer.role, &definer.search_path],
    ) > 0)
}

pub fn remove(lists: impl Iterator<Item = Lists>) -> bool {
    pg::execute(sql!("catalog/directory", "remove"), &[&lists.map(Lists::name).collect::<Vec<_>>()]) > 0
}
