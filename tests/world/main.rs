//! The library through its public API. With no adapter these tests fail.

mod bad_input;
mod contacts;
mod continuous;
mod curved;
mod determinism;
mod edits;
mod events;
mod fields;
mod files;
mod filters;
mod frames;
mod levels;
mod mass;
mod mirror;
mod model;
mod motion;
mod picture;
mod queries;
mod scenes;
mod sleep;
mod stacks;
mod stepping;
mod support;
mod terrain;
