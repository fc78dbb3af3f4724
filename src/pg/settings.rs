//! The server settings that we define.

use pgrx::{GucContext, GucFlags, GucRegistry, GucSetting};
use std::ffi::CString;

pub static SENDING: GucSetting<bool> = GucSetting::<bool>::new(true);
pub static TEST_CLOCK: GucSetting<bool> = GucSetting::<bool>::new(false);
pub static MAX_WORKERS: GucSetting<i32> = GucSetting::<i32>::new(2);
pub static RECIPIENT: GucSetting<Option<CString>> = GucSetting::<Option<CString>>::new(None);
pub static TENANT: GucSetting<Option<CString>> = GucSetting::<Option<CString>>::new(None);

pub fn define() {
    let flags = GucFlags::default;
    let about = c"Whether the worker sends. Off, it holds every delivery, as a physical clone needs.";
    GucRegistry::define_bool_guc(c"easy_ping.sending", about, c"", &SENDING, GucContext::Sighup, flags());
    let about = c"Allows notify.set_clock, for tests.";
    GucRegistry::define_bool_guc(
        c"easy_ping.test_clock",
        about,
        c"",
        &TEST_CLOCK,
        GucContext::Suset,
        flags(),
    );
    let (about, most) = (c"How many databases have a worker at once.", super::shared::SEATS as i32);
    GucRegistry::define_int_guc(
        c"easy_ping.max_workers",
        about,
        c"",
        &MAX_WORKERS,
        1,
        most,
        GucContext::Sighup,
        flags(),
    );
    let about = c"Whose inbox a role with the recipient level sees.";
    GucRegistry::define_string_guc(
        c"easy_ping.recipient",
        about,
        c"",
        &RECIPIENT,
        GucContext::Userset,
        flags(),
    );
    let about = c"Which tenant a role with the recipient level sees.";
    GucRegistry::define_string_guc(c"easy_ping.tenant", about, c"", &TENANT, GucContext::Userset, flags());
}
