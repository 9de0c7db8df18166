//! A snapshot as bytes, and in the formats of `serde`.
//!
//! Most of a snapshot is names that begin alike, so the binary form is compressed. That also gives it
//! a checksum. The functions are inline so that only a program which calls them compiles them.

use bedrock_json::Diagnostic;
use bedrock_json::codes::LIMIT;
use miniz_oxide::deflate::{CompressionLevel, compress_to_vec_zlib};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{SavedEntity, Snapshot};
use crate::codes::BAD_SNAPSHOT;

/// The most bytes of a snapshot before it is compressed.
const MAX_BYTES: usize = 16 << 20;

/// A text format holds the entity itself, and a binary one its compressed bytes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Versioned<T> {
    V1(T),
}

impl Snapshot {
    /// It in the [postcard](https://docs.rs/postcard) format. A vanilla mob's takes under 2 KB.
    ///
    /// It fails for one that could not be read back: one of over 16 MB, or with over 256 layers.
    #[inline]
    pub fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        encode(&Versioned::V1(self.compress()?))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, in this release or an earlier one.
    ///
    /// It fails if the bytes are damaged or too many, or are of a later release's version.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Diagnostic> {
        if let Some(version @ 2..) = bytes.first().map(|&variant| u32::from(variant) + 1) {
            let message = format!("the snapshot is of version {version}, and this release reads 1");
            let hint = "a later release wrote it, or it is no snapshot";
            return Err(Diagnostic::new(BAD_SNAPSHOT, message).with_hint(hint));
        }
        let Versioned::V1(compressed) = decode(bytes)?;
        Self::decompress(compressed)
    }

    #[inline]
    fn compress(&self) -> Result<Vec<u8>, Diagnostic> {
        let bytes = encode(&self.0)?;
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        Ok(compress_to_vec_zlib(&bytes, CompressionLevel::DefaultLevel as u8))
    }

    #[inline]
    fn decompress(compressed: &[u8]) -> Result<Self, Diagnostic> {
        match decompress_to_vec_zlib_with_limit(compressed, MAX_BYTES) {
            Ok(bytes) => decode(&bytes).map(Self),
            Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(too_large()),
            Err(error) => Err(damaged(error)),
        }
    }
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            return Versioned::V1(&self.0).serialize(to);
        }
        let compressed = self.compress().map_err(|error| ser::Error::custom(error.message()))?;
        Versioned::V1(compressed).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            let Versioned::<SavedEntity>::V1(entity) = Versioned::deserialize(from)?;
            return Ok(Self(entity));
        }
        let Versioned::<Vec<u8>>::V1(compressed) = Versioned::deserialize(from)?;
        Self::decompress(&compressed).map_err(|error| de::Error::custom(error.message()))
    }
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>, Diagnostic> {
    postcard::to_allocvec(value)
        .map_err(|_| Diagnostic::new(LIMIT, "a list of this snapshot is too long to store"))
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Diagnostic> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok((_, rest)) => Err(damaged(format_args!("{} bytes follow its end", rest.len()))),
        Err(postcard::Error::SerdeDeCustom) => Err(damaged("a value is out of range")),
        Err(error) => Err(damaged(error)),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(BAD_SNAPSHOT, format!("the snapshot is damaged: {cause}"))
}

fn too_large() -> Diagnostic {
    let message = format!("a snapshot has at most {MAX_BYTES} bytes before it is compressed");
    Diagnostic::new(LIMIT, message)
}
