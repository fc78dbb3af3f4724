//! What a background process needs of Postgres: signals, sleep, locks and the list of databases.

use pgrx::pg_sys::{self, Oid};
use std::ffi::{CStr, c_int};
use std::os::fd::RawFd;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

unsafe extern "C-unwind" {
    fn die(signal: c_int);
    fn SignalHandlerForConfigReload(signal: c_int);
    #[cfg_attr(feature = "pg18", link_name = "pqsignal_be")]
    fn pqsignal(signal: c_int, handler: unsafe extern "C-unwind" fn(c_int));
}

/// Exports a function for the postmaster to start by name.
macro_rules! entry_point {
    ($symbol:ident, $main:path) => {
        #[allow(unsafe_code)]
        #[pgrx::pg_guard]
        #[unsafe(no_mangle)]
        pub extern "C-unwind" fn $symbol(argument: pgrx::pg_sys::Datum) {
            $main(argument.value())
        }
    };
}
pub(crate) use entry_point;

/// Has Postgres call a function when it loads the library.
macro_rules! on_load {
    ($start:path) => {
        #[allow(unsafe_code)]
        #[pgrx::pg_guard]
        pub extern "C-unwind" fn _PG_init() {
            $start()
        }
    };
}
pub(crate) use on_load;

/// With no database, only the shared catalogs can be read.
pub fn connect(database: Option<Oid>, settings: &[(&CStr, &CStr)]) {
    // SAFETY: Postgres' own handlers, where pgrx's would leave SIGTERM unheard during a lock wait.
    unsafe {
        pqsignal(libc::SIGTERM, die);
        pqsignal(libc::SIGHUP, SignalHandlerForConfigReload);
        pg_sys::BackgroundWorkerUnblockSignals();
        pg_sys::BackgroundWorkerInitializeConnectionByOid(database.unwrap_or(Oid::INVALID), Oid::INVALID, 0);
        for (name, value) in settings {
            let (who, source) = (pg_sys::GucContext::PGC_SUSET, pg_sys::GucSource::PGC_S_OVERRIDE);
            pg_sys::SetConfigOption(name.as_ptr(), value.as_ptr(), who, source);
        }
    }
}

pub fn database() -> Oid {
    // SAFETY: set once, when the process connects.
    unsafe { pg_sys::MyDatabaseId }
}

/// Call it in a transaction.
pub fn database_name() -> String {
    // SAFETY: the database that we are connected to exists, so it has a name.
    unsafe { CStr::from_ptr(pg_sys::get_database_name(database())) }.to_string_lossy().into()
}

pub fn is_running(pid: u32) -> bool {
    // SAFETY: signal 0 only asks.
    pid != 0 && unsafe { libc::kill(pid.cast_signed(), 0) } == 0
}

pub fn is_standby() -> bool {
    // SAFETY: reads shared state.
    unsafe { pg_sys::RecoveryInProgress() }
}

/// Sleeps until the latch is set, `socket` can be read or the time is up. True if settings were reloaded.
pub fn sleep(timeout: Duration, socket: Option<RawFd>) -> bool {
    let readable = if socket.is_some() { pg_sys::WL_SOCKET_READABLE } else { 0 };
    let events = pg_sys::WL_LATCH_SET | pg_sys::WL_TIMEOUT | pg_sys::WL_EXIT_ON_PM_DEATH | readable;
    let millis = timeout.as_micros().div_ceil(1000).min(3_600_000) as _;
    // SAFETY: the usual loop of a background worker, outside any transaction.
    unsafe {
        if millis > 0 {
            pg_sys::WaitLatchOrSocket(
                pg_sys::MyLatch,
                events as i32,
                socket.unwrap_or(-1),
                millis,
                pg_sys::PG_WAIT_EXTENSION,
            );
        }
        pg_sys::ResetLatch(pg_sys::MyLatch);
        // There is no query to cancel, and the error would end the process.
        (&raw mut pg_sys::QueryCancelPending).write_volatile(0);
        pgrx::check_for_interrupts();
        let reload = (&raw mut pg_sys::ConfigReloadPending).replace(0) != 0;
        if reload {
            pg_sys::ProcessConfigFile(pg_sys::GucContext::PGC_SIGHUP);
        }
        reload
    }
}

/// Threads started in `body` inherit its signal mask, so that no Postgres handler runs on them.
pub fn with_signals_blocked<T>(body: impl FnOnce() -> T) -> T {
    // SAFETY: both sets are filled before they are read.
    unsafe {
        let (mut all, mut previous) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut previous);
        let value = body();
        libc::pthread_sigmask(libc::SIG_SETMASK, &previous, std::ptr::null_mut());
        value
    }
}

/// Ends the process at once when Postgres has finished with it. The C library's exit handlers would
/// free OpenSSL's state under threads that are still using it, and a crash restarts the server.
pub fn skip_exit_handlers() {
    static CODE: AtomicI32 = AtomicI32::new(1);
    extern "C" fn leave() {
        // SAFETY: Postgres' own clean-up has run by the time that `exit` calls this.
        unsafe { libc::_exit(CODE.load(Ordering::Relaxed)) }
    }
    unsafe extern "C-unwind" fn arm(code: c_int, _: pg_sys::Datum) {
        CODE.store(code, Ordering::Relaxed);
        // SAFETY: handlers run newest first, so this one is registered at the last moment.
        unsafe { libc::atexit(leave) };
    }
    // SAFETY: the callback lasts as long as the process.
    unsafe { pg_sys::on_proc_exit(Some(arm), pg_sys::Datum::null()) }
}

/// Whether someone is waiting to drop, rename or copy this database. Call it in a transaction.
pub fn database_is_wanted() -> bool {
    let tag = pg_sys::LOCKTAG {
        locktag_field1: 0,
        locktag_field2: pg_sys::DatabaseRelationId.to_u32(),
        locktag_field3: database().to_u32(),
        locktag_field4: 0,
        locktag_type: pg_sys::LockTagType::LOCKTAG_OBJECT as u8,
        locktag_lockmethodid: pg_sys::DEFAULT_LOCKMETHOD as u8,
    };
    // SAFETY: doesn't wait; the transaction's end releases the lock.
    let result = unsafe { pg_sys::LockAcquire(&tag, pg_sys::RowExclusiveLock as i32, false, true) };
    result == pg_sys::LockAcquireResult::LOCKACQUIRE_NOT_AVAIL
}

/// `DROP DATABASE ... WITH (FORCE)` refuses at once unless its caller may end every process in the
/// database. This changes nothing else about our rights. Call it in a transaction.
pub fn let_owner_end_us() {
    // SAFETY: a catalog lookup, and a field of our own entry that others only read.
    unsafe {
        let tuple =
            pg_sys::SearchSysCache1(pg_sys::SysCacheIdentifier::DATABASEOID as i32, database().into());
        if !tuple.is_null() {
            (*pg_sys::MyProc).roleId =
                (*pg_sys::GETSTRUCT!(tuple).get().cast::<pg_sys::FormData_pg_database>()).datdba;
            pg_sys::ReleaseSysCache(tuple);
        }
    }
}

pub fn extension_exists() -> bool {
    // SAFETY: a catalog lookup inside a transaction.
    unsafe { pg_sys::get_extension_oid(c"easy_ping".as_ptr(), true) != Oid::INVALID }
}

/// Those that take connections, and whether each is a template. Call it in a transaction.
pub fn databases() -> Vec<(Oid, bool)> {
    /// The connection limit of a database whose drop was interrupted.
    const HALF_DROPPED: i32 = -2;
    let mut found = Vec::new();
    // SAFETY: the scan that the autovacuum launcher makes.
    unsafe {
        let table = pg_sys::table_open(pg_sys::DatabaseRelationId, pg_sys::AccessShareLock as i32);
        let scan = pg_sys::table_beginscan_catalog(table, 0, std::ptr::null_mut());
        while let Some(tuple) =
            pg_sys::heap_getnext(scan, pg_sys::ScanDirection::ForwardScanDirection).as_mut()
        {
            let database = &*pg_sys::GETSTRUCT!(&raw mut *tuple).get().cast::<pg_sys::FormData_pg_database>();
            if database.datallowconn && database.datconnlimit != HALF_DROPPED {
                found.push((database.oid, database.datistemplate));
            }
        }
        pg_sys::heap_endscan(scan);
        pg_sys::table_close(table, pg_sys::AccessShareLock as i32);
    }
    found
}

/// Autovacuum goes by statistics, which a background worker must flush for itself.
pub fn flush_statistics() {
    // SAFETY: outside any transaction.
    unsafe { pg_sys::pgstat_report_stat(true) };
}
