//! Row changes as publications and withdrawals, in the transaction that makes them.

use super::row::{self, SourceRow};
use crate::catalog::definer::Definer;
use crate::model::{Code, Error, Result};
use crate::pg::trigger::Change;
use crate::pg::{self, Role, cache::Cache, sql, transaction};
use pgrx::pg_sys::Oid;
use pgrx::spi::{quote_identifier, quote_literal};
use std::rc::Rc;

/// With its prefix, it must fit a Postgres name.
const NAME_BYTES: usize = 53;
const PREFIX: &str = "easy_ping_";
const EVENTS: [&str; 3] = ["insert", "update", "delete"];

struct Trigger {
    query: String,
    definer: Definer,
}

impl Trigger {
    /// Runs `outer`, in which `{rows}` stands for the query's rows for this change.
    fn select(&self, outer: &str, change: &Change, run: Runner) -> Result<Vec<String>> {
        let rows = sql!("sources/triggers", "rows").replace("{table}", &change.table.to_u32().to_string());
        let text = outer.replace("{rows}", &rows.replace("{query}", &self.query));
        self.definer.run(|| run(&text, &[&change.new, &change.old, &change.operation], |row| row.at(0)))
    }
}

type Runner = fn(&str, &[&dyn pg::Param], fn(&pg::Row) -> String) -> Vec<String>;

pub fn define(name: &str, table: Oid, events: &[String], query: &str, definer: Definer) -> Result<()> {
    if name.len() > NAME_BYTES {
        return Err(Error::limit(format!("name is over {NAME_BYTES} bytes long"), "Pass a shorter name."));
    }
    let events = parse_events(events)?;
    let table_name = checked_table(table, definer.role()?)?;
    let trigger = Trigger { query: query.trim().trim_end_matches(';').to_owned(), definer };
    let columns = "select pg_catalog.json_object_keys(pg_catalog.to_json(r.*))
                   from (select q.* from (select) one left join ({rows}) q on false) r";
    let columns = transaction::attempt(|| trigger.select(columns, &Change::blank(table), pg::unplanned));
    row::check_columns(&columns.map_err(unusable_query)?, &["recipient", "kind"])?;

    let Trigger { query, definer } = &trigger;
    // First, so that the row's lock puts rival definitions in turn.
    pg::execute(
        sql!("sources/triggers", "store"),
        &[&name, &events, query, &definer.role, &definer.search_path],
    );
    detach(name, definer.role()?, Some(table))?;
    let trigger_name = quote_identifier(format!("{PREFIX}{name}"));
    ddl(&format!(
        "create or replace trigger {trigger_name} after {} on {table_name} for each row execute function row_changed({})",
        events.join(" or "),
        quote_literal(name),
    ));
    // Or it would stand in the way of DROP EXTENSION.
    ddl(&format!("alter trigger {trigger_name} on {table_name} depends on extension easy_ping"));
    Ok(())
}

pub fn remove(name: &str, caller: Role) -> Result<bool> {
    let removed = pg::execute("delete from triggers where name = $1", &[&name]) > 0;
    detach(name, caller, None).map(|()| removed)
}

pub fn fire(name: &str, change: &Change) -> Result<()> {
    thread_local! {
        static CACHE: Cache<String, Option<Rc<Trigger>>> = Cache::default();
    }
    let load = |row: &pg::Row| Rc::new(Trigger { query: row.get("query"), definer: Definer::from_row(row) });
    let stored = CACHE
        .with(|cache| cache.get(name, || pg::read(sql!("sources/triggers", "load"), &[&name], load).pop()));
    // A dump of the schema alone has the table's trigger and no definition.
    let Some(trigger) = stored else { return Ok(()) };
    let publish = || {
        let rows =
            trigger.select("select pg_catalog.to_jsonb(r.*)::text from ({rows}) r", change, pg::planned)?;
        row::publish(rows.iter().map(|json| SourceRow::parse(json)), &trigger.definer)
    };
    publish().map_err(|error| Error { message: format!("trigger \"{name}\": {error}"), ..error })
}

/// Drops the trigger from its table, unless that is the one to `keep`.
fn detach(name: &str, caller: Role, keep: Option<Oid>) -> Result<()> {
    let attached = |row: &pg::Row| (row.get::<Oid>("source"), row.get::<String>("tgname"));
    for (table, trigger) in pg::query(sql!("sources/triggers", "attached"), &[&name], attached) {
        if keep != Some(table) || trigger.strip_prefix(PREFIX) != Some(name) {
            ddl(&format!("drop trigger {} on {}", quote_identifier(trigger), checked_table(table, caller)?));
        }
    }
    Ok(())
}

/// The table's name for SQL. We make the trigger, so we check what CREATE TRIGGER would.
fn checked_table(table: Oid, caller: Role) -> Result<String> {
    let facts = |row: &pg::Row| (row.get::<String>("name"), row.get("is_table"), row.get("allowed"));
    match pg::query(sql!("sources/triggers", "table"), &[&table, &caller.0], facts).pop() {
        Some((name, true, true)) => Ok(name),
        Some((name, true, false)) => Err(Error::new(
            Code::Denied,
            format!("role \"{}\" may not put triggers on {name}", caller.name()),
            format!("Have its owner run GRANT TRIGGER ON {name}."),
        )),
        _ => Err(Error::invalid("source is not a table", "Name the table whose rows change.")),
    }
}

fn parse_events(typed: &[String]) -> Result<Vec<&'static str>> {
    let is = |typed: &String, event: &str| typed.trim().eq_ignore_ascii_case(event);
    let hint = "Pass some of '{insert,update,delete}'.";
    match typed.iter().find(|typed| !EVENTS.iter().any(|event| is(typed, event))) {
        Some(unknown) => Err(Error::invalid(format!("event \"{unknown:.60}\" is not known"), hint)),
        None if typed.is_empty() => Err(Error::invalid("events is empty", hint)),
        None => Ok(EVENTS.into_iter().filter(|event| typed.iter().any(|typed| is(typed, event))).collect()),
    }
}

fn unusable_query(error: Error) -> Error {
    let code = if error.code == Code::Failed { Code::Invalid } else { error.code };
    let hint = "Write one SELECT over new and old, of what your role may read, as in: \
                select new.user_id as recipient, 'welcome' as kind";
    Error::new(code, format!("query: {error}"), hint)
}

fn ddl(statement: &str) {
    pg::unplanned(statement, &[], |_| ());
}
