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
mod run_time_changes;
mod scenes;
mod support;
mod windows;

#[test]
fn the_readmes_first_program_is_the_example_and_has_at_most_30_lines() {
    let (_, program) = include_str!("../../examples/cubes.rs").split_once("\n\n").unwrap();
    assert!(include_str!("../../README.md").contains(program) && program.lines().count() <= 30);
}
