//! Adds a new row to its table's indexes, whichever there are now: a DBA may add or rebuild one.

use crate::pg::value::cells;
use pgrx::pg_sys::{self, Datum, HeapTuple, IndexUniqueCheck, Oid, Relation};
use std::ptr::null_mut;

const MOST_KEYS: usize = pg_sys::INDEX_MAX_KEYS as usize;

/// What it has prepared lives in the executor state's memory, for as long as it does.
pub struct Indexes {
    state: *mut pg_sys::EState,
    slot: *mut pg_sys::TupleTableSlot,
    all: Vec<Index>,
}

struct Index {
    oid: Oid,
    /// Whether its expressions or predicate call a function that is not built in.
    custom: bool,
    info: *mut pg_sys::IndexInfo,
    /// Null for an index of every row.
    predicate: *mut pg_sys::ExprState,
    /// Opened, and locked, only when a row belongs in it.
    relation: Relation,
}

// For every method: the table is open and locked, and the tuple is one of its rows.
impl Indexes {
    pub unsafe fn new(table: Relation) -> Self {
        unsafe {
            let state = pgrx::PgMemoryContexts::TopMemoryContext.switch_to(|_| pg_sys::CreateExecutorState());
            let slot = pgrx::PgMemoryContexts::For((*state).es_query_cxt).switch_to(|_| {
                pg_sys::MakeSingleTupleTableSlot(
                    pg_sys::CreateTupleDescCopy((*table).rd_att),
                    &raw const pg_sys::TTSOpsHeapTuple,
                )
            });
            (*pg_sys::MakePerTupleExprContext(state)).ecxt_scantuple = slot;
            Self { state, slot, all: Vec::new() }
        }
    }

    pub unsafe fn refresh(&mut self, table: Relation) {
        let list = unsafe { pg_sys::RelationGetIndexList(table) };
        let oids = unsafe { cells(list) }.iter().map(|cell| unsafe { cell.oid_value });
        if !oids.clone().eq(self.all.iter().map(|index| index.oid)) {
            self.all = oids.map(|oid| unsafe { self.prepare(oid) }).collect();
        }
        unsafe { pg_sys::list_free(list) };
    }

    unsafe fn prepare(&self, oid: Oid) -> Index {
        // Loading an index's expressions inlines and runs functions, which the caller's path must not choose.
        crate::pg::role::pin_search_path();
        unsafe {
            let relation = pg_sys::index_open(oid, pg_sys::AccessShareLock as i32);
            let info = pgrx::PgMemoryContexts::For((*self.state).es_query_cxt)
                .switch_to(|_| pg_sys::BuildIndexInfo(relation));
            pg_sys::index_close(relation, pg_sys::AccessShareLock as i32);
            Index {
                oid,
                custom: [(*info).ii_Expressions, (*info).ii_Predicate]
                    .into_iter()
                    .any(|list| calls_custom(list)),
                info,
                predicate: pg_sys::ExecPrepareQual((*info).ii_Predicate, self.state),
                relation: null_mut(),
            }
        }
    }

    pub fn any_custom(&self) -> bool {
        self.all.iter().any(|index| index.custom)
    }

    /// Frees the last row's memory and switches to it. Returns the context to switch back to.
    pub unsafe fn start_row(&mut self) -> pg_sys::MemoryContext {
        unsafe {
            let memory = (*(*self.state).es_per_tuple_exprcontext).ecxt_per_tuple_memory;
            pg_sys::MemoryContextReset(memory);
            pg_sys::MemoryContextSwitchTo(memory)
        }
    }

    /// False if its entry in `unique` may be taken, in which case the row must be removed again.
    pub unsafe fn add(&mut self, table: Relation, tuple: HeapTuple, unique: Option<&[i16]>) -> bool {
        unsafe {
            pg_sys::ExecStoreHeapTuple(tuple, self.slot, false);
            self.all.iter_mut().all(|index| {
                // One that is being built concurrently may not be ready for entries.
                if !index.covers(self.state) || !(*(*index.open()).rd_index).indisready {
                    return true;
                }
                let (mut values, mut nulls) = index.entry(self.slot, self.state);
                let tolerant = unique.is_some_and(|columns| index.is_unique_on(columns));
                let check = match ((*index.info).ii_Unique, tolerant) {
                    (false, _) => IndexUniqueCheck::UNIQUE_CHECK_NO,
                    (true, false) => IndexUniqueCheck::UNIQUE_CHECK_YES,
                    (true, true) => IndexUniqueCheck::UNIQUE_CHECK_PARTIAL,
                };
                let (values, nulls, row) =
                    (values.as_mut_ptr(), nulls.as_mut_ptr(), &raw mut (*tuple).t_self);
                // What an index caches may live only as long as this row's memory.
                ((*index.info).ii_Context, (*index.info).ii_AmCache) =
                    (pg_sys::CurrentMemoryContext, null_mut());
                let free =
                    pg_sys::index_insert(index.relation, values, nulls, row, table, check, false, index.info);
                #[cfg(any(feature = "pg17", feature = "pg18"))]
                pg_sys::index_insert_cleanup(index.relation, index.info);
                free || !tolerant
            })
        }
    }

    /// Whether a committed row, or one of our own, has this row's entry in `unique`.
    pub unsafe fn holds(&mut self, table: Relation, tuple: HeapTuple, unique: &[i16]) -> bool {
        unsafe {
            pg_sys::ExecStoreHeapTuple(tuple, self.slot, false);
            let usable = self
                .all
                .iter_mut()
                .filter(|index| index.is_unique_on(unique))
                .find_map(|index| (*(*index.open()).rd_index).indisvalid.then_some(index));
            let Some(index) = usable else { return false };
            let (values, _) = index.entry(self.slot, self.state);
            let (relation, count) = (&*index.relation, (*index.info).ii_NumIndexKeyAttrs);
            let key = |column: usize| {
                let (mut key, type_oid) =
                    (pg_sys::ScanKeyData::default(), *relation.rd_opcintype.add(column));
                let equal = pg_sys::BTEqualStrategyNumber as u16;
                let operator = pg_sys::get_opfamily_member(
                    *relation.rd_opfamily.add(column),
                    type_oid,
                    type_oid,
                    equal as i16,
                );
                let (collation, function) =
                    (*relation.rd_indcollation.add(column), pg_sys::get_opcode(operator));
                pg_sys::ScanKeyEntryInitialize(
                    &mut key,
                    0,
                    column as i16 + 1,
                    equal,
                    Oid::INVALID,
                    collation,
                    function,
                    values[column],
                );
                key
            };
            let mut keys: Vec<_> = (0..count as usize).map(key).collect();
            // Not an MVCC snapshot, so it takes no predicate lock that would fail other serializable publishers.
            let snapshot = &raw mut pg_sys::SnapshotSelfData;
            let scan = cfg_select! {
                feature = "pg18" => pg_sys::index_beginscan(table, index.relation, snapshot, null_mut(), count, 0),
                _ => pg_sys::index_beginscan(table, index.relation, snapshot, count, 0),
            };
            pg_sys::index_rescan(scan, keys.as_mut_ptr(), count, null_mut(), 0);
            let slot = pg_sys::table_slot_create(table, null_mut());
            let found = pg_sys::index_getnext_slot(scan, pg_sys::ScanDirection::ForwardScanDirection, slot);
            pg_sys::ExecDropSingleTupleTableSlot(slot);
            pg_sys::index_endscan(scan);
            found
        }
    }

    pub fn opened(&self) -> impl Iterator<Item = Relation> {
        self.all.iter().map(|index| index.relation).filter(|relation| !relation.is_null())
    }

    pub unsafe fn close(&mut self) {
        for index in self.all.iter_mut().filter(|index| !index.relation.is_null()) {
            let relation = std::mem::replace(&mut index.relation, null_mut());
            unsafe { pg_sys::index_close(relation, pg_sys::RowExclusiveLock as i32) };
        }
        // A large row's memory is not kept until the next.
        unsafe { pg_sys::MemoryContextSwitchTo(self.start_row()) };
    }
}

unsafe fn calls_custom(expressions: *mut pg_sys::List) -> bool {
    let (mut relations, mut custom) = (null_mut(), null_mut());
    unsafe { pg_sys::expression_planner_with_deps(expressions.cast(), &mut relations, &mut custom) };
    !custom.is_null()
}

impl Index {
    /// Names don't tell: a rebuild has two such indexes for a while, and may rename either.
    unsafe fn is_unique_on(&self, columns: &[i16]) -> bool {
        let info = unsafe { &*self.info };
        info.ii_Unique && info.ii_IndexAttrNumbers[..info.ii_NumIndexKeyAttrs as usize] == *columns
    }

    unsafe fn covers(&self, state: *mut pg_sys::EState) -> bool {
        self.predicate.is_null()
            || unsafe { pg_sys::ExecQual(self.predicate, (*state).es_per_tuple_exprcontext) }
    }

    /// The values of the slot's row in this index, and which are null.
    unsafe fn entry(
        &self,
        slot: *mut pg_sys::TupleTableSlot,
        state: *mut pg_sys::EState,
    ) -> ([Datum; MOST_KEYS], [bool; MOST_KEYS]) {
        let (mut values, mut nulls) = ([Datum::null(); MOST_KEYS], [true; MOST_KEYS]);
        unsafe { pg_sys::FormIndexDatum(self.info, slot, state, values.as_mut_ptr(), nulls.as_mut_ptr()) };
        (values, nulls)
    }

    unsafe fn open(&mut self) -> Relation {
        if self.relation.is_null() {
            self.relation = unsafe { pg_sys::index_open(self.oid, pg_sys::RowExclusiveLock as i32) };
        }
        self.relation
    }
}

impl Drop for Indexes {
    fn drop(&mut self) {
        // SAFETY: frees memory only, which can't raise an error while one is being handled.
        unsafe {
            let memory = (*self.state).es_query_cxt;
            match std::thread::panicking() {
                // It may hold the current context, so the rollback frees it.
                true => pg_sys::MemoryContextSetParent(memory, pg_sys::CurTransactionContext),
                false => pg_sys::MemoryContextDelete(memory),
            }
        }
    }
}
