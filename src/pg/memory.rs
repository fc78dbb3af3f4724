//! Rust aborts when an allocation fails, and Postgres answers an abort by restarting every session.
//! An allocator may not unwind, so this one ends the session, as `pg_terminate_backend` would.

use pgrx::{PgSqlErrorCode, pg_sys};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::{c_char, c_int};
use std::ptr::null;

// pgrx's own reporting allocates.
unsafe extern "C" {
    fn errstart(level: c_int, domain: *const c_char) -> bool;
    fn errcode(state: c_int) -> c_int;
    fn errmsg(format: *const c_char, ...) -> c_int;
    fn errhint(format: *const c_char, ...) -> c_int;
    fn errfinish(file: *const c_char, line: c_int, function: *const c_char);
}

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
    if block.is_null() {
        end_session(size);
    }
    block
}

#[cold]
fn end_session(size: usize) {
    // SAFETY: only the process's first thread calls Postgres, and FATAL exits without a jump.
    unsafe {
        if !CALLER_COPES.get() && libc::gettid() == libc::getpid() && errstart(pg_sys::FATAL as c_int, null())
        {
            errcode(PgSqlErrorCode::ERRCODE_OUT_OF_MEMORY as c_int);
            errmsg(c"out of memory: easy_ping could not allocate %zu bytes".as_ptr(), size);
            errhint(c"Pass less in one call, or give Postgres more memory.".as_ptr());
            errfinish(c"memory.rs".as_ptr(), 0, c"end_session".as_ptr());
        }
    }
}
