//! The frame of a file: a signature, a version, and checked chunks of deflated MessagePack.

use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{Error, Result};

/// A chunk's length, the checksum of its contents, and the checksum of those two.
const CHUNK_HEADER: usize = 16;

#[derive(Clone, Copy)]
pub struct Format {
    pub noun: &'static str,
    signature: &'static [u8; 8],
    version: u32,
}

pub struct Reader<'a> {
    format: Format,
    rest: &'a [u8],
    chunks: usize,
}

impl Format {
    pub const SNAPSHOT: Self = Self { noun: "snapshot", signature: b"TALUSNAP", version: 1 };
    pub const RECORDING: Self = Self { noun: "recording", signature: b"TALUSREC", version: 1 };

    pub fn header(self) -> Vec<u8> {
        [&self.signature[..], &self.version.to_le_bytes()].concat()
    }

    pub fn push_chunk(bytes: &mut Vec<u8>, value: &impl Serialize) {
        let mut packer = BufWriter::with_capacity(
            1 << 16,
            flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast()),
        );
        rmp_serde::encode::write_named(&mut packer, value).expect("memory takes any value");
        let contents =
            packer.into_inner().ok().and_then(|packer| packer.finish().ok()).expect("memory takes any value");
        let header = [&(contents.len() as u64).to_le_bytes()[..], &crc32fast::hash(&contents).to_le_bytes()].concat();
        bytes.extend([&header[..], &crc32fast::hash(&header).to_le_bytes(), &contents].into_iter().flatten());
    }

    pub fn fault(self, cause: impl ToString) -> Error {
        Error::Format { what: self.noun, cause: cause.to_string() }
    }

    pub fn open(self, bytes: &[u8]) -> Result<Reader<'_>> {
        if !self.signature.starts_with(&bytes[..bytes.len().min(8)]) {
            let other = [Self::SNAPSHOT, Self::RECORDING].into_iter().find(|other| bytes.starts_with(other.signature));
            return Err(self.fault(
                other.map_or("it is not one of Talus's files".into(), |other| format!("it is a {}", other.noun)),
            ));
        }
        let (version, rest) =
            bytes.get(8..).and_then(<[u8]>::split_first_chunk).ok_or_else(|| self.fault("it is truncated"))?;
        match u32::from_le_bytes(*version) {
            0 => Err(self.fault("it is corrupt: its version is 0")),
            newer if newer > self.version => Err(self.fault(format!(
                "its version is {newer}, which is newer than this release's {}: update Talus",
                self.version
            ))),
            _ => Ok(Reader { format: self, rest, chunks: 0 }),
        }
    }
}

impl Reader<'_> {
    fn corrupt(&self, cause: impl std::fmt::Display) -> Error {
        self.format.fault(format!("it is corrupt in chunk {}: {cause}", self.chunks))
    }

    /// None if the bytes end first.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        self.chunks += 1;
        let Some((header, rest)) = self.rest.split_first_chunk::<CHUNK_HEADER>() else { return Ok(None) };
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| header[at + byte]));
        if crc32fast::hash(&header[..12]) != word(12) {
            return Err(self.corrupt("its header's checksum is wrong"));
        }
        let length = usize::try_from(u64::from(word(4)) << 32 | u64::from(word(0))).unwrap_or(usize::MAX);
        let Some((contents, rest)) = rest.split_at_checked(length) else { return Ok(None) };
        if crc32fast::hash(contents) != word(8) {
            return Err(self.corrupt("its checksum is wrong"));
        }
        self.rest = rest;
        rmp_serde::from_read(BufReader::new(flate2::bufread::DeflateDecoder::new(contents)))
            .map(Some)
            .map_err(|error| self.corrupt(error))
    }

    pub fn require<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.next()?.ok_or_else(|| self.format.fault(format!("it is truncated in chunk {}", self.chunks)))
    }

    pub fn finish(self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.format.fault("it is corrupt: it goes on past its end")) }
    }
}

/// Gives an error of reading or parsing the file's name.
pub fn read_file<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|error| Error::in_file(path, error))?;
    parse(&bytes).map_err(|error| Error::in_file(path, error))
}

/// Whatever happens, the path has either its old contents or all of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.part", crate::base::id::new_tag()));
    let write = || {
        let mut file = std::fs::File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        std::fs::rename(&draft, path)
    };
    write().map_err(|error| {
        let _ = std::fs::remove_file(&draft);
        Error::in_file(path, error)
    })
}
