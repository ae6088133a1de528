//! Snapshots and recordings, changed as their documented format allows.

use std::io::{Read, Write};

/// Changes what one of a file's chunks inflates to, and mends its checksums.
pub fn rewritten(file: &[u8], chunk: usize, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let end_of = |at: usize| at + 16 + u64::from_le_bytes(file[at..at + 8].try_into().unwrap()) as usize;
    let at = (0..chunk).fold(12, |at, _| end_of(at));
    let mut plain = Vec::new();
    flate2::read::DeflateDecoder::new(&file[at + 16..end_of(at)]).read_to_end(&mut plain).unwrap();
    change(&mut plain);
    let mut packer = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&plain).unwrap();
    let packed = packer.finish().unwrap();
    let header = [&(packed.len() as u64).to_le_bytes()[..], &crc32fast::hash(&packed).to_le_bytes()].concat();
    [&file[..at], &header, &crc32fast::hash(&header).to_le_bytes(), &packed, &file[end_of(at)..]].concat()
}
