//! The `talus` command.

mod aliases;
mod bench;
mod check;
mod files;
mod run;
mod suite;
mod support;
#[path = "../world/tampering.rs"]
mod tampering;
