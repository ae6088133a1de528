//! The library through its public API. With no adapter these tests fail.

mod bad_input;
mod contacts;
mod determinism;
mod edits;
mod frames;
mod mass;
mod motion;
mod picture;
mod scenes;
mod stacks;
mod stepping;
mod support;
