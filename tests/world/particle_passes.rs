//! The user's own compute passes over particles.

use crate::particle_support::*;

/// Pushes each particle by a newton, removes those with an odd id, and gives birth in every other entry.
const KERNEL: &str = "
    @group(0) @binding(0) var<uniform> tick: TalusParticleTick;
    @group(0) @binding(1) var<storage, read> particles: array<TalusParticle>;
    @group(0) @binding(2) var<storage, read_write> changes: array<TalusParticleChange>;
    @group(0) @binding(3) var<storage, read_write> births: array<TalusBirth>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x < tick.particles {
            changes[id.x] = TalusParticleChange(vec3(1.0, 0.0, 0.0), particles[id.x].id % 2u);
        }
        if id.x < tick.births && id.x % 2u == 0u {
            births[id.x] = TalusBirth(vec3(0.0, f32(tick.number), f32(id.x + 1u)), 1u, vec3(0.0), 0.0, vec2(7u, 0u));
        }
    }";

fn run_pass(world: &mut World, set: ParticlesId, pipeline: &wgpu::ComputePipeline) {
    let pipeline = pipeline.clone();
    let mut set = world.particles_mut(set).unwrap();
    set.allow_births(Particle::at([0.0; 3]), 4).unwrap();
    set.before_tick(move |encoder, ParticlePassBuffers { tick, particles, changes, births, .. }| {
        dispatch(encoder, &pipeline, &[tick, particles, changes, births]);
    });
}

#[test]
fn a_pass_spawns_pushes_and_removes_particles_once_even_if_its_tick_stalls() {
    for config in [config(), minimal()] {
        let mut world = grounded(config.with_gravity([0.0; 3]));
        let set = pour(&mut world, Matter::debris(RADIUS), Particle::at([0.0, 5.0, 0.0]).density(1000.0), [4, 1, 1]);
        world.run(1);
        world.add_cube([20.0, 0.5, 0.0]);
        run_pass(&mut world, set, &pipeline_of(KERNEL));
        let end = after(&mut world, set, 2);
        assert_eq!(Vec::from_iter(end.iter().map(|particle| particle.user_data)), [0, 0, 7, 7]);
        assert_eq!([end[0].id, end[1].id], [0, 2]);
        // A particle weighs a kilogram.
        assert_close(end[0].velocity, [1.0 / 60.0, 0.0, 0.0], 1e-5);
        assert_near(end[3].position.z - end[2].position.z, 2.0, 1e-5);
    }
}

#[test]
fn passes_repeat_and_a_replay_needs_none() {
    let mut world = world_with(repeatable(4));
    let set = pour(&mut world, Matter::fluid(RADIUS), Particle::at([0.0; 3]), [2, 2, 2]);
    let pipeline = pipeline_of(KERNEL);
    assert_repeats(world, 4, |world, _| run_pass(world, set, &pipeline));
}
