//! Cars, ragdolls, ropes and characters.

use talus_physics::glam::Quat;
use talus_physics::{Body, CarDesign, Character, CharacterConfig, End, Pose, Result, Rope, Skeleton};

use super::probe::worse;
use super::scenery::{GRAVITY, add_floor, cuboid, mass, position, step, velocity};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[("car", car), ("ragdoll", ragdoll), ("rope", rope), ("character", character)];

/// Four wheels of 500 N·m accelerate the car at about 4 m/s², so it is at its speed of 3 m/s well before 1.5 s.
fn car(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let design = CarDesign::default();
    let car = world.add_car("car", &design, Pose::new([0.0, design.wheel_radius.into(), 0.0], Quat::IDENTITY))?;
    car.drive(&mut world, 3.0, 0.0)?;
    step(&mut world, 90)?;
    probe.near_percent("speed", velocity(&world, car.chassis())?.z, 3.0, 10.0);
    probe.near("drift", position(&world, car.chassis())?.x, 0.0, 0.2);
    Ok(())
}

/// A ragdoll that falls on its back lies on the floor, and each bone stays as far from its parent as it was.
fn ragdoll(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let skeleton = Skeleton::humanoid(1.8);
    let start = skeleton.bind_poses(Pose::new([0.0, 0.6, 0.0], Quat::from_rotation_x(-1.4)));
    let ragdoll = world.add_ragdoll("ragdoll", &skeleton, start.iter().copied())?;
    step(&mut world, 75)?;
    let poses = ragdoll.poses(&world)?;
    let mut stretch = 0.0;
    let mut on_floor = 0;
    for (index, bone) in skeleton.bones().iter().enumerate() {
        if let Some(parent) = bone.parent() {
            let length_in = |poses: &[Pose]| poses[index].position.distance(poses[parent].position);
            stretch = worse(stretch, (length_in(&poses) - length_in(&start)).abs());
        }
        on_floor += usize::from((0.0..0.5).contains(&poses[index].position.y));
    }
    probe.between("stretch", stretch, 0.0, 0.02);
    probe.count("bones on the floor", on_floor, poses.len());
    Ok(())
}

/// The top joint of a hanging rope bears all of its weight.
fn rope(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let design = Rope::new([[0.0; 3], [0.0, -2.0, 0.0]]).link_length(0.4).ends(End::Pinned, End::Free);
    let rope = world.add_rope("rope", &design)?;
    step(&mut world, 40)?;
    let mut weight = 0.0;
    for &link in &rope.bodies {
        weight += GRAVITY * mass(&world, link)?;
    }
    let mut tension = 0.0;
    for &joint in &rope.joints {
        tension = worse(tension, world.joint(joint)?.state()?.force.length().into());
    }
    probe.near_percent("tension", tension, weight, 5.0);
    Ok(())
}

/// A character climbs a step of 0.2 m and stops a radius short of a wall. Its body on the GPU follows it.
fn character(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let block = cuboid(&mut world, [4.0; 3])?;
    world.add_body(Body::fixed().at([2.6, -1.8, 0.0]).with(block))?;
    world.add_body(Body::fixed().at([3.6, 2.0, 0.0]).with(block))?;
    let config = CharacterConfig::default();
    let mut character = Character::new(&mut world, config, [0.0; 3])?;
    for _ in 0..45 {
        character.step(&mut world, [3.0, 0.0, 0.0])?;
        world.step()?;
    }
    let stop = 1.6 - f64::from(config.radius);
    probe.near("x", character.position().x, stop, 0.03);
    probe.near("y", character.position().y, 0.2, 0.03);
    probe.near("x of its body", position(&world, character.body())?.x, stop, 0.03);
    Ok(())
}
