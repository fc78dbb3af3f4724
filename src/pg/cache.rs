//! Keeps configuration in each process's memory, in step with transactions.
//!
//! A change rides on Postgres' invalidation of one table's cache entry: it takes effect at once in
//! its own transaction and elsewhere at commit, is undone by a rollback, and reaches standbys.

use super::role::PRIVATE_SCHEMA;
use pgrx::pg_sys::SysCacheIdentifier::{AUTHMEMROLEMEM, AUTHOID, DATABASEOID};
use pgrx::pg_sys::{self, Oid};
use std::borrow::Borrow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::Hash;

/// Past this many entries a cache starts again, so that memory doesn't follow the number of tenants.
const CAPACITY: usize = 4096;

thread_local! {
    static GENERATION: Cell<u64> = const { Cell::new(0) };
    static WATCHED: Cell<Option<Oid>> = const { Cell::new(None) };
}

/// Put one in a `thread_local!`. Its loader must use `pg::read`.
pub struct Cache<K, V>(RefCell<(u64, HashMap<K, V>)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::new((0, HashMap::new())))
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn get<Q>(&self, key: &Q, load: impl FnOnce() -> V) -> V
    where
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        let generation = generation();
        {
            let (filled_in, entries) = &mut *self.0.borrow_mut();
            if *filled_in != generation || entries.len() > CAPACITY {
                (*filled_in, *entries) = (generation, HashMap::new());
            }
            if let Some(value) = entries.get(key) {
                return value.clone();
            }
        }
        watch();
        // The cache outlives this transaction, so it can't be filled from an old snapshot.
        let value = super::transaction::with_latest_snapshot(load);
        if generation == self::generation() {
            self.0.borrow_mut().1.insert(key.to_owned(), value.clone());
        }
        value
    }
}

/// Changes whenever the configuration may have.
pub fn generation() -> u64 {
    GENERATION.get()
}

/// Has this process load everything again.
pub fn forget() {
    GENERATION.set(generation() + 1);
}

/// Tells every process, this one included, that the configuration has changed.
pub fn invalidate() {
    let table = watch();
    // SAFETY: the lock keeps the table in being, and tells `catch_up_with_writers` of us.
    unsafe {
        pg_sys::LockRelationOid(table, pg_sys::RowExclusiveLock as i32);
        pg_sys::CacheInvalidateRelcacheByRelid(table);
        pg_sys::GetCurrentCommandId(true);
        pg_sys::CommandCounterIncrement();
    }
}

/// Hears of changes committed since this transaction began.
pub fn catch_up() {
    // SAFETY: allowed anywhere in a transaction.
    unsafe { pg_sys::AcceptInvalidationMessages() }
}

/// A commit is visible a moment before its invalidation is sent, and its locks go last. Whoever
/// reads that commit's work in the gap must not judge it by the old configuration.
pub fn catch_up_with_writers() {
    let (table, mode) = (watch(), pg_sys::ShareLock as i32);
    // SAFETY: takes a lock without waiting, and releases it.
    unsafe {
        if pg_sys::ConditionalLockRelationOid(table, mode) {
            pg_sys::UnlockRelationOid(table, mode);
        } else {
            forget();
        }
    }
    catch_up();
}

fn watch() -> Oid {
    unsafe extern "C-unwind" fn invalidated(_: pg_sys::Datum, table: Oid) {
        if table == Oid::INVALID || WATCHED.get() == Some(table) {
            forget();
        }
    }
    /// A caller's rights follow role memberships and the database's owner.
    unsafe extern "C-unwind" fn roles_changed(_: pg_sys::Datum, _: i32, _: u32) {
        forget();
    }
    // SAFETY: catalog lookups; the callbacks only count.
    unsafe {
        let schema = pg_sys::get_namespace_oid(PRIVATE_SCHEMA.as_ptr(), false);
        let table = pg_sys::get_relname_relid(c"installation".as_ptr(), schema);
        if WATCHED.replace(Some(table)).is_none() {
            pg_sys::CacheRegisterRelcacheCallback(Some(invalidated), pg_sys::Datum::null());
            for catalog in [AUTHOID, AUTHMEMROLEMEM, DATABASEOID] {
                pg_sys::CacheRegisterSyscacheCallback(
                    catalog as i32,
                    Some(roles_changed),
                    pg_sys::Datum::null(),
                );
            }
        }
        table
    }
}
