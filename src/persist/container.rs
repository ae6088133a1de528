//! The container that both kinds of file use: a signature, a version, and then chunks with checksums.
//!
//! Each chunk holds one MessagePack value with named fields, in raw DEFLATE. Numbers in headers are little-endian.

use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{Error, Result};

const SIGNATURE_BYTES: usize = 8;
/// A chunk's header has the length of its contents in 8 bytes, their CRC-32, and the CRC-32 of those 12 bytes.
const CHUNK_HEADER_BYTES: usize = 16;
const CONTENTS_CRC_OFFSET: usize = 8;
const HEADER_CRC_OFFSET: usize = 12;
/// The encoder makes many tiny writes, which the compressor is slow to take one by one.
const WRITE_BUFFER_BYTES: usize = 1 << 16;

/// A kind of file.
#[derive(Clone, Copy)]
pub struct Format {
    /// What errors call such a file.
    pub noun: &'static str,
    signature: &'static [u8; SIGNATURE_BYTES],
    /// The version that this release writes, which is the newest that it reads.
    version: u32,
}

/// Reads a file's chunks in order.
pub struct Reader<'a> {
    format: Format,
    rest: &'a [u8],
    /// The number of the chunk that was last asked for, counted from 1.
    chunks: usize,
}

impl Format {
    pub const SNAPSHOT: Self = Self { noun: "snapshot", signature: b"TALUSNAP", version: 1 };
    pub const RECORDING: Self = Self { noun: "recording", signature: b"TALUSREC", version: 1 };

    /// The bytes that a file starts with.
    pub fn header(self) -> Vec<u8> {
        [&self.signature[..], &self.version.to_le_bytes()].concat()
    }

    /// Appends a value as one chunk.
    pub fn push_chunk(bytes: &mut Vec<u8>, value: &impl Serialize) {
        let compressor = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
        let mut writer = BufWriter::with_capacity(WRITE_BUFFER_BYTES, compressor);
        rmp_serde::encode::write_named(&mut writer, value).expect("writing to memory cannot fail");
        let compressor = writer.into_inner().expect("writing to memory cannot fail");
        let contents = compressor.finish().expect("writing to memory cannot fail");

        let header_start = bytes.len();
        bytes.extend((contents.len() as u64).to_le_bytes());
        bytes.extend(crc32fast::hash(&contents).to_le_bytes());
        let header_crc = crc32fast::hash(&bytes[header_start..]);
        bytes.extend(header_crc.to_le_bytes());
        bytes.extend(contents);
    }

    /// An error about a file of this kind.
    pub fn fault(self, cause: impl ToString) -> Error {
        Error::Format { what: self.noun, cause: cause.to_string() }
    }

    /// Checks the signature and the version, and returns a reader for the chunks after them.
    pub fn open(self, bytes: &[u8]) -> Result<Reader<'_>> {
        // A file that ends within a correct signature counts as truncated.
        let signature = &bytes[..bytes.len().min(SIGNATURE_BYTES)];
        if !self.signature.starts_with(signature) {
            let other = [Self::SNAPSHOT, Self::RECORDING].into_iter().find(|other| bytes.starts_with(other.signature));
            return Err(match other {
                Some(other) => self.fault(format!("it is a {}", other.noun)),
                None => self.fault("it is not one of Talus's files"),
            });
        }
        let Some((version, rest)) = bytes[signature.len()..].split_first_chunk() else {
            return Err(self.fault("it is truncated"));
        };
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

    /// Reads the next chunk. Returns None if the bytes end before the chunk does.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        self.chunks += 1;
        let Some((header, rest)) = self.rest.split_first_chunk::<CHUNK_HEADER_BYTES>() else { return Ok(None) };
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| header[at + byte]));
        if crc32fast::hash(&header[..HEADER_CRC_OFFSET]) != word(HEADER_CRC_OFFSET) {
            return Err(self.corrupt("its header's checksum is wrong"));
        }
        let length = u64::from_le_bytes(std::array::from_fn(|byte| header[byte]));
        let length = usize::try_from(length).unwrap_or(usize::MAX);
        let Some((contents, rest)) = rest.split_at_checked(length) else { return Ok(None) };
        if crc32fast::hash(contents) != word(CONTENTS_CRC_OFFSET) {
            return Err(self.corrupt("its checksum is wrong"));
        }
        self.rest = rest;
        let decompressor = BufReader::new(flate2::bufread::DeflateDecoder::new(contents));
        let value = rmp_serde::from_read(decompressor).map_err(|error| self.corrupt(error))?;
        Ok(Some(value))
    }

    /// Reads a chunk that has to be there.
    pub fn require<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.next()?.ok_or_else(|| self.format.fault(format!("it is truncated in chunk {}", self.chunks)))
    }

    /// Checks that no bytes are left.
    pub fn finish(self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.format.fault("it is corrupt: it goes on past its end")) }
    }
}

/// Reads and parses a file, and adds its path to any error.
pub fn read_file<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|error| Error::in_file(path, error))?;
    parse(&bytes).map_err(|error| Error::in_file(path, error))
}

/// Writes under a temporary name and then renames, so that whatever happens the path has either its old contents or all
/// of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut temporary = path.as_os_str().to_owned();
    // The name is random, because another process may be saving to the same path.
    temporary.push(format!(".{:x}.part", std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), path)));
    let write = || {
        let mut file = std::fs::File::create(&temporary)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        std::fs::rename(&temporary, path)
    };
    write().map_err(|error| {
        let _ = std::fs::remove_file(&temporary);
        Error::in_file(path, error)
    })
}
