//! Inserts rows as COPY does, without a statement.
//!
//! Starting the executor for one INSERT costs more than writing the row and its index entries, most
//! of it spent preparing the predicates of indexes that the row is not in. Here they are prepared once.

mod indexes;
mod statement;
mod write_back;

use super::role::PRIVATE_SCHEMA;
use super::value::ToSql;
use indexes::Indexes;
use pgrx::pg_sys::{self, Datum, Oid};
use statement::Statement;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::CStr;
use std::mem::ManuallyDrop;
use write_back::WriteBack;

/// One of our own tables. They have no defaults or checks, which this would skip.
#[derive(Clone, Copy)]
pub struct Table(pub &'static CStr);

/// A column that is not set is null.
pub struct NewRow {
    columns: Vec<Column>,
    values: Vec<Datum>,
    nulls: Vec<bool>,
    /// The columns in the order that they were set last time, which saves looking them up.
    order: Vec<(&'static str, usize)>,
    next: usize,
}

struct Column {
    name: String,
    type_oid: Oid,
    required: bool,
}

impl NewRow {
    pub fn set<T: ToSql>(&mut self, name: &'static str, value: T) -> &mut Self {
        if self.order.get(self.next).is_none_or(|(expected, _)| !std::ptr::eq(*expected, name)) {
            self.order.truncate(self.next);
            self.order.push((name, self.position(name)));
        }
        let (index, datum) = (self.order[self.next].1, value.datum());
        assert!(self.columns[index].type_oid == T::OID, "column {name} is not of type {}", T::NAME);
        (self.values[index], self.nulls[index]) = (datum.unwrap_or(Datum::null()), datum.is_none());
        self.next += 1;
        self
    }

    fn position(&self, name: &str) -> usize {
        self.columns
            .iter()
            .position(|column| column.name == name)
            .unwrap_or_else(|| panic!("no column {name}"))
    }

    fn attribute_numbers(&self, names: &[&str]) -> Vec<i16> {
        names.iter().map(|name| self.position(name) as i16 + 1).collect()
    }

    fn check_required(&self) {
        let missing = self.columns.iter().zip(&self.nulls).find(|(column, null)| column.required && **null);
        assert!(missing.is_none(), "column {} is null", missing.map_or("", |(column, _)| &column.name));
    }
}

impl Table {
    pub fn insert<R>(self, rows: &[R], each: impl Fn(&R, &mut NewRow)) {
        self.insert_until_taken(None, rows, |_| (), each);
    }

    /// Stops at the first row whose values in the `unique` columns are taken, or may be by another
    /// transaction, and returns how many went in before it. It never raises a violation for them.
    pub fn insert_until_taken<R>(
        self,
        unique: Option<&[&str]>,
        rows: &[R],
        common: impl FnOnce(&mut NewRow),
        each: impl Fn(&R, &mut NewRow),
    ) -> usize {
        if rows.is_empty() {
            return 0;
        }
        // SAFETY: every value was checked against its column's type. On an error, aborting the
        // transaction closes the relations and frees the memory.
        self.open(|table| unsafe {
            pg_sys::PreventCommandIfReadOnly(c"INSERT".as_ptr());
            let command = pg_sys::GetCurrentCommandId(true);
            let transaction = pg_sys::GetCurrentTransactionId();
            let statement = table.needs_statement().then(|| Statement::new(self, unique));
            let token = unique
                .filter(|_| statement.is_none())
                .map(|_| pg_sys::SpeculativeInsertionLockAcquire(transaction));
            let unique = unique.map(|names| table.row.attribute_numbers(names));
            let after_common = table.start_row(common);
            let inserted = table.for_each_tuple(rows, after_common, each, |table, tuple, first| {
                table.row.check_required();
                let (relation, indexes) = (table.relation, &mut table.indexes);
                if let Some(statement) = &statement {
                    return statement.insert(relation, tuple);
                }
                let (Some(unique), Some(token)) = (unique.as_deref(), token) else {
                    pg_sys::heap_insert(relation, tuple, command, 0, std::ptr::null_mut());
                    indexes.add(relation, tuple, None);
                    return true;
                };
                if first && table.wary > 0 && indexes.holds(relation, tuple, unique) {
                    return false;
                }
                // The protocol of ON CONFLICT: whoever meets this row waits for the token, not for our commit.
                let (place, mark) =
                    (&raw mut (*(*tuple).t_data).t_ctid, pg_sys::SpecTokenOffsetNumber as u16);
                pg_sys::ItemPointerSet!(place, token, mark);
                pg_sys::heap_insert(
                    relation,
                    tuple,
                    command,
                    pg_sys::HEAP_INSERT_SPECULATIVE as i32,
                    std::ptr::null_mut(),
                );
                let free = indexes.add(relation, tuple, Some(unique));
                match free {
                    true => pg_sys::heap_finish_speculative(relation, &raw mut (*tuple).t_self),
                    false => pg_sys::heap_abort_speculative(relation, &raw mut (*tuple).t_self),
                }
                free
            });
            table.wary = if inserted < rows.len() { WARY } else { table.wary.saturating_sub(1) };
            token.inspect(|_| pg_sys::SpeculativeInsertionLockRelease(transaction));
            table.write_back.after(inserted, table.indexes.opened().chain([table.relation]));
            pg_sys::CommandCounterIncrement();
            inserted
        })
    }

    /// How many of these in a row have their `unique` columns taken by a committed row, or our own.
    pub fn count_taken<R>(self, unique: &[&str], rows: &[R], each: impl Fn(&R, &mut NewRow)) -> usize {
        // SAFETY: as above.
        self.open(|table| unsafe {
            let (start, unique) = (table.start_row(|_| ()), table.row.attribute_numbers(unique));
            table.for_each_tuple(rows, start, each, |table, tuple, _| {
                table.indexes.holds(table.relation, tuple, &unique)
            })
        })
    }

    fn open<T>(self, body: impl FnOnce(&mut Open) -> T) -> T {
        thread_local! {
            // Never dropped, as by then Postgres has shut down.
            static KEPT: ManuallyDrop<RefCell<HashMap<&'static CStr, Open>>> = ManuallyDrop::default();
        }
        // SAFETY: the lock is held until the transaction ends, and keeps the table's definition as it is.
        unsafe {
            let schema = pg_sys::get_namespace_oid(PRIVATE_SCHEMA.as_ptr(), false);
            let relation = pg_sys::table_open(
                pg_sys::get_relname_relid(self.0.as_ptr(), schema),
                pg_sys::RowExclusiveLock as i32,
            );
            // It is taken out while in use, so that an error can't leave a half-used one behind.
            let kept =
                KEPT.with(|kept| kept.borrow_mut().remove(self.0)).filter(|kept| kept.describes(relation));
            let mut table = kept.unwrap_or_else(|| Open::new(relation));
            table.relation = relation;
            table.indexes.refresh(relation);
            // pgrx's own transient context leaks a copy of its name each time.
            let (outer, name) = (pg_sys::CurrentMemoryContext, c"easy_ping insert".as_ptr());
            let scratch = pg_sys::AllocSetContextCreateInternal(outer, name, 0, 8192, 1 << 23);
            let result = pgrx::PgMemoryContexts::For(scratch).switch_to(|_| body(&mut table));
            pg_sys::MemoryContextDelete(scratch);
            table.indexes.close();
            pg_sys::table_close(relation, pg_sys::NoLock as i32);
            KEPT.with(|kept| kept.borrow_mut().insert(self.0, table));
            result
        }
    }
}

/// A look costs a descent of the index, and an insert that collides leaves a dead row. So a connection
/// looks first until it has gone this many calls without a collision.
const WARY: u32 = 64;

struct Open {
    relation: pg_sys::Relation,
    oid: Oid,
    row: NewRow,
    indexes: Indexes,
    /// For how many more calls to look before inserting.
    wary: u32,
    write_back: WriteBack,
}

impl Open {
    /// # Safety
    /// For all of these, `relation` is open and locked.
    unsafe fn new(relation: pg_sys::Relation) -> Self {
        let table = unsafe { &*relation };
        let columns = unsafe { pgrx::PgTupleDesc::from_pg_unchecked(table.rd_att) };
        let columns: Vec<_> = (columns.iter())
            .map(|column| Column {
                name: column.name().into(),
                type_oid: column.atttypid,
                required: column.attnotnull,
            })
            .collect();
        let (values, nulls) = (vec![Datum::null(); columns.len()], vec![true; columns.len()]);
        let row = NewRow { columns, values, nulls, order: Vec::new(), next: 0 };
        let (indexes, write_back) = (unsafe { Indexes::new(relation) }, WriteBack::default());
        Self { relation, oid: table.rd_id, row, indexes, wary: WARY, write_back }
    }

    unsafe fn describes(&self, relation: pg_sys::Relation) -> bool {
        let table = unsafe { &*relation };
        let columns = unsafe { pgrx::PgTupleDesc::from_pg_unchecked(table.rd_att) };
        self.oid == table.rd_id
            && columns.iter().map(|column| column.atttypid).eq(self.row.columns.iter().map(|c| c.type_oid))
    }

    unsafe fn needs_statement(&self) -> bool {
        let table = unsafe { &*self.relation };
        let is_heap = unsafe { (*table.rd_rel).relam } == pg_sys::HEAP_TABLE_AM_OID;
        !is_heap || !table.trigdesc.is_null() || self.indexes.any_custom()
    }

    /// Returns where each row's own columns start in the order of setting.
    fn start_row(&mut self, common: impl FnOnce(&mut NewRow)) -> usize {
        self.row.nulls.fill(true);
        self.row.next = 0;
        common(&mut self.row);
        self.row.next
    }

    /// Returns for how many `visit` said to go on. It is told whether the row is the first.
    unsafe fn for_each_tuple<R>(
        &mut self,
        rows: &[R],
        start: usize,
        each: impl Fn(&R, &mut NewRow),
        mut visit: impl FnMut(&mut Self, pg_sys::HeapTuple, bool) -> bool,
    ) -> usize {
        let common_nulls = self.row.nulls.clone();
        let visited = rows.iter().enumerate().take_while(|(index, source)| unsafe {
            pgrx::check_for_interrupts();
            let outer = self.indexes.start_row();
            self.row.next = start;
            self.row.nulls.copy_from_slice(&common_nulls);
            each(source, &mut self.row);
            let tuple = pg_sys::heap_form_tuple(
                (*self.relation).rd_att,
                self.row.values.as_mut_ptr(),
                self.row.nulls.as_mut_ptr(),
            );
            let go_on = visit(self, tuple, *index == 0);
            pg_sys::CurrentMemoryContext = outer;
            go_on
        });
        visited.count()
    }
}
