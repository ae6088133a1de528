//! The user's own compute passes.

use wgpu::BufferUsages as Usages;

use crate::support::*;

/// A spring to the origin, with a drag. It also counts its runs.
const SPRING: &str = "
    @group(0) @binding(0) var<uniform> tick: TalusTick;
    @group(0) @binding(1) var<storage> bodies: array<TalusBody>;
    @group(0) @binding(2) var<storage, read_write> forces: array<TalusForce>;
    @group(0) @binding(3) var<storage, read_write> runs: array<u32>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x >= tick.body_slots { return; }
        if id.x == 0u { runs[tick.number] += 1u; }
        forces[id.x].force -= 1024.0 * (bodies[id.x].position + bodies[id.x].velocity);
        forces[id.x].torque.y += 64.0;
    }";

/// Spawns cubes that meet, so that buffers grow. Returns how often the pass ran in each tick, and the stalls.
fn pull_together(world: &mut World, in_flight: u64) -> (Vec<u32>, u32) {
    let pipeline = pipeline_of(SPRING);
    let runs = buffer_of(&[0_u32; 41], Usages::STORAGE);
    let cube = world.cube();
    let mut stalls = 0;
    for tick in 0..40 {
        world.add(
            Body::dynamic()
                .at([0.9 * f64::from(tick % 7), 0.9 * f64::from(tick / 7), 0.0])
                .asleep(tick % 2 == 0)
                .with(cube),
        );
        let pipeline = pipeline.clone();
        let runs = runs.clone();
        world
            .before_tick(DVec3::ZERO, move |encoder, TickBuffers { tick, bodies, forces, .. }| {
                dispatch(encoder, &pipeline, &[tick, bodies, forces, &runs])
            })
            .unwrap();
        world.step_ahead(in_flight);
        stalls += world.stats().stalls;
    }
    world.wait_for(40);
    (read_back(&runs)[1..].to_vec(), stalls)
}

#[test]
fn a_pass_reads_poses_and_velocities_and_its_forces_wake_and_push() {
    let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
    let cube = world.cube();
    let origin = DVec3::splat(1e7);
    let ids = [true, false].map(|is_asleep| {
        world.add(
            Body::dynamic().at(origin + if is_asleep { DVec3::X } else { DVec3::Z } * 2.0).asleep(is_asleep).with(cube),
        )
    });
    world.run(1);
    world.edit(ids[1]).set_velocity([0.0, 3.0, 0.0]).unwrap();
    let pipeline = pipeline_of(SPRING);
    let runs = buffer_of(&[0_u32; 3], Usages::STORAGE);
    world
        .before_tick(origin, move |encoder, TickBuffers { tick, bodies, forces, .. }| {
            dispatch(encoder, &pipeline, &[tick, bodies, forces, &runs])
        })
        .unwrap();
    assert!(world.before_tick(DVec3::ZERO, |_, _| ()).unwrap_err().to_string().contains("origin"));
    world.run(2);
    let kick = 1.024 * f64::from(DT);
    assert_close(world.get(ids[0]).velocity(), [-2.0 * kick, 0.0, 0.0], 1e-6);
    assert_close(world.get(ids[1]).velocity(), [0.0, 3.0 - 3.0 * kick, -2.0 * kick], 1e-6);
    assert_close(world.get(ids[0]).angular_velocity(), [0.0, 0.384 * f64::from(DT), 0.0], 1e-6);
}

#[test]
fn forces_act_once_while_buffers_grow_and_a_recording_holds_them() {
    let [mut roomy, mut tight] = [false, true].map(|is_minimal| {
        let mut config = sleepy();
        config.minimal_capacity = is_minimal;
        world_with(config)
    });
    tight.start_recording().unwrap();
    let (once, _) = pull_together(&mut roomy, 0);
    let (runs, stalls) = pull_together(&mut tight, 4);
    assert!(stalls > 5 && runs == [1; 40] && once == runs && tight.bits() == roomy.bits());

    let recording = Recording::from_bytes(&tight.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    replay.seek(40).unwrap();
    assert!(replay.first_difference().is_none() && replay.world().bits() == roomy.bits());
}
