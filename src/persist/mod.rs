//! Saving: snapshots, recordings and their files. docs/saving.md describes the formats.

pub mod recording;
pub mod replay;
pub mod snapshot;
pub mod stored;
