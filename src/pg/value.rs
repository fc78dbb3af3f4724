//! Converts between Rust values and datums.

use crate::model::{Error, Time, limits};
use chrono::{NaiveDate, TimeDelta};
use pgrx::pg_sys::{self, Datum, Oid};
use pgrx::{FromDatum, IntoDatum};
use uuid::Uuid;

/// Postgres counts from 2000.
const EPOCH_MICROS: i64 = 946_684_800_000_000;
const EPOCH_DAYS: i32 = 730_120;

pub trait SqlType {
    const OID: Oid;
    const NAME: &'static str;
    const ARRAY_OID: Oid = Oid::INVALID;
    const ARRAY_NAME: &'static str = "";
}

pub trait ToSql: SqlType {
    /// Allocates in the current memory context.
    fn datum(&self) -> Option<Datum>;
}

pub trait FromSql: SqlType + Sized {
    /// # Safety
    /// `datum` is a value of type `Self::OID`.
    unsafe fn decode(datum: Datum) -> Self;

    fn null() -> Option<Self> {
        None
    }
}

/// A statement's parameter.
pub trait Param {
    fn oid(&self) -> Oid;
    fn value(&self) -> Option<Datum>;
}

impl<T: ToSql> Param for T {
    fn oid(&self) -> Oid {
        T::OID
    }

    fn value(&self) -> Option<Datum> {
        self.datum()
    }
}

macro_rules! sql_types {
    ($($rust:ty: $name:literal, $oid:ident, $array:ident;)+) => {$(
        impl SqlType for $rust {
            const OID: Oid = pg_sys::$oid;
            const NAME: &'static str = $name;
            const ARRAY_OID: Oid = pg_sys::$array;
            const ARRAY_NAME: &'static str = concat!($name, "[]");
        }
    )+};
}

sql_types! {
    bool: "boolean", BOOLOID, BOOLARRAYOID;
    i32: "integer", INT4OID, INT4ARRAYOID;
    i64: "bigint", INT8OID, INT8ARRAYOID;
    f64: "double precision", FLOAT8OID, FLOAT8ARRAYOID;
    Oid: "oid", OIDOID, OIDARRAYOID;
    char: "\"char\"", CHAROID, CHARARRAYOID;
    str: "text", TEXTOID, TEXTARRAYOID;
    String: "text", TEXTOID, TEXTARRAYOID;
    Vec<u8>: "bytea", BYTEAOID, BYTEAARRAYOID;
    Uuid: "uuid", UUIDOID, UUIDARRAYOID;
    Time: "timestamptz", TIMESTAMPTZOID, TIMESTAMPTZARRAYOID;
    NaiveDate: "date", DATEOID, DATEARRAYOID;
    TimeDelta: "interval", INTERVALOID, INTERVALARRAYOID;
    super::Jsonb: "jsonb", JSONBOID, JSONBARRAYOID;
}

/// Converts through a type that pgrx already knows.
macro_rules! convert {
    ($($rust:ty as $known:ty: $to:expr, $from:expr;)+) => {$(
        impl ToSql for $rust {
            fn datum(&self) -> Option<Datum> {
                ($to)(self).into_datum()
            }
        }

        impl FromSql for $rust {
            unsafe fn decode(datum: Datum) -> Self {
                // SAFETY: the caller vouches for the type, which has the layout of the known one.
                ($from)(unsafe { <$known>::from_datum(datum, false) }.expect("a datum that is not null"))
            }
        }
    )+};
}

convert! {
    bool as bool: bool::clone, bool::from;
    i32 as i32: i32::clone, i32::from;
    i64 as i64: i64::clone, i64::from;
    f64 as f64: f64::clone, f64::from;
    String as String: String::as_str, String::from;
    Vec<u8> as Vec<u8>: Vec::as_slice, Vec::from;
    char as i8: |c: &char| *c as i8, |c: i8| char::from(c.cast_unsigned());
    Oid as i32: |oid: &Oid| oid.to_u32().cast_signed(), |oid: i32| Oid::from(oid.cast_unsigned());
    Uuid as pgrx::Uuid: |id: &Uuid| pgrx::Uuid::from_bytes(id.into_bytes()), |id: pgrx::Uuid| Uuid::from_bytes(*id.as_bytes());
    Time as i64: time_to_micros, time_from_micros;
    NaiveDate as i32: |day: &NaiveDate| chrono::Datelike::num_days_from_ce(day) - EPOCH_DAYS, date_from_days;
}

/// The ends of chrono's range stand for Postgres' infinities, and for whatever lies beyond them.
fn time_from_micros(micros: i64) -> Time {
    let beyond = if micros < 0 { Time::MIN_UTC } else { Time::MAX_UTC };
    micros.checked_add(EPOCH_MICROS).and_then(Time::from_timestamp_micros).unwrap_or(beyond)
}

fn time_to_micros(time: &Time) -> i64 {
    match *time {
        time if time == Time::MIN_UTC => i64::MIN,
        time if time == Time::MAX_UTC => i64::MAX,
        time => time.timestamp_micros() - EPOCH_MICROS,
    }
}

fn date_from_days(days: i32) -> NaiveDate {
    let beyond = if days < 0 { NaiveDate::MIN } else { NaiveDate::MAX };
    days.checked_add(EPOCH_DAYS).and_then(NaiveDate::from_num_days_from_ce_opt).unwrap_or(beyond)
}

impl ToSql for str {
    fn datum(&self) -> Option<Datum> {
        self.into_datum()
    }
}

impl ToSql for TimeDelta {
    fn datum(&self) -> Option<Datum> {
        pgrx::datum::Interval::from_micros(self.num_microseconds().unwrap_or(i64::MAX)).into_datum()
    }
}

/// A month counts as 30 days, as it does when Postgres compares intervals.
impl FromSql for TimeDelta {
    unsafe fn decode(datum: Datum) -> Self {
        // SAFETY: the caller vouches that the datum points to an interval.
        let interval = unsafe { datum.cast_mut_ptr::<pg_sys::Interval>().read() };
        let days = i128::from(interval.month) * 30 + i128::from(interval.day);
        let micros = days * 86_400_000_000 + i128::from(interval.time);
        Self::microseconds(micros.clamp(-i128::from(i64::MAX), i64::MAX.into()) as i64)
    }
}

macro_rules! same_type {
    ($($wrapper:ty: [$($bounds:tt)+];)+) => {$(
        impl<T: $($bounds)+> SqlType for $wrapper {
            const OID: Oid = T::OID;
            const NAME: &'static str = T::NAME;
            const ARRAY_OID: Oid = T::ARRAY_OID;
            const ARRAY_NAME: &'static str = T::ARRAY_NAME;
        }
    )+};
}

same_type! {
    &T: [SqlType + ?Sized];
    Option<T>: [SqlType];
}

impl<T: ToSql + ?Sized> ToSql for &T {
    fn datum(&self) -> Option<Datum> {
        (**self).datum()
    }
}

impl<T: ToSql> ToSql for Option<T> {
    fn datum(&self) -> Option<Datum> {
        self.as_ref()?.datum()
    }
}

impl<T: FromSql> FromSql for Option<T> {
    unsafe fn decode(datum: Datum) -> Self {
        // SAFETY: the same type.
        Some(unsafe { T::decode(datum) })
    }

    fn null() -> Option<Self> {
        Some(None)
    }
}

impl<T: SqlType> SqlType for [T] {
    const OID: Oid = T::ARRAY_OID;
    const NAME: &'static str = T::ARRAY_NAME;
}

impl<T: SqlType> SqlType for Vec<T> {
    const OID: Oid = T::ARRAY_OID;
    const NAME: &'static str = T::ARRAY_NAME;
}

impl<T: ToSql> ToSql for [T] {
    fn datum(&self) -> Option<Datum> {
        let (mut values, mut nulls) = split_nulls(self.iter().map(T::datum));
        let (length, by_value, align) = layout(T::OID);
        // SAFETY: both buffers hold `self.len()` entries of the element type.
        let array = unsafe {
            let (values, nulls, mut size) = (values.as_mut_ptr(), nulls.as_mut_ptr(), self.len() as i32);
            pg_sys::construct_md_array(values, nulls, 1, &mut size, &mut 1, T::OID, length, by_value, align)
        };
        Some(array.into())
    }
}

impl<T: ToSql> ToSql for Vec<T> {
    fn datum(&self) -> Option<Datum> {
        self.as_slice().datum()
    }
}

impl<T: FromSql> FromSql for Vec<T> {
    unsafe fn decode(datum: Datum) -> Self {
        let (length, by_value, align) = layout(T::OID);
        let (mut values, mut nulls, mut size) = (std::ptr::null_mut(), std::ptr::null_mut(), 0);
        // SAFETY: the caller vouches for the array; Postgres fills both buffers with `size` entries.
        unsafe {
            let array = pg_sys::pg_detoast_datum(datum.cast_mut_ptr()).cast::<pg_sys::ArrayType>();
            if pg_sys::ArrayGetNItems((*array).ndim, array.add(1).cast()) as usize > limits::RECIPIENTS {
                let message = format!("an array is over the limit of {} entries", limits::RECIPIENTS);
                super::raise(Error::limit(message, "Split them over several calls."));
            }
            pg_sys::deconstruct_array(
                array,
                T::OID,
                length,
                by_value,
                align,
                &mut values,
                &mut nulls,
                &mut size,
            );
            (0..size as usize)
                .map(|i| if *nulls.add(i) { T::null() } else { Some(T::decode(*values.add(i))) })
                .collect::<Option<_>>()
                .unwrap_or_else(|| super::report::null_element())
        }
    }
}

pub fn split_nulls(values: impl Iterator<Item = Option<Datum>>) -> (Vec<Datum>, Vec<bool>) {
    values.map(|value| (value.unwrap_or(Datum::null()), value.is_none())).unzip()
}

fn layout(oid: Oid) -> (i32, bool, std::ffi::c_char) {
    let (mut length, mut by_value, mut align) = (0, false, 0);
    // SAFETY: only writes to the three locals.
    unsafe { pg_sys::get_typlenbyvalalign(oid, &mut length, &mut by_value, &mut align) };
    (length.into(), by_value, align)
}

/// # Safety
/// `list` is null, as an empty one is, or outlives the result.
pub unsafe fn cells<'a>(list: *const pg_sys::List) -> &'a [pg_sys::ListCell] {
    unsafe {
        list.as_ref().map_or(&[], |list| std::slice::from_raw_parts(list.elements, list.length as usize))
    }
}
