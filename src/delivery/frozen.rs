//! The stored form of sealed messages: a version byte, then postcard, compressed with LZ4.

use crate::model::{Code, Error, Result};
use lz4_flex::block as lz4;
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u8 = 1;
/// Far more than one step seals; a damaged length must not become an allocation.
const MOST_BYTES: usize = 256 << 20;

pub fn freeze(value: &impl Serialize) -> Vec<u8> {
    let plain = postcard::to_vec(value).expect("writing to memory");
    [&[VERSION][..], &lz4::compress_prepend_size(&plain)].concat()
}

pub fn thaw<T: DeserializeOwned>(stored: &[u8]) -> Result<T> {
    let read = || {
        let (size, compressed) = lz4::uncompressed_size(stored.strip_prefix(&[VERSION])?).ok()?;
        let plain = lz4::decompress(compressed, Some(size).filter(|size| *size <= MOST_BYTES)?).ok()?;
        postcard::from_bytes(&plain).ok()
    };
    read().ok_or_else(|| Error::new(Code::Failed, "a stored message can't be read", "It is rendered again."))
}
