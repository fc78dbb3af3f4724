//! Lets a `#[pg_extern]` take and return the types of `value`.

use super::value::{FromSql, SqlType, ToSql};
use pgrx::callconv::{Arg, ArgAbi, BoxRet, FcInfo};
use pgrx::nullable::Nullable;
use pgrx::pg_sys::{Datum, Oid};
use pgrx::pgrx_sql_entity_graph::metadata::{
    ArgumentError, ReturnsError, ReturnsRef, SqlMappingRef, SqlTranslatable, TypeOrigin,
};
use pgrx::{FromDatum, IntoDatum};

pub struct Sql<T>(pub T);

impl<T> Sql<T> {
    pub fn take(argument: Option<Self>) -> Option<T> {
        argument.map(|argument| argument.0)
    }
}

// SAFETY: `NAME` is the SQL type whose datums `T` reads and writes.
unsafe impl<T: SqlType> SqlTranslatable for Sql<T> {
    const TYPE_IDENT: &'static str = T::NAME;
    const TYPE_ORIGIN: TypeOrigin = TypeOrigin::External;
    const ARGUMENT_SQL: Result<SqlMappingRef, ArgumentError> = Ok(SqlMappingRef::literal(T::NAME));
    const RETURN_SQL: Result<ReturnsRef, ReturnsError> = Ok(ReturnsRef::One(SqlMappingRef::literal(T::NAME)));
}

impl<T: FromSql> FromDatum for Sql<T> {
    unsafe fn from_polymorphic_datum(datum: Datum, is_null: bool, _: Oid) -> Option<Self> {
        // SAFETY: the function was declared with `T::NAME`.
        (!is_null).then(|| Self(unsafe { T::decode(datum) }))
    }
}

impl<T: ToSql> IntoDatum for Sql<T> {
    fn into_datum(self) -> Option<Datum> {
        self.0.datum()
    }

    fn type_oid() -> Oid {
        T::OID
    }
}

// SAFETY: as for `FromDatum`.
unsafe impl<'fcx, T: FromSql> ArgAbi<'fcx> for Sql<T> {
    unsafe fn unbox_arg_unchecked(argument: Arg<'_, 'fcx>) -> Self {
        unsafe { argument.unbox_arg_using_from_datum() }.expect("an argument that may be null is an Option")
    }

    unsafe fn unbox_nullable_arg(argument: Arg<'_, 'fcx>) -> Nullable<Self> {
        unsafe { argument.unbox_arg_using_from_datum() }.into()
    }
}

// SAFETY: the datum has the declared type, and lives in the caller's memory context.
unsafe impl<T: ToSql> BoxRet for Sql<T> {
    unsafe fn box_into<'fcx>(self, call: &mut FcInfo<'fcx>) -> pgrx::datum::Datum<'fcx> {
        match self.0.datum() {
            Some(datum) => unsafe { call.return_raw_datum(datum) },
            None => call.return_null(),
        }
    }
}
