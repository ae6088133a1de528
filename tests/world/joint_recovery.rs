//! Joints whose bodies are teleported, turned, kicked or spun, and joints with drives of absurd strength.

use std::f32::consts::PI;

use fastrand::Rng;

use crate::support::*;

const MAX_SPEED: f32 = 400.0;
/// The fastest that a joint takes an error out.
const RECOVERY_SPEED: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Disturbance {
    Teleport,
    Turn,
    TeleportAndTurn,
    HalfTurn,
    Kick,
    Spin,
}

const DISTURBANCES: [Disturbance; 6] = [
    Disturbance::Teleport,
    Disturbance::Turn,
    Disturbance::TeleportAndTurn,
    Disturbance::HalfTurn,
    Disturbance::Kick,
    Disturbance::Spin,
];

const KINDS: [&str; 9] = ["ball", "limited ball", "hinge", "limited hinge", "weld", "slider", "wheel", "rod", "rope"];

/// Random values that are legal in a world, be it planar or not.
struct Dice {
    rng: Rng,
    is_planar: bool,
}

impl Dice {
    /// Evenly spread over the orders of magnitude.
    fn magnitude(&mut self, least: f32, most: f32) -> f32 {
        least * (most / least).powf(self.rng.f32())
    }

    fn signed(&mut self, least: f32, most: f32) -> f32 {
        self.magnitude(least, most) * if self.rng.bool() { 1.0 } else { -1.0 }
    }

    fn direction(&mut self) -> Vec3 {
        let direction = random_rotation(&mut self.rng) * Vec3::X;
        if self.is_planar { direction.with_z(0.0).normalize() } else { direction }
    }

    fn axis(&mut self) -> Vec3 {
        if self.is_planar { Vec3::Z } else { self.direction() }
    }

    fn point(&mut self, least: f32, most: f32) -> DVec3 {
        (self.direction() * self.magnitude(least, most)).as_dvec3()
    }

    fn rotation(&mut self) -> Quat {
        Quat::from_axis_angle(self.axis(), PI * (2.0 * self.rng.f32() - 1.0))
    }

    /// A box that touches nothing, with edges from 5 cm to 1 m, and a density from 30 to 10,000.
    fn body(&mut self, world: &mut World, at: DVec3) -> BodyId {
        let size = [(); 3].map(|()| self.magnitude(0.05, 1.0));
        let geometry = match self.is_planar {
            true => planar::Geometry::rectangle([size[0], size[1]]).into(),
            false => Geometry::cuboid(size),
        };
        let shape = world.shape_of(geometry).mask(0).density(self.magnitude(30.0, 1e4));
        world.add(Body::dynamic().at(at).rotation(self.rotation()).fast_spin(self.rng.u32(..8) == 0).with(shape))
    }

    fn servo(&mut self) -> Servo {
        let stiffness = self.magnitude(1.0, 1e12);
        let servo = Servo::new(stiffness, stiffness * self.magnitude(1e-4, 1.0), self.magnitude(1.0, 1e12));
        if self.rng.bool() { servo.integral(stiffness) } else { servo }
    }

    fn sprung(&mut self, joint: Joint) -> Joint {
        joint.spring(self.magnitude(0.5, 1e4), self.magnitude(0.01, 10.0))
    }

    /// Gives a joint with one main coordinate a motor, a servo or a spring.
    fn driven(&mut self, joint: Joint) -> Joint {
        match self.rng.u32(..4) {
            0 => self.sprung(joint),
            1 => joint.servo(self.servo()).target(self.signed(0.1, 100.0)),
            2 => joint.motor(self.signed(1.0, 1e12), self.magnitude(1.0, 1e12)),
            _ => self.sprung(joint).motor(self.signed(1.0, 1e4), self.magnitude(1.0, 1e12)),
        }
    }
}

/// Bodies and the joints between them.
#[derive(Default)]
struct Rig {
    label: String,
    bodies: Vec<BodyId>,
    /// Each point that two bodies, or the world and a body, have to keep in common: in the frame of each.
    pins: Vec<[(Option<BodyId>, DVec3); 2]>,
    /// The speed that a kick or a spin has given to the fastest point of its body.
    given_speed: f32,
    fastest: f32,
    furthest: f64,
}

impl Rig {
    fn pin(&mut self, world: &World, a: Option<BodyId>, b: BodyId, point: DVec3) {
        let local = |body: Option<BodyId>| match body.map(|id| world.get(id)) {
            Some(seen) => (body, seen.rotation().inverse().as_dquat() * (point - seen.position())),
            None => (None, point),
        };
        self.pins.push([local(a), local(Some(b))]);
    }

    fn widest_gap(&self, world: &World) -> f64 {
        let placed = |(body, point): (Option<BodyId>, DVec3)| match body {
            Some(id) => world.get(id).pose().unwrap().transform_point(point.as_vec3()),
            None => point,
        };
        self.pins.iter().map(|&[a, b]| placed(a).distance(placed(b))).fold(0.0, f64::max)
    }

    /// Joins `b` to `a` by a joint of one of the `KINDS`, with an anchor up to 2.5 m from its centre. Every joint keeps its
    /// bodies within a few metres of each other.
    fn join(
        &mut self,
        world: &mut World,
        dice: &mut Dice,
        kind: usize,
        (a, b): (Option<BodyId>, BodyId),
        drives: bool,
    ) {
        let anchor = world.get(b).position() + dice.point(0.05, 2.5);
        let axis = dice.axis();
        let way = dice.direction();
        let lower = -dice.magnitude(0.01, 1.5);
        let upper = dice.magnitude(0.01, 1.5);
        let axle = if dice.is_planar { Vec3::Z } else { way.any_orthonormal_vector() };
        let other_end = anchor + dice.point(0.2, 2.0);
        let plain = match kind {
            0 => Joint::spherical(a, b, anchor),
            1 => Joint::spherical(a, b, anchor).axis(axis).cone(upper).limits(lower, upper),
            2 => Joint::revolute(a, b, anchor, axis),
            3 => Joint::revolute(a, b, anchor, axis).limits(lower, upper),
            4 => Joint::weld(a, b, anchor),
            5 => Joint::prismatic(a, b, anchor, way).limits(lower, upper),
            6 => Joint::wheel(a, b, anchor, way, axle).limits(lower, upper),
            7 => Joint::distance(a, b, other_end, anchor),
            _ => Joint::distance(a, b, other_end, anchor).limits(0.0, 2.0),
        };
        let joint = match kind {
            _ if !drives => plain,
            0 | 1 if dice.rng.bool() => plain.servo(dice.servo()).target_rotation(dice.rotation()),
            0 | 1 | 4 => dice.sprung(plain),
            6 if dice.rng.bool() => dice.driven(plain).steering(dice.servo(), 0.6).steering_angle(lower),
            7 => dice.driven(plain.limits(0.1, 2.0)),
            _ => dice.driven(plain),
        };
        world.join(joint);
        self.label += &format!(" {},", KINDS[kind]);
        if kind < 4 || (kind == 4 && !drives) {
            self.pin(world, a, b, anchor);
        }
    }

    fn disturb(&mut self, world: &mut World, dice: &mut Dice, disturbance: Disturbance) {
        let mut body = world.edit(self.bodies[dice.rng.usize(..self.bodies.len())]);
        if matches!(disturbance, Disturbance::Teleport | Disturbance::TeleportAndTurn) {
            body.translate(dice.point(0.5, 10.0).as_vec3()).unwrap();
        }
        match disturbance {
            Disturbance::Teleport => {}
            Disturbance::Turn | Disturbance::TeleportAndTurn => body.set_rotation(dice.rotation()).unwrap(),
            Disturbance::HalfTurn => {
                let turned = Quat::from_axis_angle(dice.axis(), PI) * body.get().rotation().unwrap();
                body.set_rotation(turned).unwrap();
            }
            Disturbance::Kick => {
                self.given_speed = dice.magnitude(3.0, MAX_SPEED);
                body.set_velocity(dice.direction() * self.given_speed).unwrap();
            }
            Disturbance::Spin => {
                self.given_speed = dice.magnitude(3.0, 45.0);
                body.set_angular_velocity(dice.axis() * self.given_speed).unwrap();
            }
        }
        self.label += &format!(" {disturbance:?} {:.0}", self.given_speed);
    }
}

fn setting(is_planar: bool, substeps: u32, seed: u64) -> (World, Dice) {
    let mut config = config().with_substeps(substeps);
    config.planar = is_planar;
    (world_with(config), Dice { rng: Rng::with_seed(seed), is_planar })
}

/// Disturbs each rig once, and notes how fast and how far its bodies go. The speed is taken from their positions, since
/// the one that is reported has been capped.
fn shake(world: &mut World, dice: &mut Dice, rigs: &mut [Rig], ticks: u32) {
    world.tick();
    for rig in rigs.iter_mut() {
        let disturbance = DISTURBANCES[dice.rng.usize(..DISTURBANCES.len())];
        rig.disturb(world, dice, disturbance);
    }
    let center =
        |world: &World, id| world.get(id).pose().unwrap().transform_point(world.get(id).mass_properties().center);
    let centers = |world: &World, rig: &Rig| Vec::from_iter(rig.bodies.iter().map(|&id| center(world, id)));
    let mut before = Vec::from_iter(rigs.iter().map(|rig| centers(world, rig)));
    for _ in 0..ticks {
        world.tick();
        for (rig, before) in rigs.iter_mut().zip(&mut before) {
            let now = centers(world, rig);
            for (from, to) in before.iter().zip(&now) {
                rig.fastest = rig.fastest.max(from.distance(*to) as f32 / DT);
                rig.furthest = rig.furthest.max(to.length());
            }
            *before = now;
        }
    }
}

/// Chains that hang from the world. Neighbours differ in mass by up to a million times, and a lever may be 50 times
/// as long as its body.
fn chains(world: &mut World, dice: &mut Dice, count: usize, links: u32, drives: bool) -> Vec<Rig> {
    let mut rigs = Vec::new();
    for index in 0..count {
        let mut rig = Rig { label: format!("rig {index}:"), ..Rig::default() };
        for link in 0..links {
            let at = dice.point(0.1, 1.0);
            let holder = rig.bodies.last().copied();
            let body = dice.body(world, at);
            let kind = if link == 0 { index % KINDS.len() } else { dice.rng.usize(..KINDS.len()) };
            rig.join(world, dice, kind, (holder, body), drives);
            rig.bodies.push(body);
        }
        rigs.push(rig);
    }
    rigs
}

#[track_caller]
fn assert_all_below(rigs: &[Rig], what: &str, value_and_bound: impl Fn(&Rig) -> (f64, f64)) {
    let mut failures = Vec::new();
    for rig in rigs {
        let (value, bound) = value_and_bound(rig);
        if value > bound {
            failures.push(format!("{} {what} is {value}, over {bound}", rig.label));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn assert_within_the_speed_cap(rigs: &[Rig]) {
    assert_all_below(rigs, "its speed", |rig| (rig.fastest.into(), 1.001 * f64::from(MAX_SPEED)));
}

/// In metres: the furthest that one of these joints lets a body get from the one that holds it.
const LINK_REACH: f64 = 2.0 * 2.5 + 2.0 + 2.0;
const LONGEST_TELEPORT: f64 = 10.0;

#[test]
fn every_joint_takes_any_disturbance_out_at_a_bounded_speed() {
    for (is_planar, substeps, count) in [(false, 4, 360), (true, 4, 90), (false, 1, 90)] {
        let (mut world, mut dice) = setting(is_planar, substeps, 1);
        let mut rigs = chains(&mut world, &mut dice, count, 1, false);
        shake(&mut world, &mut dice, &mut rigs, 60);
        // The lock and a limit may both be recovering, and the body falls for a second.
        let own_speed = 2.0 * RECOVERY_SPEED + G;
        assert_all_below(&rigs, "its speed", |rig| (rig.fastest.into(), (rig.given_speed + own_speed).into()));
        // A body that was kicked may still be whirling round, which keeps its joint a little open.
        rigs.retain(|rig| rig.given_speed == 0.0);
        assert_all_below(&rigs, "its gap", |rig| (rig.widest_gap(&world), 0.01 * 16.0 / f64::from(substeps.pow(2))));
    }
}

#[test]
fn no_motor_spring_or_servo_tears_its_own_joint_apart() {
    for (is_planar, count) in [(false, 360), (true, 90)] {
        let (mut world, mut dice) = setting(is_planar, 4, 2);
        let mut rigs = chains(&mut world, &mut dice, count, 1, true);
        shake(&mut world, &mut dice, &mut rigs, 60);
        assert_within_the_speed_cap(&rigs);
        // At the cap on fast spin an anchor 2.5 m out leaves its arc by 0.77 m in a substep, of which 28% is taken out.
        assert_all_below(&rigs, "its gap", |rig| (rig.widest_gap(&world), 0.77 / 0.28));
    }
}

#[test]
fn chains_of_any_joints_masses_and_drives_stay_with_their_hook() {
    for (is_planar, count, drives) in [(false, 90, false), (false, 90, true), (true, 27, true)] {
        let (mut world, mut dice) = setting(is_planar, 4, 3);
        let mut rigs = chains(&mut world, &mut dice, count, 3, drives);
        shake(&mut world, &mut dice, &mut rigs, 60);
        assert_within_the_speed_cap(&rigs);
        // A link that is far lighter than a kicked body cannot stop it at once, and a soft spring is not meant to.
        let reach = |rig: &Rig| 3.0 * LINK_REACH + LONGEST_TELEPORT + f64::from(rig.given_speed) * 0.5;
        assert_all_below(&rigs, "its distance", |rig| (rig.furthest, reach(rig)));
    }
}

#[test]
fn gears_pulleys_and_mouse_joints_stay_within_bounds_too() {
    let (mut world, mut dice) = setting(false, 4, 4);
    let mut rigs = Vec::new();
    for index in 0..120 {
        let [a, b] = [(); 2].map(|()| dice.body(&mut world, DVec3::ZERO));
        let [on_a, on_b] = [(); 2].map(|()| dice.point(0.05, 1.0));
        let ratio = dice.magnitude(0.02, 50.0);
        if index % 3 == 0 {
            let first = Joint::revolute(None, a, on_a, dice.axis());
            let first = world.join(if dice.rng.bool() { dice.driven(first) } else { first });
            let second = match dice.rng.bool() {
                true => Joint::revolute(None, b, on_b, dice.axis()),
                false => Joint::prismatic(None, b, on_b, dice.direction()).limits(-1.0, 1.0),
            };
            let second = world.join(second);
            world.join(Joint::gear(first, second, ratio));
        } else if index % 3 == 1 {
            world.join(Joint::pulley(
                a,
                b,
                [on_a, on_b],
                [[-1.0, 2.0, 0.0], [1.0, 2.0, 0.0]],
                dice.magnitude(0.25, 4.0),
            ));
        } else {
            for (body, anchor) in [(a, on_a), (b, on_b)] {
                let mouse = Joint::mouse(body, anchor, dice.magnitude(1e7, 1e12)).target_point(dice.point(1.0, 10.0));
                world.join(dice.sprung(mouse));
            }
        }
        let label = format!("{} {index}:", ["gear", "pulley", "mouse"][index % 3]);
        rigs.push(Rig { label, bodies: vec![a, b], ..Rig::default() });
    }
    shake(&mut world, &mut dice, &mut rigs, 60);
    assert_within_the_speed_cap(&rigs);
    // A spring of 0.5 Hz lets a kicked body go as far as it would in a third of a second.
    let reach = |rig: &Rig| 3.0 * LONGEST_TELEPORT + f64::from(rig.given_speed) / 3.0;
    assert_all_below(&rigs, "its distance", |rig| (rig.furthest, reach(rig)));
}

#[test]
fn a_ragdoll_whose_one_bone_is_thrown_or_teleported_comes_together_again() {
    let (mut world, mut dice) = setting(false, 4, 5);
    world.set_gravity(Vec3::ZERO).unwrap();
    let skeleton = Skeleton::humanoid(1.8);
    let mut rigs = Vec::new();
    for index in 0..18 {
        let label = format!("doll {index}");
        let doll = world.add_ragdoll(&label, &skeleton, skeleton.bind_poses(Pose::default())).unwrap();
        let mut rig = Rig { label, bodies: doll.assembly().bodies.clone(), ..Rig::default() };
        for (bone, &id) in skeleton.bones().iter().zip(&doll.assembly().bodies) {
            let shape = world.get(id).shapes().next().unwrap();
            world.shape_mut(shape).unwrap().set_mask(0).unwrap();
            if let Some(parent) = bone.parent() {
                rig.pin(&world, Some(rig.bodies[parent]), id, bone.bind_pose().position);
            }
        }
        if index % 2 == 0 {
            world.edit(rig.bodies[0]).translate(dice.direction() * 50.0).unwrap();
        }
        rigs.push(rig);
    }
    shake(&mut world, &mut dice, &mut rigs, 180);
    // Three joints pull on the pelvis, or on the chest.
    assert_all_below(&rigs, "its speed", |rig| (rig.fastest.into(), (rig.given_speed + 3.0 * RECOVERY_SPEED).into()));
    assert_all_below(&rigs, "its gap", |rig| (rig.widest_gap(&world), 0.02));
}

#[test]
fn a_large_error_closes_at_the_recovery_speed_or_half_the_bodys_cap_and_leaves_no_speed() {
    let mut world = weightless();
    let ids = [0, 1, 2, 3].map(|kind| {
        let id = world.add(Body::dynamic());
        world.join(match kind {
            0 => Joint::weld(None, id, [0.0; 3]),
            1 => Joint::prismatic(None, id, [0.0; 3], Vec3::X).limits(-1.0, 0.0),
            2 => Joint::distance(None, id, [-1.0, 0.0, 0.0], [0.0; 3]),
            _ => Joint::spherical(None, id, [0.0; 3]),
        });
        world.edit(id).set_position([20.0, 0.0, 0.0]).unwrap();
        id
    });
    world.edit(ids[3]).set_max_speed(Some(8.0)).unwrap();
    world.run(30);
    for (id, speed) in ids.into_iter().zip([RECOVERY_SPEED, RECOVERY_SPEED, RECOVERY_SPEED, 4.0]) {
        assert_near(world.get(id).position().x, 20.0 - 0.5 * speed, 0.01);
        assert_close(world.get(id).velocity(), [0.0; 3], 1e-3);
    }
}

#[test]
fn a_motor_of_any_strength_turns_its_arm_at_the_cap_on_spin_or_stops_at_its_limit() {
    let mut world = weightless();
    let shape = world.cube().mask(0);
    let mut arms = Vec::new();
    for (speed, torque) in [(1e3, 1e9), (1e12, 1e12)] {
        let [free, limited] = [(); 2].map(|()| world.add(Body::dynamic().with(shape)));
        let motor = |body| Joint::revolute(None, body, [1.0, 0.0, 0.0], Vec3::Z).motor(speed, torque);
        arms.push((free, world.join(motor(free)), world.join(motor(limited).limits(-1.0, 2.0))));
    }
    for _ in 0..60 {
        world.tick();
        for &(arm, _, stopped) in &arms {
            // At 0.2 rad a substep the arm leaves its arc by 2 cm, of which 28% is taken out in each, and it sags too.
            assert_near(world.get(arm).position().distance(DVec3::X), 1.0, 0.1);
            assert!(world.state(stopped).angle.unwrap() < 2.01);
        }
    }
    for (_, running, stopped) in arms {
        assert_near(world.state(running).angle.unwrap(), 60.0 * PI / 4.0, 1.0);
        assert_near(world.state(stopped).angle.unwrap(), 2.0, 0.002);
    }
}

#[test]
fn the_bound_on_speed_is_none_on_force() {
    // Under this weight the joint sags by more than it may take out in a substep.
    let mut world = world_with(config());
    let id = world.add(Body::dynamic().gravity_scale(3000.0));
    let joint = world.join(Joint::spherical(None, id, [0.0; 3]));
    world.edit(id).translate([0.0, -5.0, 0.0]).unwrap();
    world.run(60);
    // A joint rings at a quarter of a cycle a substep.
    let frequency = 0.5 * PI * 4.0 / DT;
    assert_near(world.get(id).position().y, -3000.0 * G / (frequency * frequency), 0.002);
    assert_near(world.state(joint).force.y / world.get(id).mass_properties().mass, 3000.0 * G, 30.0);
}
