//! Cart-poles in one batch, with actions in and observations out, beside Rapier stepping them one by one.

use std::time::Instant;

use rapier3d::prelude as rapier;
use talus_physics::{Body, Geometry, Interface, Joint, Result, Shape, World, WorldConfig};

const TICKS: usize = 120;

/// From the cart's speed, and the pole's angle and spin.
fn push(speed: f32, angle: f32, spin: f32) -> f32 {
    speed - 40.0 * angle - 6.0 * spin
}

/// Returns the median microseconds a world. A step gives the poles' angles, which have to end upright.
fn timed(worlds: usize, mut step: impl FnMut() -> Vec<f32>) -> f64 {
    let mut angles = Vec::new();
    let mut time = |_| {
        let start = Instant::now();
        angles = step();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..TICKS).map(&mut time).collect();
    assert!(angles.len() == worlds && angles.iter().all(|angle| angle.abs() < 0.05), "a pole has fallen");
    times.sort_unstable();
    1e6 * times[TICKS / 2].as_secs_f64() / worlds as f64
}

fn talus(worlds: u32) -> Result<f64> {
    let mut batch = World::headless(WorldConfig::default().with_worlds(worlds).with_sleep(false).with_mirror(false))?;
    let cart = Shape::new(batch.add_geometry(Geometry::cuboid([0.5, 0.2, 0.2]))?).density(50.0);
    let pole = Shape::new(batch.add_geometry(Geometry::cuboid([0.05, 1.0, 0.05]))?).at([0.0, 0.5, 0.0]).density(40.0);
    let build = |world: &mut World| {
        let cart = world.add_body(Body::dynamic().with(cart))?;
        let pole = world.add_body(Body::dynamic().angular_velocity([0.0, 0.0, 0.5]).with(pole))?;
        let joints = world.add_joints([
            Joint::prismatic(None, cart, [0.0; 3], [1.0, 0.0, 0.0]),
            Joint::revolute(cart, pole, [0.0; 3], [0.0, 0.0, 1.0]),
        ])?;
        Ok(Interface::default().force(cart).velocity(cart).coordinate(joints[1]).velocity(pole))
    };
    let mut interfaces = (0..worlds).map(|index| batch.within(index, build)).collect::<Result<Vec<_>>>()?;
    batch.set_interface(interfaces.swap_remove(0))?;
    batch.step()?;
    Ok(timed(worlds as usize, || {
        let actions: Vec<_> =
            batch.observations().chunks(13).flat_map(|seen| [push(seen[0], seen[6], seen[12]), 0.0, 0.0]).collect();
        batch.set_actions(&actions).and_then(|()| batch.step()).expect("the step runs");
        batch.observations().chunks(13).map(|seen| seen[6]).collect()
    }))
}

fn rapier(worlds: usize) -> f64 {
    use rapier::{ColliderBuilder as Collider, RigidBodyBuilder as Builder, Vector};
    let build = |_| {
        let mut world = rapier::PhysicsWorld::new();
        let builders = [Builder::fixed(), Builder::dynamic(), Builder::dynamic().angvel(0.5 * Vector::Z)];
        let [rail, cart, pole] = builders.map(|body| world.insert_body(body.can_sleep(false)));
        world.insert_collider(Collider::cuboid(0.25, 0.1, 0.1).density(50.0), Some(cart));
        world.insert_collider(
            Collider::cuboid(0.025, 0.5, 0.025).translation(0.5 * Vector::Y).density(40.0),
            Some(pole),
        );
        world.insert_impulse_joint(rail, cart, rapier::PrismaticJointBuilder::new(Vector::X));
        world.insert_impulse_joint(cart, pole, rapier::RevoluteJointBuilder::new(Vector::Z).contacts_enabled(false));
        (world, cart, pole)
    };
    let mut all: Vec<_> = (0..worlds).map(build).collect();
    timed(worlds, || {
        let step =
            |(world, cart, pole): &mut (rapier::PhysicsWorld, rapier::RigidBodyHandle, rapier::RigidBodyHandle)| {
                let angle = 2.0 * world.bodies[*pole].rotation().z.asin();
                let spin = world.bodies[*pole].angvel().z;
                let cart = &mut world.bodies[*cart];
                cart.reset_forces(false);
                cart.add_force(push(cart.linvel().x, angle, spin) * Vector::X, false);
                world.step();
                angle
            };
        all.iter_mut().map(step).collect()
    })
}

fn main() -> Result<()> {
    let few = talus(1024)?;
    let many = talus(4096)?;
    println!("µs a world and step: {few:.2} for 1,024 worlds, {many:.2} for 4,096, and {:.2} in Rapier", rapier(4096));
    assert!(many < 1.3 * few);
    Ok(())
}
