//! The contact solver, and continuous collision.

use talus_physics::glam::Vec3Swizzles;
use talus_physics::{Body, Geometry, Result};

use super::scenery::{
    CUBE_MASS, GRAVITY, SLOP, add_cube, add_floor, box_mesh, cuboid, lattice, load_on, mass, position, shape, sphere,
    step, velocity,
};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[
    ("resting_contact", resting_contact),
    ("stack", stack),
    ("many_contacts", many_contacts),
    ("friction", friction),
    ("rolling", rolling),
    ("moving_surfaces", moving_surfaces),
    ("restitution", restitution),
    ("continuous", continuous),
];

/// The coefficient of friction that shapes have by default.
const FRICTION: f64 = 0.6;

/// The floor bears a resting cube's weight.
fn resting_contact(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let floor = add_floor(&mut world)?;
    let cube = add_cube(&mut world, [0.0, 0.55, 0.0])?;
    world.body_mut(cube)?.set_stream_contacts(true);
    step(&mut world, 40)?;
    probe.near("y", position(&world, cube)?.y, 0.5, SLOP);
    probe.near_percent("force", load_on(&world, floor), CUBE_MASS * GRAVITY, 1.0);
    Ok(())
}

/// Six cubes stand, each contact gives way by at most the slop, and the floor bears them all.
fn stack(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let floor = add_floor(&mut world)?;
    let mut top = add_cube(&mut world, [0.0, 0.5, 0.0])?;
    world.body_mut(top)?.set_stream_contacts(true);
    for level in 1..6 {
        top = add_cube(&mut world, [0.0, 0.5 + f64::from(level), 0.0])?;
    }
    step(&mut world, 90)?;
    probe.near("y of the top", position(&world, top)?.y, 5.5, 6.0 * SLOP);
    probe.between("drift", position(&world, top)?.xz().length(), 0.0, 0.05);
    probe.near_percent("force", load_on(&world, floor), 6.0 * CUBE_MASS * GRAVITY, 2.0);
    Ok(())
}

/// A dynamic tray has more contacts than the solver has colours, and still hands their whole load to the floor.
fn many_contacts(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let floor = add_floor(&mut world)?;
    let slab = cuboid(&mut world, [10.0, 0.5, 10.0])?;
    let tray = world.add_body(Body::dynamic().at([3.75, 0.25, 3.75]).stream_contacts(true).with(slab))?;
    let mut total_mass = mass(&world, tray)?;
    for point in lattice([6, 1, 6], 1.5) {
        add_cube(&mut world, [point.x, 1.0, point.z])?;
        total_mass += CUBE_MASS;
    }
    step(&mut world, 40)?;
    probe.near_percent("force", load_on(&world, floor), total_mass * GRAVITY, 2.0);
    Ok(())
}

/// A sliding box stops after v²/2μg.
fn friction(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let tile = cuboid(&mut world, [1.0, 0.2, 1.0])?;
    let body = world.add_body(Body::dynamic().at([0.0, 0.1, 0.0]).velocity([4.0, 0.0, 0.0]).with(tile))?;
    step(&mut world, 50)?;
    probe.near_percent("distance", position(&world, body)?.x, 16.0 / (2.0 * FRICTION * GRAVITY), 5.0);
    probe.near("speed", velocity(&world, body)?.length(), 0.0, 0.01);
    Ok(())
}

/// A solid ball that starts to slide with no spin ends up rolling at 5/7 of its speed.
fn rolling(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let ball = sphere(&mut world, 0.5)?;
    let body = world.add_body(Body::dynamic().at([0.0, 0.5, 0.0]).velocity([3.5, 0.0, 0.0]).with(ball))?;
    step(&mut world, 30)?;
    probe.near_percent("speed", velocity(&world, body)?.x, 2.5, 2.0);
    probe.near_percent("spin", world.body(body)?.angular_velocity()?.z, -2.5 / 0.5, 2.0);
    Ok(())
}

/// Friction brings a cube to the speed of a conveyor, or of a kinematic platform, within v/μg = 0.17 s.
fn moving_surfaces(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let slab = cuboid(&mut world, [4.0, 1.0, 4.0])?;
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab.surface_velocity([1.0, 0.0, 0.0])))?;
    world.add_body(Body::kinematic().at([0.0, -0.5, 8.0]).velocity([1.0, 0.0, 0.0]).with(slab))?;
    let on_conveyor = add_cube(&mut world, [0.0, 0.5, 0.0])?;
    let on_platform = add_cube(&mut world, [0.0, 0.5, 8.0])?;
    step(&mut world, 30)?;
    probe.near_percent("speed on a conveyor", velocity(&world, on_conveyor)?.x, 1.0, 2.0);
    probe.near_percent("on a platform", velocity(&world, on_platform)?.x, 1.0, 2.0);
    Ok(())
}

/// A ball that meets an equal one at rest keeps (1 - e)/2 of its speed, and gives it (1 + e)/2.
fn restitution(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let ball = sphere(&mut world, 0.5)?.restitution(0.5);
    let striker = world.add_body(Body::dynamic().velocity([4.0, 0.0, 0.0]).with(ball))?;
    let struck = world.add_body(Body::dynamic().at([1.5, 0.0, 0.0]).with(ball))?;
    step(&mut world, 15)?;
    probe.near("speed of the striker", velocity(&world, striker)?.x, 1.0, 0.1);
    probe.near("of the struck", velocity(&world, struck)?.x, 3.0, 0.1);
    Ok(())
}

/// A pellet that flies 2.5 m a tick stops at a thin plate: a static box, a mesh, and for a bullet a dynamic box.
fn continuous(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let plate = cuboid(&mut world, [0.1, 4.0, 4.0])?;
    let mesh_plate = shape(&mut world, Geometry::mesh(&box_mesh([0.1, 4.0, 4.0]))?)?;
    let pellet = sphere(&mut world, 0.05)?;
    let lanes = [
        ("gap to a box", Body::fixed().with(plate), false),
        ("to a mesh", Body::fixed().with(mesh_plate), false),
        ("to a dynamic box", Body::dynamic().with(plate), true),
    ];
    let mut shots = Vec::new();
    for (lane, (quantity, target, is_bullet)) in lanes.into_iter().enumerate() {
        let z = 10.0 * lane as f64;
        let target = world.add_body(target.at([0.0, 0.0, z]))?;
        let shot = Body::dynamic().at([-6.0, 0.3, z]).velocity([150.0, 0.0, 0.0]).bullet(is_bullet);
        shots.push((quantity, target, world.add_body(shot.with(pellet))?));
    }
    step(&mut world, 8)?;
    for (quantity, target, shot) in shots {
        // The gap is between the two surfaces, so 0.1 is the pellet's radius plus half the plate's thickness. The
        // centre of the pellet has to stay on the near side of the plate's face.
        let gap = position(&world, target)?.x - position(&world, shot)?.x - 0.1;
        probe.between(quantity, gap, -0.05, 0.5);
    }
    Ok(())
}
