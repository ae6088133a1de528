//! Apps that run the plugin with no window. One binary holds them all, since each has to link Bevy.

mod bad_components;
mod bodies;
mod characters;
mod colliders;
mod crowds;
mod drawing;
mod events;
mod joints;
mod queries;
mod scenes;
mod support;
