//! How our own statements are planned.
//!
//! Each plan is made once and kept, often while a queue is empty. Planned freely, it would read a whole
//! table or index, and go on doing so when one call had added a million rows.

use super::role::PRIVATE_SCHEMA;
use super::value::cells;
use pgrx::pg_guard;
use pgrx::pg_sys::{self, Oid, PlannerInfo, RelOptInfo};
use std::sync::OnceLock;

/// Added to the size of each of our tables and indexes. With no rows the planner rates all indexes alike, and
/// may look for an id in one that is ordered by time.
const MORE_ROWS: f64 = 100_000.0;
const MORE_TABLE_PAGES: u32 = 2500;
const MORE_INDEX_PAGES: u32 = 500;

static mut BELIEVES_SIZES: bool = true;
static EARLIER_HOOK: OnceLock<pg_sys::get_relation_info_hook_type> = OnceLock::new();

pub fn install_hook() {
    // SAFETY: only this thread touches Postgres' hooks.
    EARLIER_HOOK.get_or_init(|| unsafe { (&raw mut pg_sys::get_relation_info_hook).replace(Some(enlarge)) });
}

#[pg_guard]
unsafe extern "C-unwind" fn enlarge(root: *mut PlannerInfo, oid: Oid, parent: bool, table: *mut RelOptInfo) {
    // SAFETY: the planner has just filled in `table` and its list of indexes.
    unsafe {
        if let Some(Some(hook)) = EARLIER_HOOK.get() {
            pg_sys::ffi::pg_guard_ffi_boundary(|| hook(root, oid, parent, table));
        }
        if BELIEVES_SIZES
            || pg_sys::get_rel_namespace(oid) != pg_sys::get_namespace_oid(PRIVATE_SCHEMA.as_ptr(), true)
        {
            return;
        }
        let table = &mut *table;
        (table.tuples, table.pages) =
            (table.tuples + MORE_ROWS, table.pages.saturating_add(MORE_TABLE_PAGES));
        for cell in cells(table.indexlist) {
            let index = &mut *cell.ptr_value.cast::<pg_sys::IndexOptInfo>();
            (index.tuples, index.pages) =
                (index.tuples + MORE_ROWS, index.pages.saturating_add(MORE_INDEX_PAGES));
        }
    }
}

/// While it lives, plans look rows up by index, as in large tables.
pub struct IndexLookups([bool; 6]);

impl IndexLookups {
    pub fn only() -> Self {
        // SAFETY: only this thread touches the planner's settings.
        Self(Self::switches().map(|switch| unsafe { switch.replace(false) }))
    }

    fn switches() -> [*mut bool; 6] {
        [
            &raw mut pg_sys::enable_seqscan,
            &raw mut pg_sys::enable_bitmapscan,
            &raw mut pg_sys::enable_hashjoin,
            &raw mut pg_sys::enable_mergejoin,
            &raw mut pg_sys::jit_enabled,
            &raw mut BELIEVES_SIZES,
        ]
    }
}

impl Drop for IndexLookups {
    fn drop(&mut self) {
        for (switch, was) in Self::switches().into_iter().zip(self.0) {
            // SAFETY: as above.
            unsafe { switch.write(was) };
        }
    }
}
