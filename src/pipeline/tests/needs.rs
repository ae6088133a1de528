//! Which kernels a world runs.

use std::collections::HashSet;

use glam::Vec3;

use crate::base::profile::Profile;
use crate::gpu::Kernel;
use crate::model::config::WorldConfig;
use crate::model::{Body, Interface, Joint, Shape};
use crate::shape::Geometry;
use crate::stages;
use crate::testing::{self, DISPATCHED};
use crate::world::{Kernels, World};

/// The kernels that are dispatched for some work, on the state itself or on its replicas.
fn dispatched_by(work: impl FnOnce()) -> HashSet<Kernel> {
    DISPATCHED.take();
    work();
    DISPATCHED.take()
}

/// Two cubes on a floor, and one that hangs from a plain ball and socket.
fn small_world(config: WorldConfig, streams: bool) -> (World, crate::base::id::JointId) {
    let mut world = testing::world(config);
    let cube = Shape::new(world.add_geometry(Geometry::cuboid(Vec3::ONE)).unwrap());
    world.add_body(Body::fixed().with(cube)).unwrap();
    let body = |y| Body::dynamic().at([0.0, y, 0.0]).stream_contacts(streams).with(cube);
    let bodies = world.add_bodies([body(1.0), body(2.0), body(9.0)]).unwrap();
    let joint = world.add_joint(Joint::spherical(None, bodies[2], [0.0, 10.0, 0.0])).unwrap();
    (world, joint)
}

#[test]
fn observing_a_world_only_adds_kernels_that_change_no_body() {
    let kernels_of = |config, streams, observe: fn(&mut World, crate::base::id::JointId)| {
        let (mut world, joint) = small_world(config, streams);
        observe(&mut world, joint);
        dispatched_by(|| _ = testing::step(&mut world))
    };
    let blind = WorldConfig::default().with_mirror(false);
    let plain = kernels_of(blind, false, |_, _| ());
    let observed = [
        kernels_of(blind.with_mirror(true), false, |_, _| ()),
        kernels_of(blind, true, |_, _| ()),
        kernels_of(blind, false, |world, joint| world.set_interface(Interface::default().coordinate(joint)).unwrap()),
        kernels_of(blind, false, |world, _| world.pipeline.features_mut().drawing.switch_on()),
        kernels_of(WorldConfig { hashes: true, ..blind }, false, |_, _| ()),
        kernels_of(WorldConfig { profile: Profile::Kernels, ..blind }, false, |_, _| ()),
        kernels_of(WorldConfig { profile: Profile::Work, ..blind }, false, |_, _| ()),
    ];
    let gpu = testing::gpu();
    for kernels in observed {
        assert!(kernels.is_superset(&plain), "{:?} were replaced", plain.difference(&kernels).collect::<Vec<_>>());
        // A metered kernel writes to replicas alone.
        for kernel in kernels.difference(&plain).filter(|&&kernel| kernel != kernel.counting_work()) {
            for binding in gpu.compiled(kernel).unwrap().bindings.iter().filter(|binding| binding.is_written()) {
                let is_state =
                    ["bodies", "motions", "loads", "impulses", "manifolds", "pulls"].contains(&&*binding.name);
                assert!(!is_state, "{kernel:?} writes to {}", binding.name);
            }
        }
    }
}

#[cfg(feature = "scene")]
#[test]
fn a_world_with_every_feature_runs_no_kernel_beyond_those_that_it_is_said_to_need() {
    let scene =
        crate::scene::Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/everything.yaml")).unwrap();
    let mut world = testing::world(WorldConfig { minimal_capacity: true, rollback_ticks: 2, ..scene.config() });
    let mut script = scene.build(&mut world).unwrap();
    let needed: HashSet<_> = world.pipeline.needed_kernels(&world.model).into_iter().collect();
    let dispatched = dispatched_by(|| {
        for step in 1..=42 {
            script.play(&mut world, step).unwrap();
            testing::step(&mut world);
        }
        world.rollback(41).unwrap();
        testing::step(&mut world);
    });
    assert!(dispatched.is_subset(&needed), "{:?}", dispatched.difference(&needed).collect::<Vec<_>>());
    assert!(needed.is_subset(&stages::kernels().into_iter().collect()));
}

#[test]
fn compiling_for_a_world_of_boxes_leaves_out_most_kernels_and_none_that_it_runs() {
    let mut world = World::headless(WorldConfig::default()).unwrap();
    let cube = Shape::new(world.add_geometry(Geometry::cuboid(Vec3::ONE)).unwrap());
    world.add_bodies([Body::fixed().with(cube), Body::dynamic().at([0.0, 1.0, 0.0]).with(cube)]).unwrap();
    let _kernels = pollster::block_on(Kernels::compile_for_async(&world)).unwrap();
    let compiled = world.pipeline.gpu().compiled_kernels().len();
    assert!(2 * compiled < stages::kernels().len(), "{compiled} kernels");

    // The box falls asleep, and a crowd wakes it and makes every table grow.
    while testing::step(&mut world) < 45 {}
    world.add_bodies((0..300).map(|i| Body::dynamic().at([0.0, 2.0 + f64::from(i), 0.0]).with(cube))).unwrap();
    while testing::step(&mut world) < 50 {}
    assert_eq!(world.pipeline.gpu().compiled_kernels().len(), compiled);
}
