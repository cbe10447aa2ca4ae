//! A snapshot of a world, and its form as a file.
//!
//! A file is the magic line, a version (u32), the length of the body (u64), the body's SHA-256 and
//! the body, all numbers little-endian. The body is one line of JSON for what the runtime keeps
//! about a world, then the host's snapshot as an LZ4 block behind its length (u32).

use std::any::Any;
use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tickwright_core::Input;
use tickwright_core::value::Object;

const MAGIC: &[u8] = b"tickwright world\n";
const VERSION: u32 = 1;
/// LZ4 cannot do better than this, so a body that claims more is refused before allocating.
const BEST_RATIO: usize = 256;

/// Everything needed to go on exactly as a world would.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(crate) host: String,
    pub(crate) seed: u64,
    pub(crate) ticks: u64,
    pub(crate) input: Input,
    /// Which of the session's worlds it is of, so that handles into that world work again.
    #[serde(skip)]
    pub(crate) identity: Option<u32>,
    #[serde(skip)]
    pub(crate) bytes: Vec<u8>,
}

impl Snapshot {
    /// The world's tick count when it was taken.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The contents of a saved-world file.
    pub fn to_file(&self) -> Vec<u8> {
        let mut body = serde_json::to_vec(self).expect("the header is plain data");
        body.push(b'\n');
        body.extend(lz4_flex::block::compress_prepend_size(&self.bytes));
        let length = body.len() as u64;
        [MAGIC, &VERSION.to_le_bytes(), &length.to_le_bytes(), &Sha256::digest(&body), &body]
            .concat()
    }

    /// Reads a saved-world file. The error completes a sentence that starts with the file's name.
    pub fn from_file(file: &[u8]) -> Result<Self, String> {
        let cut_off = || "is cut off".to_owned();
        let rest = file.strip_prefix(MAGIC).ok_or_else(|| {
            if MAGIC.starts_with(file) { cut_off() } else { "is not a saved world".to_owned() }
        })?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        match u32::from_le_bytes(*version) {
            VERSION => {}
            0 => return Err("is damaged: it has no format version".to_owned()),
            newer => {
                return Err(format!(
                    "was saved by a newer release, in format {newer}; this one reads {VERSION}"
                ));
            }
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        let (digest, body) = rest.split_first_chunk::<32>().ok_or_else(cut_off)?;
        if (body.len() as u64) < u64::from_le_bytes(*length) {
            return Err(cut_off());
        }
        if Sha256::digest(body)[..] != *digest {
            return Err("is damaged: its checksum does not match".to_owned());
        }
        Self::from_body(body).ok_or_else(|| "is damaged: its contents cannot be read".to_owned())
    }

    fn from_body(body: &[u8]) -> Option<Self> {
        let (header, rest) = body.split_at(body.iter().position(|&byte| byte == b'\n')?);
        let (size, packed) = lz4_flex::block::uncompressed_size(&rest[1..]).ok()?;
        if size / BEST_RATIO > packed.len() {
            return None;
        }
        let bytes = lz4_flex::block::decompress(packed, size).ok()?;
        Some(Self { bytes, ..serde_json::from_slice(header).ok()? })
    }
}

impl Object for Snapshot {
    fn kind(&self) -> &'static str {
        "snapshot"
    }

    fn bytes(&self) -> usize {
        self.bytes.len()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<snapshot at tick {}>", self.ticks)
    }
}
