//! The library through its public API. With no adapter these tests fail.

mod assemblies;
mod assembly_lifetimes;
mod assembly_moves;
mod assembly_saving;
mod bad_input;
mod bake;
mod balance;
mod batches;
mod body_contacts;
mod bounces;
mod buffered_rays;
mod character;
mod chunks;
mod compounds;
mod contacts;
mod continuous;
mod curved;
mod determinism;
mod devices;
mod drawing;
mod edits;
mod events;
mod every_feature;
mod fabrics;
mod fields;
mod files;
mod filters;
mod fixtures;
mod fluids;
mod frames;
mod general_joints;
mod gltf_files;
mod grazing_rays;
mod idle;
mod joint_edits;
mod joint_networks;
mod joint_recovery;
mod joint_springs;
mod joint_strength;
mod joints;
mod layers;
mod layouts;
mod levels;
mod listing;
mod loads;
mod local_anchors;
mod machines;
mod mass;
mod materials;
mod memory;
mod mirror;
mod model;
mod motion;
mod observers;
mod overflow;
mod overlaps;
mod particle_support;
mod particles;
mod passes;
mod picture;
mod planar;
mod poses;
mod profiles;
mod queries;
mod reading;
mod recordings;
mod refusals;
mod restored_events;
mod reused_slots;
mod rollback;
mod runner;
mod scene_features;
mod scenes;
mod seams;
mod sleep;
mod snapshots;
mod stacks;
mod stepping;
mod support;
mod tampering;
mod terrain;
mod thin;
mod tick_callbacks;
mod touching;
mod turntables;
#[cfg(feature = "viewer")]
mod viewer;
mod waking;
mod world_handles;
mod yaml;
mod zones;

// The viewer has to use the public API alone. Here its source is compiled outside the library, where `crate::` names
// nothing but that API.
#[cfg(feature = "viewer")]
use talus_physics::*;
#[cfg(feature = "viewer")]
#[allow(dead_code, unused_imports, reason = "it only has to compile")]
#[path = "../../src/viewer/mod.rs"]
mod viewer_source;
