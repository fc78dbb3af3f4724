//! Runs code with another role's rights.
//!
//! The API switches role itself, where `SECURITY DEFINER` would hide who called it. On an error,
//! aborting the transaction restores the role and the settings.

use pgrx::pg_sys::{self, Oid};
use std::cell::Cell;
use std::ffi::{CStr, CString, c_int};

pub const PRIVATE_SCHEMA: &CStr = c"notify_private";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Role(pub Oid);

// SAFETY, for each call below: plain catalog lookups inside a transaction.
impl Role {
    pub fn named(name: &str) -> Option<Self> {
        let name = CString::new(name).ok()?;
        Some(unsafe { pg_sys::get_role_oid(name.as_ptr(), true) })
            .filter(|oid| *oid != Oid::INVALID)
            .map(Self)
    }

    pub fn name(self) -> String {
        unsafe { CStr::from_ptr(pg_sys::GetUserNameFromId(self.0, false)) }.to_string_lossy().into_owned()
    }

    /// True of a superuser, and of a member that inherits.
    pub fn has_rights_of(self, other: Self) -> bool {
        unsafe { pg_sys::has_privs_of_role(self.0, other.0) }
    }

    /// Whoever created the extension.
    pub fn owner() -> Self {
        unsafe {
            let cache = pg_sys::SysCacheIdentifier::NAMESPACEOID as i32;
            let schema = pg_sys::get_namespace_oid(PRIVATE_SCHEMA.as_ptr(), false);
            let tuple = pg_sys::SearchSysCache1(cache, schema.into());
            assert!(!tuple.is_null(), "the private schema was dropped");
            let owner = (*pg_sys::GETSTRUCT!(tuple).get().cast::<pg_sys::FormData_pg_namespace>()).nspowner;
            pg_sys::ReleaseSysCache(tuple);
            Self(owner)
        }
    }
}

/// Runs our own code, with the private schema on the path. `body` is told who called.
pub fn as_owner<T>(body: impl FnOnce(Role) -> T) -> T {
    switch(Role::owner(), pg_sys::SECURITY_LOCAL_USERID_CHANGE, body)
}

/// Runs SQL that `role` supplied. It can't reset its role, and a policy that would hide rows is an error.
pub fn as_role<T>(role: Role, search_path: &str, body: impl FnOnce() -> T) -> T {
    let search_path = CString::new(search_path).expect("a setting has no NUL");
    let context = pg_sys::SECURITY_LOCAL_USERID_CHANGE | pg_sys::SECURITY_RESTRICTED_OPERATION;
    switch(role, context, |_| {
        apply_settings(&[(c"search_path", &search_path), (c"row_security", c"off")]);
        body()
    })
}

/// Comes before any statement or subtransaction. It waits until then because a plain publish has neither,
/// and changing the path there and back would be a tenth of its cost.
pub(super) fn pin_search_path() {
    apply_settings(&[(c"search_path", c"pg_catalog, notify_private, pg_temp")]);
}

/// Those of the innermost switch of role.
#[derive(Clone, Copy, PartialEq)]
enum Settings {
    NoSwitch,
    Pending,
    Applied { level: c_int },
}

thread_local! {
    static SETTINGS: Cell<Settings> = const { Cell::new(Settings::NoSwitch) };
}

fn apply_settings(settings: &[(&CStr, &CStr)]) {
    if SETTINGS.get() != Settings::Pending {
        return;
    }
    // SAFETY: `switch` closes the level, or else aborting the transaction does.
    unsafe {
        SETTINGS.set(Settings::Applied { level: pg_sys::NewGUCNestLevel() });
        for (name, value) in settings {
            let (who, source) = (pg_sys::GucContext::PGC_USERSET, pg_sys::GucSource::PGC_S_SESSION);
            let action = pg_sys::GucAction::GUC_ACTION_SAVE;
            pg_sys::set_config_option(name.as_ptr(), value.as_ptr(), who, source, action, true, 0, false);
        }
    }
}

fn switch<T>(role: Role, context: u32, body: impl FnOnce(Role) -> T) -> T {
    struct Outer(Settings);
    impl Drop for Outer {
        fn drop(&mut self) {
            SETTINGS.set(self.0);
        }
    }
    let _outer = Outer(SETTINGS.replace(Settings::Pending));
    let (mut caller, mut previous) = (Oid::INVALID, 0);
    // SAFETY: the same steps that Postgres takes around a definer function with settings.
    unsafe {
        pg_sys::GetUserIdAndSecContext(&mut caller, &mut previous);
        pg_sys::SetUserIdAndSecContext(role.0, previous | context as i32);
        let result = super::memory::watch(|| body(Role(caller)));
        if let Settings::Applied { level } = SETTINGS.get() {
            // Not a commit, so that nothing which `body` set outlives it.
            pg_sys::AtEOXact_GUC(false, level);
        }
        pg_sys::SetUserIdAndSecContext(caller, previous);
        result
    }
}
