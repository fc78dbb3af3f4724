//! Inserts with a real INSERT, once a DBA has added what only the executor runs properly: a trigger
//! (as pg_repack does, to catch the rows written while it copies), their own function, or other storage.

use super::{PRIVATE_SCHEMA, Table};
use crate::pg::{Param, planned};
use pgrx::pg_sys::{self, Datum, HeapTuple, Oid, Relation};

pub struct Statement(String);

impl Statement {
    pub fn new(table: Table, unique: Option<&[&str]>) -> Self {
        let (schema, table) = (PRIVATE_SCHEMA.to_string_lossy(), table.0.to_string_lossy());
        let conflict = unique.map(|columns| {
            format!("on conflict ({}) where {} is not null do nothing", columns.join(", "), columns[0])
        });
        Self(format!(
            "insert into {schema}.{table} select ($1).* {} returning true",
            conflict.unwrap_or_default()
        ))
    }

    /// False if its unique columns are taken.
    ///
    /// # Safety
    /// The tuple has the columns of the table, which is open.
    pub unsafe fn insert(&self, table: Relation, tuple: HeapTuple) -> bool {
        let row = unsafe {
            WholeRow((*(*table).rd_rel).reltype, pg_sys::heap_copy_tuple_as_datum(tuple, (*table).rd_att))
        };
        !planned(&self.0, &[&row], |_| ()).is_empty()
    }
}

struct WholeRow(Oid, Datum);

impl Param for WholeRow {
    fn oid(&self) -> Oid {
        self.0
    }

    fn value(&self) -> Option<Datum> {
        Some(self.1)
    }
}
