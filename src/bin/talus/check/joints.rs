//! Each kind of joint, with its motors, springs and limits.

use std::f64::consts::TAU;

use talus_physics::glam::{DVec3, Vec3};
use talus_physics::{Body, EventKind, Joint, JointId, Result, Servo, World};

use super::scenery::{CUBE_MASS, GRAVITY, SLOP, add_cube, cuboid, position, sphere, step, velocity};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[
    ("spherical_joint", spherical),
    ("cone_limit", cone_limit),
    ("revolute_joint", revolute),
    ("prismatic_joint", prismatic),
    ("distance_joint", distance),
    ("weld_joint", weld),
    ("wheel_joint", wheel),
    ("mouse_joint", mouse),
    ("pulley_joint", pulley),
    ("gear_joint", gear),
    ("joint_breaking", breaking),
];

/// A force or a torque that no motor here needs all of.
const AMPLE: f32 = 1e6;
/// Gravity stretches a spring of 2 Hz by g/ω², whatever the mass.
const SAG_AT_2_HZ: f64 = GRAVITY / (2.0 * TAU * 2.0 * TAU);

fn angle(world: &World, joint: JointId) -> Result<f32> {
    Ok(world.joint(joint)?.state()?.angle.unwrap_or(f32::NAN))
}

fn translation(world: &World, joint: JointId) -> Result<f32> {
    Ok(world.joint(joint)?.state()?.translation.unwrap_or(f32::NAN))
}

/// A pendulum of 1 m passes its lowest point after half a second, with all of its potential energy made kinetic.
fn spherical(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let start = DVec3::new(f64::sin(0.3), -f64::cos(0.3), 0.0);
    let ball = sphere(&mut world, 0.25)?;
    let bob = world.add_body(Body::dynamic().at(start).with(ball))?;
    world.add_joint(Joint::spherical(None, bob, [0.0; 3]))?;
    step(&mut world, 30)?;
    // The ball turns as it swings, which adds 2r²/5 to its inertia per unit of mass.
    let speed = (2.0 * GRAVITY * (1.0 + start.y) / (1.0 + 0.4 * 0.25 * 0.25)).sqrt();
    probe.near_percent("velocity", velocity(&world, bob)?.x, -speed, 3.0);
    probe.near("length", position(&world, bob)?.length(), 1.0, SLOP);
    Ok(())
}

/// A level arm of 1 m drops to the edge of its cone.
fn cone_limit(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let cube = add_cube(&mut world, [1.0, 0.0, 0.0])?;
    world.add_joint(Joint::spherical(None, cube, [0.0; 3]).axis(Vec3::X).cone(0.3))?;
    step(&mut world, 45)?;
    probe.near("y", position(&world, cube)?.y, -f64::sin(0.3), 0.02);
    Ok(())
}

/// A motor turns a hinge at its speed or up to its limit, and a critically damped servo brings one to its target.
fn revolute(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let mut hinge_at = |x: f64| -> Result<Joint> {
        Ok(Joint::revolute(None, add_cube(&mut world, [x, 0.0, 0.0])?, [x, 0.0, 0.0], Vec3::Z))
    };
    let inertia = CUBE_MASS as f32 / 6.0;
    let driven = hinge_at(0.0)?.motor(2.0, AMPLE);
    let limited = hinge_at(3.0)?.motor(2.0, 2000.0).limits(-0.5, 0.5);
    let steered = hinge_at(6.0)?.servo(Servo::new(400.0 * inertia, 40.0 * inertia, AMPLE)).target(1.0);
    let joints = world.add_joints([driven, limited, steered])?;
    step(&mut world, 45)?;
    probe.near_percent("angle by motor", angle(&world, joints[0])?, 2.0 * 0.75, 3.0);
    probe.near("at limit", angle(&world, joints[1])?, 0.5, 0.02);
    probe.near("by servo", angle(&world, joints[2])?, 1.0, 0.02);
    Ok(())
}

/// On a rail that slopes by 3 in 5 a body accelerates at 0.6 g, unless a limit or a motor holds it.
fn prismatic(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let mut rail_at = |z: f64| -> Result<Joint> {
        Ok(Joint::prismatic(None, add_cube(&mut world, [0.0, 0.0, z])?, [0.0, 0.0, z], [0.8, -0.6, 0.0]))
    };
    let rails = [rail_at(0.0)?, rail_at(3.0)?.limits(0.0, 0.2), rail_at(6.0)?.motor(-1.0, AMPLE)];
    let joints = world.add_joints(rails)?;
    step(&mut world, 30)?;
    probe.near_percent("travel", translation(&world, joints[0])?, 0.6 * GRAVITY / 8.0, 3.0);
    probe.near("at limit", translation(&world, joints[1])?, 0.2, 2.0 * SLOP);
    probe.near_percent("by motor", translation(&world, joints[2])?, -0.5, 4.0);
    Ok(())
}

/// A rod bears the weight that hangs from it, a spring sags, and a slack rope runs out to its length.
fn distance(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let mut hanger_at = |x: f64| -> Result<Joint> {
        Ok(Joint::distance(None, add_cube(&mut world, [x, 0.0, 0.0])?, [x, 1.0, 0.0], [x, 0.0, 0.0]))
    };
    let hangers = [hanger_at(0.0)?, hanger_at(3.0)?.spring(2.0, 1.0), hanger_at(6.0)?.limits(0.0, 1.3)];
    let joints = world.add_joints(hangers)?;
    step(&mut world, 45)?;
    let drop_of = |joint: JointId| -> Result<f64> { Ok(-position(&world, world.joint(joint)?.bodies().1)?.y) };
    probe.near_percent("force of rod", world.joint(joints[0])?.state()?.force.length(), CUBE_MASS * GRAVITY, 2.0);
    probe.near_percent("sag of spring", drop_of(joints[1])?, SAG_AT_2_HZ, 5.0);
    probe.near("drop on rope", drop_of(joints[2])?, 0.3, 2.0 * SLOP);
    Ok(())
}

/// A weld holds a cube out on an arm of 0.5 m, against the moment of its weight.
fn weld(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let cube = add_cube(&mut world, [0.5, 0.0, 0.0])?;
    let joint = world.add_joint(Joint::weld(None, cube, [0.0; 3]))?;
    step(&mut world, 30)?;
    probe.near("y", position(&world, cube)?.y, 0.0, 2.0 * SLOP);
    probe.near_percent("torque", world.joint(joint)?.state()?.torque.length(), 0.5 * CUBE_MASS * GRAVITY, 2.0);
    Ok(())
}

/// A wheel hangs on its suspension while its motor spins it.
fn wheel(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let wheel = add_cube(&mut world, [0.0; 3])?;
    world.add_joint(Joint::wheel(None, wheel, [0.0; 3], Vec3::Y, Vec3::X).spring(2.0, 1.0).motor(3.0, AMPLE))?;
    step(&mut world, 45)?;
    probe.near_percent("sag", -position(&world, wheel)?.y, SAG_AT_2_HZ, 5.0);
    probe.near_percent("spin", world.body(wheel)?.angular_velocity()?.x, 3.0, 2.0);
    Ok(())
}

/// The mouse joint's spring of 5 Hz has settled long before half a second.
fn mouse(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cube = add_cube(&mut world, [0.0; 3])?;
    let target = DVec3::new(0.3, 0.2, -0.1);
    world.add_joint(Joint::mouse(cube, [0.0; 3], AMPLE).target_point(target))?;
    step(&mut world, 30)?;
    probe.between("distance to target", position(&world, cube)?.distance(target), 0.0, 0.01);
    Ok(())
}

/// Atwood's machine with masses of 1 and 3 accelerates at g/2.
fn pulley(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let cube = cuboid(&mut world, [1.0; 3])?;
    let light = world.add_body(Body::dynamic().with(cube))?;
    let heavy = world.add_body(Body::dynamic().at([3.0, 0.0, 0.0]).with(cube.density(3000.0)))?;
    world.add_joint(Joint::pulley(
        light,
        heavy,
        [[0.0; 3], [3.0, 0.0, 0.0]],
        [[0.0, 5.0, 0.0], [3.0, 5.0, 0.0]],
        1.0,
    ))?;
    step(&mut world, 30)?;
    probe.near_percent("velocity of the light", velocity(&world, light)?.y, GRAVITY / 4.0, 2.0);
    probe.near_percent("of the heavy", velocity(&world, heavy)?.y, -GRAVITY / 4.0, 2.0);
    Ok(())
}

/// A gear of ratio 2 turns the second hinge back by half the angle of the first.
fn gear(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let pinion = add_cube(&mut world, [0.0; 3])?;
    let wheel = add_cube(&mut world, [3.0, 0.0, 0.0])?;
    let driver = world.add_joint(Joint::revolute(None, pinion, [0.0; 3], Vec3::Z).motor(2.0, AMPLE))?;
    let driven = world.add_joint(Joint::revolute(None, wheel, [3.0, 0.0, 0.0], Vec3::Z))?;
    world.add_joint(Joint::gear(driver, driven, 2.0))?;
    step(&mut world, 30)?;
    probe.near_percent("angle of the driver", angle(&world, driver)?, 1.0, 4.0);
    probe.near_percent("of the driven", angle(&world, driven)?, -0.5, 4.0);
    Ok(())
}

/// A joint that can bear half a cube's weight breaks within three ticks. One that can bear three times it holds.
fn breaking(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let weight = (CUBE_MASS * GRAVITY) as f32;
    let dropped = add_cube(&mut world, [0.0; 3])?;
    let held = add_cube(&mut world, [3.0, 0.0, 0.0])?;
    world.add_joint(Joint::spherical(None, dropped, [0.0, 1.0, 0.0]).break_force(0.5 * weight))?;
    world.add_joint(Joint::spherical(None, held, [3.0, 1.0, 0.0]).break_force(3.0 * weight))?;
    step(&mut world, 30)?;
    let breaks = world.drain_events().filter(|event| matches!(event.kind, EventKind::JointBreak(_))).count();
    probe.count("breaks", breaks, 1);
    probe.between("speed of the dropped", -velocity(&world, dropped)?.y, 0.45 * GRAVITY, 0.51 * GRAVITY);
    probe.near("y of the held", position(&world, held)?.y, 0.0, SLOP);
    Ok(())
}
