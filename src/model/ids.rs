//! Ids are UUIDv7, so that an index on them grows at its end and a range of them is a span of time.

use super::Time;
use uuid::{Builder, Uuid};

/// A series has room for more ids than a call may have recipients.
const COUNTER: u128 = (1 << 24) - 1;

pub fn new(now: Time) -> Uuid {
    let mut bytes: [u8; 10] = rand::random();
    // The 12 bits after the milliseconds hold their fraction, which orders ids made close together.
    let fraction = now.timestamp_subsec_micros() % 1000 * 4096 / 1000;
    bytes[..2].copy_from_slice(&(fraction as u16).to_be_bytes());
    Builder::from_unix_timestamp_millis(millis(now), &bytes).into_uuid()
}

/// The first of a run of consecutive ids.
pub fn series(now: Time) -> Uuid {
    Uuid::from_u128(new(now).as_u128() & !COUNTER)
}

pub fn nth(series: Uuid, n: usize) -> Uuid {
    Uuid::from_u128(series.as_u128() + n as u128)
}

/// Sorts before every id made at `time` or later.
pub fn floor(time: Time) -> Uuid {
    Uuid::from_u128(u128::from(millis(time)) << 80)
}

fn millis(time: Time) -> u64 {
    time.timestamp_millis().max(0).cast_unsigned()
}
