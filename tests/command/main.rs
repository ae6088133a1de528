//! The `talus` command.

mod aliases;
mod bench;
mod check;
mod files;
mod kernel;
mod run;
mod suite;
mod support;
#[path = "../world/tampering.rs"]
mod tampering;
