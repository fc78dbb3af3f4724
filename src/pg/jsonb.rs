//! A jsonb value, kept in its binary form so that storing it again parses nothing.

use super::value::{FromSql, ToSql};
use crate::model::{Error, Result, limits};
use pgrx::pg_sys::{self, Datum, JsonbIteratorToken as Token, jbvType};
use pgrx::{FromDatum, IntoDatum};
use std::ffi::{CStr, CString};
use std::io;

/// Parsed, a small object takes a hundred times the memory of its text.
const MOST_VALUES: usize = 100_000;

#[derive(Clone)]
pub struct Jsonb(Vec<u8>);

impl Jsonb {
    /// Raises Postgres' own error on text that jsonb can't hold.
    pub fn parse(json: &str) -> Self {
        let text = CString::new(json).expect("JSON text has no NUL");
        // SAFETY: `jsonb_in` takes a C string and returns jsonb, which is copied and then freed.
        unsafe {
            let datum = pgrx::direct_function_call_as_datum(pg_sys::jsonb_in, &[Some(text.as_ptr().into())]);
            let datum = datum.expect("jsonb_in returns a value");
            let parsed = Self::decode(datum);
            pg_sys::pfree(datum.cast_mut_ptr());
            parsed
        }
    }

    pub fn from_value(value: &serde_json::Value) -> Self {
        Self::parse(&value.to_string())
    }

    /// For a config, schema or subscription of at most `max_bytes`; `name` is the argument's.
    pub fn value(&self, name: &str, max_bytes: usize) -> Result<serde_json::Value> {
        serde_json::from_str(&self.write(name, max_bytes, limits::DATA_DEPTH, MOST_VALUES)?).map_err(
            |error| Error::invalid(format!("{name}: {error}"), "Pass very large numbers as strings."),
        )
    }

    /// The same as a cast to text, but it stops at the limits: `1e100000` is tiny as jsonb.
    pub fn text(&self, name: &str, max_bytes: usize, max_depth: usize) -> Result<String> {
        self.write(name, max_bytes, max_depth, usize::MAX)
    }

    /// How many elements it has, if it is an array.
    pub fn array_length(&self) -> Option<usize> {
        let header = u32::from_ne_bytes(*self.0.first_chunk()?);
        let is_array = header & (pg_sys::JB_FARRAY | pg_sys::JB_FSCALAR) == pg_sys::JB_FARRAY;
        is_array.then_some((header & pg_sys::JB_CMASK) as usize)
    }

    fn write(&self, name: &str, max_bytes: usize, max_depth: usize, max_values: usize) -> Result<String> {
        let mut text = buffer(self.0.len().min(max_bytes));
        let (mut depth, mut values, mut scalar) = (0, 0, false);
        let mut value = pg_sys::JsonbValue::default();
        // SAFETY: the bytes are a jsonb container, which Postgres only reads, from an aligned copy.
        let copy = self.datum().expect("jsonb is not null").cast_mut_ptr::<pg_sys::Jsonb>();
        let mut iterator = unsafe { pg_sys::JsonbIteratorInit(&raw mut (*copy).root) };
        loop {
            // SAFETY: each token says which member of the union is set.
            let token = unsafe { pg_sys::JsonbIteratorNext(&mut iterator, &mut value, false) };
            let closing = matches!(token, Token::WJB_END_ARRAY | Token::WJB_END_OBJECT | Token::WJB_DONE);
            if !closing && !matches!(text.last(), None | Some(b'{' | b'[' | b' ')) {
                text.extend(b", ");
            }
            match token {
                Token::WJB_DONE => break,
                Token::WJB_BEGIN_ARRAY if unsafe { value.val.array.rawScalar } => scalar = true,
                Token::WJB_END_ARRAY if scalar => {}
                Token::WJB_BEGIN_ARRAY | Token::WJB_BEGIN_OBJECT => {
                    text.push(if token == Token::WJB_BEGIN_ARRAY { b'[' } else { b'{' });
                    depth += 1;
                }
                Token::WJB_END_ARRAY | Token::WJB_END_OBJECT => {
                    text.push(if token == Token::WJB_END_ARRAY { b']' } else { b'}' });
                    depth -= 1;
                }
                _ => unsafe { write_scalar(&value, &mut text, max_bytes) },
            }
            if token == Token::WJB_KEY {
                text.extend(b": ");
            }
            if text.len() > max_bytes {
                let message = format!("{name} is over the limit of {} KiB as text", max_bytes / 1024);
                return Err(Error::limit(message, "Pass less, and link to the rest."));
            }
            values += usize::from(!closing && token != Token::WJB_KEY);
            if values > max_values {
                return Err(Error::limit(
                    format!("{name} holds more than {max_values} values"),
                    "Pass less.",
                ));
            }
            if depth > max_depth {
                let message = format!("{name} is nested more than {max_depth} deep");
                return Err(Error::limit(message, "Flatten it."));
            }
        }
        // SAFETY: the iterator is done with the copy.
        unsafe { pg_sys::pfree(copy.cast()) };
        Ok(String::from_utf8(text).expect("the database is UTF-8"))
    }
}

/// # Safety
/// `value` is a scalar from a live iterator.
unsafe fn write_scalar(value: &pg_sys::JsonbValue, text: &mut Vec<u8>, max_bytes: usize) {
    unsafe {
        match value.type_ {
            jbvType::jbvString => {
                let bytes =
                    std::slice::from_raw_parts(value.val.string.val.cast(), value.val.string.len as usize);
                // An error means that the text is past the limit, which the caller sees for itself.
                serde_json::to_writer(Bounded(text, max_bytes), &String::from_utf8_lossy(bytes)).ok();
            }
            jbvType::jbvNumeric => {
                let digits = pgrx::direct_function_call::<&CStr>(
                    pg_sys::numeric_out,
                    &[Some(value.val.numeric.into())],
                );
                let digits = digits.expect("numeric_out returns a value");
                text.extend(digits.to_bytes());
                pg_sys::pfree(digits.as_ptr().cast_mut().cast());
            }
            jbvType::jbvBool => text.extend(if value.val.boolean { &b"true"[..] } else { b"false" }),
            _ => text.extend(b"null"),
        }
    }
}

/// Takes one byte more than its limit, and no more: escapes can make a string six times longer.
struct Bounded<'a>(&'a mut Vec<u8>, usize);

impl io::Write for Bounded<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = self.1.saturating_add(1).saturating_sub(self.0.len());
        self.0.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl ToSql for Jsonb {
    fn datum(&self) -> Option<Datum> {
        self.0.as_slice().into_datum()
    }
}

impl FromSql for Jsonb {
    unsafe fn decode(datum: Datum) -> Self {
        // SAFETY: jsonb is a varlena, as bytea is.
        let bytes = unsafe { <&[u8]>::from_datum(datum, false) }.expect("a datum that is not null");
        if bytes.len() > limits::JSON_BYTES {
            let message = format!("a jsonb value is over the limit of {} MiB", limits::JSON_BYTES >> 20);
            super::raise(Error::limit(message, "Split the call into smaller ones."));
        }
        let mut copy = buffer(bytes.len());
        copy.extend_from_slice(bytes);
        Self(copy)
    }
}

/// A value within the limit can still be too large for a memory cap.
fn buffer(capacity: usize) -> Vec<u8> {
    super::memory::buffer(capacity).unwrap_or_else(|| {
        let message = format!("there is no memory for a jsonb value of {capacity} bytes");
        super::raise(Error::limit(message, "Pass less."))
    })
}
