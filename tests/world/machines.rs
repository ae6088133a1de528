//! Joints that bear heavy loads, and drives that are stiff or strong. The right answer is a rigid one.

use crate::loads::add_box;
use crate::support::*;

pub struct Chain {
    pub links: Vec<BodyId>,
    pub joints: Vec<JointId>,
    pub load: BodyId,
    start: DVec3,
    step: DVec3,
}

impl Chain {
    /// Links of 1 kg from a fixed point, each a `step` long, and a ball of `load` kg at the end of the last.
    pub fn new(
        world: &mut World,
        [start, step]: [[f64; 3]; 2],
        count: u32,
        load: f32,
        joint: impl Fn(Option<BodyId>, BodyId, DVec3) -> Joint,
    ) -> Self {
        let (start, step) = (DVec3::from(start), DVec3::from(step));
        let end = 0.3 * step.as_vec3();
        let capsule = world.shape_of(Geometry::capsule(-end, end, 0.16 * step.length() as f32)).mask(0);
        let link =
            |i| Body::dynamic().at(start + (f64::from(i) + 0.5) * step).mass_override(weighing(1.0)).with(capsule);
        let links = world.add_bodies((0..count).map(link)).unwrap();
        let ball = world.ball();
        let load =
            world.add(Body::dynamic().at(start + f64::from(count) * step).mass_override(weighing(load)).with(ball));
        let (mut joints, mut last) = (Vec::new(), None);
        for (i, &body) in (0..).zip(links.iter().chain([&load])) {
            joints.push(world.join(joint(last, body, start + f64::from(i) * step)));
            last = Some(body);
        }
        Self { links, joints, load, start, step }
    }

    pub fn of_balls(world: &mut World, line: [[f64; 3]; 2], count: u32, load: f32) -> Self {
        Self::new(world, line, count, load, Joint::spherical)
    }

    /// The gaps at all the joints, over the chain's length.
    pub fn stretch(&self, world: &World) -> f64 {
        let (mut gaps, mut last) = (0.0, self.start);
        for &link in &self.links {
            let half = world.get(link).rotation().as_dquat() * (0.5 * self.step);
            gaps += last.distance(world.get(link).position() - half);
            last = world.get(link).position() + half;
        }
        (gaps + last.distance(world.get(self.load).position())) / (self.links.len() as f64 * self.step.length())
    }
}

pub const HANGING: [[f64; 3]; 2] = [[0.0; 3], [0.0, -0.25, 0.0]];
pub const LEVEL: [[f64; 3]; 2] = [[0.0; 3], [0.25, 0.0, 0.0]];
const ARM: [[f64; 3]; 2] = [[0.0; 3], [0.5, 0.0, 0.0]];

fn hinge(a: Option<BodyId>, b: BodyId, at: DVec3) -> Joint {
    Joint::revolute(a, b, at, Vec3::Z)
}

#[test]
fn a_loaded_chain_hangs_still_reports_its_true_force_and_sleeps() {
    for load in [100.0, 1000.0, 1e4] {
        let mut world = world_with(sleepy());
        let chain = Chain::of_balls(&mut world, HANGING, 30, load);
        world.run(25);
        assert!(chain.stretch(&world) < 0.001 && world.top_speed() < 0.001, "{load}: {}", chain.stretch(&world));
        assert_near(world.state(chain.joints[0]).force.y / ((load + 30.0) * G), 1.0, 0.001);
        assert_near(world.state(chain.joints[30]).force.y / (load * G), 1.0, 0.001);
        world.run(60);
        assert!(world.get(chain.load).is_asleep(), "{load}");
    }
}

#[test]
fn a_wrecking_ball_keeps_its_chain_and_its_swing() {
    for load in [1000.0, 1e4] {
        let mut world = world_with(config());
        let chain = Chain::of_balls(&mut world, LEVEL, 30, load);
        let path = world.sample(210, |world| (chain.stretch(world), world.get(chain.load).position().y));
        assert!(path.iter().all(|&(stretch, y)| stretch < 0.005 && y < 0.01), "{load}: {path:?}");
        assert_near(path[150..].iter().map(|&(_, y)| y).fold(f64::MIN, f64::max), 0.0, 0.05 * 7.5);
    }
}

#[test]
fn a_slack_chain_catches_a_falling_ton_and_does_not_throw_it_higher() {
    let mut world = world_with(config());
    let chain = Chain::of_balls(&mut world, [[0.0; 3], [0.15, 0.2, 0.0]], 12, 1000.0);
    let path = world.sample(150, |world| (chain.stretch(world), world.get(chain.load).position().y));
    assert!(path.iter().all(|&(stretch, y)| stretch < 0.01 && y <= 2.4), "{path:?}");
}

#[test]
fn welded_beams_are_stiff() {
    for (count, load) in [(10, 1.0), (12, 50.0), (12, 5000.0)] {
        let mut world = world_with(config());
        let beam = Chain::new(&mut world, ARM, count, load, Joint::weld);
        world.run(90);
        assert_close(world.get(beam.load).position(), [0.5 * f64::from(count), 0.0, 0.0], 0.03);
        assert!(world.top_speed() < 0.01, "{load}");
        let moment = G * 0.5 * count as f32 * (load + 0.5 * count as f32);
        assert_near(world.state(beam.joints[0]).torque.z / moment, 1.0, 0.01);
    }
}

#[test]
fn motors_hold_an_arm_level_and_the_one_that_is_too_weak_gives_its_all() {
    let mut world = world_with(config());
    let arm = Chain::new(&mut world, ARM, 4, 100.0, |a, b, at| hinge(a, b, at).motor(0.0, 2e4));
    world.run(120);
    assert_near(world.get(arm.load).position().y, 0.0, 0.005);

    let shoulder = world.joint(arm.joints[0]).unwrap().definition().motor(0.0, 1040.0);
    world.joint_mut(arm.joints[0]).unwrap().set_definition(shoulder).unwrap();
    world.run(6);
    // The weight's moment is 2,080 N m, and the inertia about the shoulder 410 kg m² and 5.3 for the links.
    assert_near(world.state(arm.joints[0]).torque.z, 1040.0, 5.0);
    assert_near(world.get(arm.load).angular_velocity().z, -0.1 * 1000.0 / 415.3, 0.01);
}

#[test]
fn an_arm_on_servos_is_calm_at_any_gain_and_sags_by_its_torque_over_that() {
    for gain in [1e4, 1e6, 1e9, 1e12] {
        let mut world = world_with(config());
        let servo = Servo::new(gain, 0.2 * gain, 1e5);
        let arm = Chain::new(&mut world, ARM, 5, 10.0, |a, b, at| hinge(a, b, at).servo(servo));
        world.run(100);
        let moment = |links: f32| G * 0.5 * links * (10.0 + 0.5 * links);
        let sag: f32 = (1..=5).map(|links| 0.5 * links as f32 * moment(links as f32) / gain).sum();
        assert_near(-world.get(arm.load).position().y, sag, 0.001 + 0.02 * f64::from(sag));
        assert!(world.top_speed() < 0.002, "{gain}");
    }
}

#[test]
fn limits_are_hard_against_any_motor_under_any_load() {
    for torque in [1e4, 1e6, 1e12] {
        let mut world = world_with(config());
        let arm =
            Chain::new(&mut world, ARM, 3, 200.0, |a, b, at| hinge(a, b, at).limits(-0.3, 0.2).motor(-2.0, torque));
        let angles = |world: &World| arm.joints.iter().map(|&id| world.state(id).angle.unwrap()).collect::<Vec<_>>();
        let path = world.sample(60, angles);
        assert!(path.iter().flatten().all(|&angle| angle > -0.305), "{torque}: {path:?}");
        assert!(path[59].iter().all(|&angle| angle < -0.295) && world.top_speed() < 0.01, "{torque}: {:?}", path[59]);
    }
}

#[test]
fn a_flipper_keeps_to_its_pin() {
    let mut world = world_with(config());
    let flipper = add_box(&mut world, [0.035, 0.0, 0.0], [0.07, 0.007, 0.007], 0.0034);
    world.join(hinge(None, flipper, DVec3::ZERO).limits(-0.5, 1.0).motor(30.0, 1.0));
    let pin = |world: &World| world.get(flipper).pose().unwrap().transform_point([-0.035, 0.0, 0.0]).length();
    let gaps = world.sample(10, pin);
    assert!(gaps.iter().all(|&gap| gap < 0.0007), "{gaps:?}");
}

#[test]
fn a_pendulum_keeps_its_swing() {
    let mut world = world_with(config());
    let bobs = [0.0, 3.0].map(|z| add_box(&mut world, [1.0, 0.0, z], [0.1; 3], 1.0));
    world.join(hinge(None, bobs[0], DVec3::ZERO));
    world.join(Joint::spherical(None, bobs[1], [0.0, 0.0, 3.0]));
    // These are four whole swings, of which the last half is looked at.
    let heights = world.sample(580, |world| bobs.map(|bob| world.get(bob).position().y));
    for bob in 0..2 {
        assert_near(heights[500..].iter().map(|pair| pair[bob]).fold(f64::MIN, f64::max), -0.02, 0.025);
    }
}

#[test]
fn a_light_bridge_bears_a_truck() {
    let mut world = world_with(config());
    let slope = 0.2_f64;
    let at = |i: i32| 0.5 * DVec3::new(f64::from(i) * slope.cos(), -f64::from(i.min(16 - i)) * slope.sin(), 0.0);
    let board = world.shape_of(Geometry::cuboid([0.46, 0.05, 2.0]));
    let mut planks: Vec<BodyId> = Vec::new();
    for i in 0..16 {
        let tilt = Quat::from_rotation_z(slope as f32 * if i < 8 { -1.0 } else { 1.0 });
        let plank = world
            .add(Body::dynamic().at(0.5 * (at(i) + at(i + 1))).rotation(tilt).mass_override(weighing(4.0)).with(board));
        world.join(hinge(planks.last().copied(), plank, at(i)));
        planks.push(plank);
    }
    let far_end = world.join(hinge(None, planks[15], at(16)));
    let truck = add_box(&mut world, (at(8) + 0.85 * DVec3::Y).into(), [1.2, 1.4, 1.2], 3000.0);
    let start = world.get(truck).position().y;
    let path = world.sample(240, |world| world.get(truck).position().y - start);
    assert!(path.iter().all(|&y| (-0.1..=0.0).contains(&y)), "{path:?}");
    let forces = world.sample(60, |world| world.state(far_end).force.y);
    assert_near(forces.iter().sum::<f32>() / 60.0 / (0.5 * 3064.0 * G), 1.0, 0.03);
    for pair in planks.windows(2) {
        let end = |plank, x| world.get(plank).pose().unwrap().transform_point([x, 0.0, 0.0]);
        assert!(end(pair[0], 0.25).distance(end(pair[1], -0.25)) < 0.001);
    }
}

/// Every hinge about the same axis makes the loop redundant three times over.
#[test]
fn a_parallelogram_of_light_bars_lifts_a_ton_by_its_motor() {
    let mut world = world_with(config());
    let bar = world.shape_of(Geometry::cuboid([2.0, 0.05, 0.05])).mask(0);
    let bars = [0.0, 0.5].map(|y| world.add(Body::dynamic().at([1.0, y, 0.0]).mass_override(weighing(1.0)).with(bar)));
    let load = add_box(&mut world, [2.5, 0.25, 0.0], [1.0; 3], 1000.0);
    let motor = world.join(hinge(None, bars[0], DVec3::ZERO).motor(0.5, 1e6));
    world.join(hinge(None, bars[1], 0.5 * DVec3::Y));
    for (y, bar) in [0.0, 0.5].into_iter().zip(bars) {
        world.join(hinge(Some(bar), load, DVec3::new(2.0, y, 0.0)));
    }
    world.run(60);
    let angle = f64::from(world.state(motor).angle.unwrap());
    assert_near(angle, 0.5, 0.02);
    assert_close(world.get(load).position(), [0.5 + 2.0 * angle.cos(), 0.25 + 2.0 * angle.sin(), 0.0], 0.005);
    assert_near(world.state(motor).torque.z, 1001.0 * 10.0 * 2.0 * angle.cos(), 200.0);
}

#[test]
fn of_a_loaded_chain_only_the_weakest_joint_breaks_and_it_takes_no_more_than_its_limit() {
    let mut world = world_with(config());
    let strength = |at: DVec3| if at.y == -1.0 { 2e4 } else { 4e4 };
    let chain =
        Chain::new(&mut world, HANGING, 8, 1000.0, |a, b, at| Joint::spherical(a, b, at).break_force(strength(at)));
    world.run(20);
    world.edit(chain.load).set_velocity([0.0, -5.0, 0.0]).unwrap();
    world.run(2);
    let are_broken: Vec<bool> = chain.joints.iter().map(|&joint| world.joint(joint).is_err()).collect();
    assert_eq!(are_broken, (0..9).map(|joint| joint == 4).collect::<Vec<_>>());
    assert_near(world.get(chain.load).velocity().y, (-5000.0 + 2e4 * DT) / 1004.0 - 2.0 * G * DT, 0.01);
}

#[test]
fn ropes_sliders_and_general_joints_hold_a_load_too() {
    type Make = fn(Option<BodyId>, BodyId, DVec3) -> Joint;
    let kinds: [Make; 4] = [
        |a, b, at| Joint::distance(a, b, at + 0.01 * DVec3::Y, at).limits(0.0, 0.01),
        |a, b, at| Joint::prismatic(a, b, at, Vec3::Y).limits(0.0, 0.1),
        |a, b, at| Joint::spherical(a, b, at).cone(0.5).limits(-0.2, 0.2).servo(Servo::new(10.0, 1.0, 5.0)),
        |a, b, at| Joint::general(a, b, at, Quat::IDENTITY).freedom(Freedom::AboutX, FreedomSettings::FREE),
    ];
    for (kind, make) in kinds.into_iter().enumerate() {
        let mut world = world_with(config());
        let chain = Chain::new(&mut world, HANGING, 8, 2000.0, make);
        world.run(40);
        assert!(world.get(chain.load).position().y > -2.002 && world.top_speed() < 0.005, "kind {kind}");
        assert_near(world.state(chain.joints[0]).force.y / (2008.0 * G), 1.0, 0.005);
    }
}

#[test]
fn a_spring_in_a_loaded_chain_keeps_its_period() {
    let mut world = world_with(config());
    let spring = |a, b, at: DVec3| Joint::prismatic(a, b, at, Vec3::Y).spring_constants(4e4, 0.0);
    let link = |a, b, at: DVec3| if at.y == -0.5 { spring(a, b, at) } else { Joint::spherical(a, b, at) };
    let chain = Chain::new(&mut world, HANGING, 6, 996.0, link);
    // Half a period is 0.497 s, after which it has fallen twice as far as it would hang.
    world.run(30);
    assert_near(world.get(chain.load).position().y, -2.0, 0.03);
    assert!(world.get(chain.load).velocity().length() < 0.1);
}

#[test]
fn joints_that_are_redundant_or_at_odds_stay_calm() {
    for (mass, shortfall) in [(1.0, 0.0), (1.0, 0.05), (1000.0, 0.0), (1000.0, 0.05), (1000.0, 1.0)] {
        let mut world = world_with(config());
        let chain = Chain::new(&mut world, ARM, 4, mass, hinge);
        // The chain is pinned at its far end too, further off than it reaches, and twice.
        let far = Pose::new([2.0 + shortfall, 0.0, 0.0], Quat::IDENTITY);
        for _ in 0..2 {
            world.join(Joint::weld(None, chain.load, DVec3::ZERO).local_frames(far, Pose::default()));
        }
        world.run(90);
        let speeds = world.sample(30, World::top_speed);
        assert!(speeds.iter().all(|&speed| speed < 0.05), "{mass} kg, {shortfall} m: {speeds:?}");
        assert_close(world.get(chain.load).position(), [2.0 + 0.5 * shortfall, 0.0, 0.0], 0.01 + 0.5 * shortfall);
    }
}
