//! Saving: snapshots, recordings and their files. docs/saving.md describes the formats.

mod commands;
mod gpu_state;
pub mod recording;
pub mod replay;
pub mod snapshot;
pub mod stored;
mod world;
