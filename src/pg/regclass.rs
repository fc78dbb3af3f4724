//! A table or view given as an argument. Any number can be cast to `regclass`, so it may name nothing.

use super::value::{FromSql, SqlType};
use crate::model::{Code, Error};
use pgrx::pg_sys::{self, Datum, Oid};
use std::ffi::CStr;

pub struct Regclass {
    pub oid: Oid,
    /// Quoted, and with its schema.
    pub name: String,
}

impl SqlType for Regclass {
    const OID: Oid = pg_sys::REGCLASSOID;
    const NAME: &'static str = "regclass";
}

impl FromSql for Regclass {
    unsafe fn decode(datum: Datum) -> Self {
        // SAFETY: a regclass is an oid. The lock keeps the relation, and so its schema, in being.
        unsafe {
            let oid = Oid::decode(datum);
            let relation = pg_sys::try_relation_open(oid, pg_sys::AccessShareLock as i32);
            let Some(entry) = relation.as_ref().map(|relation| &*relation.rd_rel) else {
                let message = format!("no table or view has the oid {}", oid.to_u32());
                super::raise(Error::new(Code::Unknown, message, "Pass its name."));
            };
            let schema = pg_sys::get_namespace_name(entry.relnamespace);
            let name = pg_sys::quote_qualified_identifier(schema, entry.relname.data.as_ptr());
            let name = CStr::from_ptr(name).to_string_lossy().into_owned();
            pg_sys::relation_close(relation, pg_sys::AccessShareLock as i32);
            Self { oid, name }
        }
    }
}
