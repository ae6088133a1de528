//! Hands the schema to the shader assembler, which knows nothing of it otherwise.

use std::sync::OnceLock;

use super::{PARTICLE_ARRAYS, column, prelude, switch, type_files};
use crate::gpu::shader::Library;

/// Returns the library that every shader of Talus is assembled from.
pub fn library() -> &'static Library {
    static LIBRARY: OnceLock<Library> = OnceLock::new();
    LIBRARY.get_or_init(|| with_files(Vec::new()))
}

/// Makes the library with some further files, each given as its name and its text.
pub fn with_files(mut files: Vec<(String, String)>) -> Library {
    let mut columns = Vec::new();
    for spec in column::specs() {
        columns.extend(spec.binding_names().map(|name| (name, spec.storage)));
    }
    columns.extend(PARTICLE_ARRAYS);
    files.extend(type_files());
    Library::new(prelude(), files, columns, switch::NAMES)
}

/// Returns a checksum of every shader that takes part in a tick, and of the constants that they are compiled with.
pub fn checksum() -> u32 {
    static CHECKSUM: OnceLock<u32> = OnceLock::new();
    *CHECKSUM.get_or_init(|| library().checksum(|name| !name.starts_with("render/")))
}
