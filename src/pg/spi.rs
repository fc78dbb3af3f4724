//! Runs statements. Rows are decoded as they are read, and Postgres' memory is freed after each.

use super::planner::IndexLookups;
use super::value::{FromSql, Param, split_nulls};
use pgrx::pg_sys::{self, Datum};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::{CString, c_char};

/// `sql!("inbox/apply", "insert")` is the statement after `-- name: insert` in `sql/inbox/apply.sql`.
macro_rules! sql {
    ($file:literal, $name:literal) => {
        const {
            let file = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/sql/", $file, ".sql"));
            $crate::pg::named_statement(file, concat!("-- name: ", $name, "\n"))
        }
    };
}
pub(crate) use sql;

pub const fn named_statement(file: &'static str, header: &str) -> &'static str {
    let start = position(file.as_bytes(), header.as_bytes()) + header.len();
    assert!(start <= file.len(), "the file has no statement of that name");
    let rest = file.split_at(start).1;
    rest.split_at(position(rest.as_bytes(), b"-- name: ")).0
}

const fn position(text: &[u8], needle: &[u8]) -> usize {
    let (mut start, mut matched) = (0, 0);
    while matched < needle.len() {
        if start + matched >= text.len() {
            return text.len();
        }
        (start, matched) =
            if text[start + matched] == needle[matched] { (start, matched + 1) } else { (start + 1, 0) };
    }
    start
}

/// One field of every row, as an array parameter.
pub fn column<'a, R, T>(rows: &'a [R], field: impl FnMut(&'a R) -> T) -> Vec<T> {
    rows.iter().map(field).collect()
}

/// Returns the number of rows that it changed.
pub fn execute(sql: &'static str, params: &[&dyn Param]) -> i64 {
    run(Text::Ours(sql), false, params, |_| ()).0
}

/// Takes a new snapshot, which sees this transaction's writes.
pub fn query<T>(sql: &'static str, params: &[&dyn Param], each: impl FnMut(&Row) -> T) -> Vec<T> {
    run(Text::Ours(sql), false, params, each).1
}

/// Reads with the active snapshot, so that several statements agree.
pub fn read<T>(sql: &'static str, params: &[&dyn Param], each: impl FnMut(&Row) -> T) -> Vec<T> {
    run(Text::Ours(sql), true, params, each).1
}

/// The first column of a statement's last row.
pub fn query_one<T: FromSql>(sql: &'static str, params: &[&dyn Param]) -> Option<T> {
    query(sql, params, |row| row.at(0)).pop()
}

pub fn read_one<T: FromSql>(sql: &'static str, params: &[&dyn Param]) -> Option<T> {
    read(sql, params, |row| row.at(0)).pop()
}

/// For SQL made at run time, such as a user's. It is planned afresh, with the session's settings.
pub fn unplanned<T>(sql: &str, params: &[&dyn Param], each: impl FnMut(&Row) -> T) -> Vec<T> {
    run(Text::Made(sql), false, params, each).1
}

/// The same for SQL that runs often, such as a trigger's. Its plan is kept for the life of the process.
pub fn planned<T>(sql: &str, params: &[&dyn Param], each: impl FnMut(&Row) -> T) -> Vec<T> {
    run(Text::Repeated(sql), false, params, each).1
}

enum Text<'a> {
    Ours(&'static str),
    Repeated(&'a str),
    Made(&'a str),
}

fn run<T>(
    text: Text,
    read_only: bool,
    params: &[&dyn Param],
    mut each: impl FnMut(&Row) -> T,
) -> (i64, Vec<T>) {
    super::role::pin_search_path();
    // SAFETY: the datums and the result live in SPI's memory until `SPI_finish`. On an error,
    // aborting the transaction closes the connection.
    unsafe {
        pg_sys::SPI_connect();
        let (mut values, nulls) = split_nulls(params.iter().map(|param| param.value()));
        let nulls: Vec<c_char> = nulls.iter().map(|null| if *null { b'n' } else { b' ' } as c_char).collect();
        let (plan, planner) = match text {
            Text::Ours(sql) => (kept_plan(sql, params), Some(IndexLookups::only())),
            Text::Repeated(sql) => (repeated_plan(sql, params), None),
            Text::Made(sql) => (prepare(sql, params, 0), None),
        };
        let status = pg_sys::SPI_execute_plan(plan, values.as_mut_ptr(), nulls.as_ptr(), read_only, 0);
        drop(planner);
        assert!(status >= 0, "SPI refused a statement with code {status}");
        let (count, table) = (pg_sys::SPI_processed, pg_sys::SPI_tuptable);
        let mut results = Vec::new();
        if let Some(table) = table.as_ref() {
            let columns: Vec<_> = pgrx::PgTupleDesc::from_pg_unchecked(table.tupdesc).iter().collect();
            let columns: Vec<_> = columns.iter().map(|column| (column.name(), column.atttypid)).collect();
            let (values, nulls) = (vec![Datum::null(); columns.len()], vec![true; columns.len()]);
            let mut row = Row { columns, values, nulls, next: Cell::new(0) };
            for i in 0..count as usize {
                pg_sys::heap_deform_tuple(
                    *table.vals.add(i),
                    table.tupdesc,
                    row.values.as_mut_ptr(),
                    row.nulls.as_mut_ptr(),
                );
                results.push(each(&row));
            }
        }
        pg_sys::SPI_finish();
        (count as i64, results)
    }
}

/// # Safety
/// SPI is connected.
unsafe fn prepare(sql: &str, params: &[&dyn Param], options: u32) -> pg_sys::SPIPlanPtr {
    let text = CString::new(sql).expect("SQL has no NUL");
    let mut types: Vec<_> = params.iter().map(|param| param.oid()).collect();
    unsafe {
        pg_sys::SPI_prepare_cursor(text.as_ptr(), types.len() as i32, types.as_mut_ptr(), options as i32)
    }
}

/// # Safety
/// SPI is connected.
unsafe fn kept_plan(sql: &'static str, params: &[&dyn Param]) -> pg_sys::SPIPlanPtr {
    thread_local! {
        static PLANS: RefCell<HashMap<(*const str, u64), pg_sys::SPIPlanPtr>> = RefCell::default();
    }
    // The types are part of the key, since a plan trusts its parameters to have them.
    let types = params
        .iter()
        .fold(0u64, |sum, param| sum.wrapping_mul(8191).wrapping_add(param.oid().to_u32().into()));
    let key = (std::ptr::from_ref(sql), types);
    PLANS.with_borrow(|plans| plans.get(&key).copied()).unwrap_or_else(|| {
        let plan = unsafe { prepare(sql, params, pg_sys::CURSOR_OPT_GENERIC_PLAN) };
        unsafe { pg_sys::SPI_keepplan(plan) };
        PLANS.with_borrow_mut(|plans| plans.insert(key, plan));
        plan
    })
}

/// # Safety
/// SPI is connected.
unsafe fn repeated_plan(sql: &str, params: &[&dyn Param]) -> pg_sys::SPIPlanPtr {
    thread_local! {
        static PLANS: RefCell<HashMap<(String, Vec<pg_sys::Oid>), pg_sys::SPIPlanPtr>> = RefCell::default();
    }
    let key = (sql.to_owned(), params.iter().map(|param| param.oid()).collect());
    PLANS.with_borrow(|plans| plans.get(&key).copied()).unwrap_or_else(|| {
        let plan = unsafe { prepare(sql, params, 0) };
        unsafe { pg_sys::SPI_keepplan(plan) };
        PLANS.with_borrow_mut(|plans| plans.insert(key, plan));
        plan
    })
}

pub struct Row<'a> {
    columns: Vec<(&'a str, pg_sys::Oid)>,
    values: Vec<Datum>,
    nulls: Vec<bool>,
    next: Cell<usize>,
}

impl Row<'_> {
    /// Quickest when the columns are read in order.
    pub fn get<T: FromSql>(&self, name: &str) -> T {
        let mut indexes = (self.next.get()..self.columns.len()).chain(0..self.next.get());
        let index =
            indexes.find(|i| self.columns[*i].0 == name).unwrap_or_else(|| panic!("no column {name}"));
        self.next.set(index + 1);
        self.at(index)
    }

    pub fn at<T: FromSql>(&self, index: usize) -> T {
        let (name, oid) = self.columns[index];
        assert!(oid == T::OID, "column {name} is not of type {}", T::NAME);
        if self.nulls[index] {
            return T::null().unwrap_or_else(|| panic!("column {name} is null"));
        }
        // SAFETY: the type was checked above.
        unsafe { T::decode(self.values[index]) }
    }
}
