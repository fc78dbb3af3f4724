//! The change that fired a row trigger, as parameters for a statement.

use super::value::Param;
use pgrx::PgTrigger;
use pgrx::pg_sys::{self, Datum, Oid};
use std::marker::PhantomData;

pub struct Change<'a> {
    pub table: Oid,
    /// `INSERT`, `UPDATE` or `DELETE`.
    pub operation: &'static str,
    pub new: Record<'a>,
    pub old: Record<'a>,
}

/// A value of a table's row type, or null.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    row_type: Oid,
    row: Option<(pg_sys::HeapTuple, pg_sys::TupleDesc)>,
    firing: PhantomData<&'a ()>,
}

impl<'a> Change<'a> {
    pub fn of(trigger: &'a PgTrigger) -> Self {
        let data = trigger.trigger_data();
        // SAFETY: the table is open while its trigger runs.
        let (table, columns, row_type) = unsafe {
            let relation = &*data.tg_relation;
            (relation.rd_id, relation.rd_att, (*relation.rd_rel).reltype)
        };
        let record = |tuple: pg_sys::HeapTuple| Record {
            row: (!tuple.is_null()).then_some((tuple, columns)),
            ..Record::null(row_type)
        };
        let (operation, new, old) = match data.tg_event & pg_sys::TRIGGER_EVENT_OPMASK {
            pg_sys::TRIGGER_EVENT_INSERT => ("INSERT", record(data.tg_trigtuple), Record::null(row_type)),
            pg_sys::TRIGGER_EVENT_UPDATE => ("UPDATE", record(data.tg_newtuple), record(data.tg_trigtuple)),
            _ => ("DELETE", Record::null(row_type), record(data.tg_trigtuple)),
        };
        Self { table, operation, new, old }
    }

    /// Has no rows, and serves to check a statement's names and types.
    pub fn blank(table: Oid) -> Self {
        // SAFETY: a catalog lookup.
        let none = Record::null(unsafe { pg_sys::get_rel_type_id(table) });
        Self { table, operation: "INSERT", new: none, old: none }
    }
}

impl Record<'_> {
    fn null(row_type: Oid) -> Self {
        Self { row_type, row: None, firing: PhantomData }
    }
}

impl Param for Record<'_> {
    fn oid(&self) -> Oid {
        self.row_type
    }

    fn value(&self) -> Option<Datum> {
        // SAFETY: both pointers last as long as the trigger's call, which the lifetime stands for.
        self.row.map(|(tuple, columns)| unsafe { pg_sys::heap_copy_tuple_as_datum(tuple, columns) })
    }
}

/// The session's `search_path`.
pub fn search_path() -> String {
    // SAFETY: the setting is always a C string, which is copied at once.
    unsafe { std::ffi::CStr::from_ptr(pg_sys::namespace_search_path) }.to_string_lossy().into_owned()
}

/// Whether the session has the three settings that every script from `pg_dump` starts with.
pub fn session_is_restoring() -> bool {
    // SAFETY: only this thread touches the settings.
    unsafe { !pg_sys::check_function_bodies && !pg_sys::row_security && search_path().is_empty() }
}
