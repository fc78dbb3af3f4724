//! Rust aborts when an allocation fails, and Postgres answers an abort by restarting every session.
//! An allocator may not unwind, so this one ends the session, as `pg_terminate_backend` would.

use pgrx::{PgSqlErrorCode, pg_sys};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::time::Duration;

// pgrx's own reporting allocates.
unsafe extern "C" {
    fn errstart(level: c_int, domain: *const c_char) -> bool;
    fn geterrcode() -> c_int;
    fn errcode(state: c_int) -> c_int;
    fn errmsg(format: *const c_char, ...) -> c_int;
    fn errhint(format: *const c_char, ...) -> c_int;
    fn errfinish(file: *const c_char, line: c_int, function: *const c_char);
}

const OUT_OF_MEMORY: c_int = PgSqlErrorCode::ERRCODE_OUT_OF_MEMORY as c_int;

thread_local! {
    static CALLER_COPES: Cell<bool> = const { Cell::new(false) };
}

/// `None` if there is no memory for it, which leaves the session alive.
pub fn buffer(capacity: usize) -> Option<Vec<u8>> {
    let mut buffer = Vec::new();
    CALLER_COPES.set(true);
    let reserved = buffer.try_reserve_exact(capacity);
    CALLER_COPES.set(false);
    reserved.ok().map(|()| buffer)
}

/// pgrx copies each error that it catches, and with no room for the copy Postgres would PANIC.
/// Within `body`, an error for lack of memory ends the session unless there is that room.
pub fn watch<T>(body: impl FnOnce() -> T) -> T {
    /// Twice the smallest block that Postgres will settle for.
    const ROOM: usize = 2 << 20;
    unsafe extern "C-unwind" fn on_error(_: *mut c_void) {
        // SAFETY: Postgres calls this while it is raising an error.
        if unsafe { geterrcode() } == OUT_OF_MEMORY && std::hint::black_box(buffer(ROOM)).is_none() {
            end_session(ROOM);
        }
    }
    struct Link(pg_sys::ErrorContextCallback);
    impl Drop for Link {
        fn drop(&mut self) {
            // SAFETY: the links that were there before this one outlive it.
            unsafe { pg_sys::error_context_stack = self.0.previous };
        }
    }
    // SAFETY: the link stays where it is until it is dropped, which takes it off the stack.
    unsafe {
        let previous = pg_sys::error_context_stack;
        let mut link =
            Link(pg_sys::ErrorContextCallback { previous, callback: Some(on_error), arg: null_mut() });
        pg_sys::error_context_stack = &raw mut link.0;
        body()
    }
}

// Unit tests run outside Postgres.
#[cfg_attr(not(test), global_allocator)]
#[cfg_attr(test, allow(dead_code))]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

// SAFETY: every block is `System`'s, and nothing unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() && !CALLER_COPES.get() {
        // SAFETY: both only ask.
        if unsafe { libc::gettid() == libc::getpid() } { end_session(size) } else { end_worker() }
    }
    block
}

#[cold]
fn end_session(size: usize) {
    // SAFETY: only the process's first thread calls Postgres, and FATAL exits without a jump.
    unsafe {
        pg_sys::error_context_stack = null_mut();
        if errstart(pg_sys::FATAL as c_int, null()) {
            errcode(OUT_OF_MEMORY);
            errmsg(c"out of memory: easy_ping could not allocate %zu bytes".as_ptr(), size);
            errhint(c"Pass less in one call, or give Postgres more memory.".as_ptr());
            errfinish(c"memory.rs".as_ptr(), 0, c"end_session".as_ptr());
        }
    }
}

/// The worker's other threads may not call Postgres, so they have the first one end the process, and wait.
#[cold]
fn end_worker() {
    let line = b"easy_ping: out of memory while sending, so the worker starts again\n";
    // SAFETY: neither allocates.
    unsafe {
        libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len());
        libc::kill(libc::getpid(), libc::SIGTERM);
    }
    std::thread::sleep(Duration::from_secs(60));
}
