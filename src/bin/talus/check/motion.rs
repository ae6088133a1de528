//! Bodies that touch nothing: integration, edits and fields.

use talus_physics::glam::Vec3;
use talus_physics::{Body, BodyId, EventKind, Field, Region, Result, TickBuffers, WGSL, World};

use super::scenery::{CUBE_MASS, GRAVITY, add_cube, cuboid, position, step, velocity};
use super::{Check, Probe};
use crate::compute;

pub const CHECKS: &[Check] = &[
    ("free_fall", free_fall),
    ("forces", forces),
    ("tumbling", tumbling),
    ("fields", fields),
    ("removal", removal),
    ("user_pass", user_pass),
];

/// In a second a body gains g and falls g/2. Semi-implicit Euler falls 0.02 m further in substeps of 1/240 s.
fn free_fall(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let cube = add_cube(&mut world, [0.0; 3])?;
    step(&mut world, 60)?;
    probe.near("y", position(&world, cube)?.y, -GRAVITY / 2.0, 0.03);
    probe.near("velocity", velocity(&world, cube)?.y, -GRAVITY, 0.01);
    Ok(())
}

/// An impulse J gives a speed of J/m, a torque τ gives a spin of τt/I, and damping c leaves exp(-ct) of a speed. Here t
/// is 0.5 s, and a unit cube has I = m/6.
fn forces(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cube = cuboid(&mut world, [1.0; 3])?;
    let kicked = world.add_body(Body::dynamic().with(cube))?;
    let turned = world.add_body(Body::dynamic().at([0.0, 3.0, 0.0]).constant_torque([0.0, 500.0, 0.0]).with(cube))?;
    let damped = Body::dynamic().at([0.0, 6.0, 0.0]).velocity([1.0, 0.0, 0.0]).linear_damping(2.0);
    let damped = world.add_body(damped.with(cube))?;
    world.body_mut(kicked)?.apply_impulse([2000.0, 0.0, 0.0])?;
    step(&mut world, 30)?;
    probe.near_percent("speed after impulse", velocity(&world, kicked)?.x, 2000.0 / CUBE_MASS, 1.0);
    probe.near_percent("spin", world.body(turned)?.angular_velocity()?.y, 500.0 * 0.5 / (CUBE_MASS / 6.0), 1.0);
    probe.near_percent("damped speed", velocity(&world, damped)?.x, f64::exp(-1.0), 1.0);
    Ok(())
}

/// A free body keeps its angular momentum, while its axis of spin wanders.
fn tumbling(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let brick = cuboid(&mut world, [1.0, 2.0, 3.0])?;
    let body = world.add_body(Body::dynamic().angular_velocity([1.0, 2.0, 1.5]).with(brick))?;
    let before = angular_momentum(&world, body)?;
    step(&mut world, 40)?;
    let change = angular_momentum(&world, body)?.distance(before) / before.length();
    probe.between("relative change of angular momentum", change, 0.0, 0.03);
    Ok(())
}

fn angular_momentum(world: &World, body: BodyId) -> Result<Vec3> {
    let body = world.body(body)?;
    let rotation = body.rotation()?;
    Ok(rotation * (body.mass_properties().inertia * (rotation.inverse() * body.angular_velocity()?)))
}

/// After t = 0.5 s, an attractor with the acceleration a has given a speed of a·t, and wind has brought a body to
/// 1 - exp(-drag t/m) of the wind's speed. An explosion fades linearly, so it gives half its impulse at half its
/// radius.
fn fields(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let attracted = add_cube(&mut world, [0.0; 3])?;
    let blown = add_cube(&mut world, [0.0, 20.0, 0.0])?;
    let blasted = add_cube(&mut world, [0.0, 40.0, 0.0])?;
    world.add_field(Field::attractor([4.0, 0.0, 0.0], 8.0, 3.0))?;
    world.add_field(Field::wind(Region::sphere([0.0, 20.0, 0.0], 8.0), [5.0, 0.0, 0.0], 1000.0))?;
    world.explode([-2.0, 40.0, 0.0], 4.0, 6000.0)?;
    step(&mut world, 30)?;
    probe.near_percent("speed by attractor", velocity(&world, attracted)?.x, 3.0 * 0.5, 1.0);
    probe.near_percent("by wind", velocity(&world, blown)?.x, 5.0 * (1.0 - f64::exp(-0.5)), 3.0);
    probe.near_percent("by explosion", velocity(&world, blasted)?.x, 0.5 * 6000.0 / CUBE_MASS, 1.0);
    Ok(())
}

/// A kill region and a lifetime each take one body of three.
fn removal(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cube = cuboid(&mut world, [1.0; 3])?;
    world.add_field(Field::kill(Region::sphere([2.0, 0.0, 0.0], 1.0)))?;
    world.add_body(Body::dynamic().velocity([10.0, 0.0, 0.0]).with(cube))?;
    world.add_body(Body::dynamic().at([0.0, 3.0, 0.0]).lifetime(0.1).with(cube))?;
    world.add_body(Body::dynamic().at([0.0, 6.0, 0.0]).with(cube))?;
    step(&mut world, 12)?;
    let removed = world.drain_events().filter(|event| matches!(event.kind, EventKind::Removed(_))).count();
    probe.count("removed", removed, 2);
    probe.count("left", world.body_count(), 1);
    Ok(())
}

/// A compute pass of the user's pushes a body with the force that stops it in one tick.
fn user_pass(probe: &mut Probe) -> Result<()> {
    const BRAKE: &str = "
        @group(0) @binding(0) var<uniform> tick: TalusTick;
        @group(0) @binding(1) var<storage> bodies: array<TalusBody>;
        @group(0) @binding(2) var<storage, read_write> forces: array<TalusForce>;
        @compute @workgroup_size(1) fn main() {
            if tick.body_slots > 0u {
                forces[0].force -= bodies[0].velocity / (bodies[0].inverse_mass * tick.seconds);
            }
        }";
    let mut world = probe.weightless_world()?;
    let cube = cuboid(&mut world, [1.0; 3])?;
    let body = world.add_body(Body::dynamic().velocity([1.0, 2.0, 3.0]).with(cube))?;
    let pipeline = compute::pipeline(&probe.device, &[WGSL, BRAKE].concat());
    world.before_tick([0.0; 3], move |encoder, TickBuffers { device, tick, bodies, forces, .. }| {
        let group = compute::bind_group(device, &pipeline, &[tick, bodies, forces]);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    })?;
    world.step()?;
    probe.near("speed", velocity(&world, body)?.length(), 0.0, 0.001);
    Ok(())
}
