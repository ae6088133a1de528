//! Saving: snapshots, recordings and their files. docs/saving.md describes the formats.
//!
//! This module sits above the world, and adds the methods for saving to it. A snapshot has two halves:
//!
//! | module | what it holds |
//! | --- | --- |
//! | `definitions` | the host's half: what the user has made, its ids, and the edits that are queued |
//! | `state` | the GPU's half: poses, velocities, contacts, impulses and particles |
//!
//! A recording is a snapshot followed by the model's journal of each tick, which `commands` carries out again.
//!
//! Files hold names and never layouts, and a name never changes. A type that derives `Serialize` keeps a stored name
//! with `#[serde(rename)]`, and gives a new field a default. A GPU record that is stored whole states its names beside
//! its declaration, with the macros in src/schema/stored.rs. A test in `stored_names` pins them all.

mod commands;
pub mod container;
mod definitions;
pub mod recording;
pub mod replay;
pub mod snapshot;
mod state;
#[cfg(test)]
mod stored_names;
mod world;
