//! Seeded trees and loops of joints, with masses from 1 to 10,000 kg.

use crate::support::*;

/// The length of each link.
const LINK: f64 = 1.0;

struct Pin {
    bodies: (Option<BodyId>, BodyId),
    /// The anchor in the frame of each body, or in the world.
    points: [DVec3; 2],
}

struct Network {
    bodies: Vec<BodyId>,
    pins: Vec<Pin>,
}

fn random_direction(rng: &mut fastrand::Rng) -> DVec3 {
    (random_rotation(rng) * Vec3::X).as_dvec3().normalize()
}

impl Network {
    /// Each link starts at the end of an earlier one, or at a fixed point. Each loop is closed by one more link,
    /// between two such places.
    fn random(world: &mut World, rng: &mut fastrand::Rng, root: DVec3, loops: usize) -> Self {
        let mut network = Self { bodies: Vec::new(), pins: Vec::new() };
        let mut ends = vec![(None, root)];
        for index in 0..rng.usize(4..12) {
            let (parent, from) = ends[rng.usize(index.min(1)..ends.len())];
            let to = from + LINK * random_direction(rng);
            let link = network.add_link(world, rng, from, to);
            network.pin(world, rng, (parent, link), from);
            ends.push((Some(link), to));
        }
        for _ in 0..loops {
            rng.shuffle(&mut ends);
            let [(first, from), (second, to)] = [ends[0], ends[1]];
            let link = network.add_link(world, rng, from, to);
            network.pin(world, rng, (first, link), from);
            network.pin(world, rng, (second, link), to);
        }
        network
    }

    fn add_link(&mut self, world: &mut World, rng: &mut fastrand::Rng, from: DVec3, to: DVec3) -> BodyId {
        let half = (0.5 * (to - from)).as_vec3();
        let shape = world.shape_of(Geometry::capsule(-half, half, 0.1)).mask(0);
        let link = world
            .add(Body::dynamic().at(0.5 * (from + to)).mass_override(weighing(1e4_f32.powf(rng.f32()))).with(shape));
        self.bodies.push(link);
        link
    }

    fn pin(&mut self, world: &mut World, rng: &mut fastrand::Rng, bodies: (Option<BodyId>, BodyId), at: DVec3) {
        let (a, b) = bodies;
        let axis = random_direction(rng).as_vec3();
        world.join(match rng.u32(..6) {
            0 => Joint::weld(a, b, at),
            1 => Joint::revolute(a, b, at, axis),
            2 => Joint::revolute(a, b, at, axis).limits(-0.5, 0.8),
            _ => Joint::spherical(a, b, at),
        });
        let points = [a, Some(b)].map(|body| at - body.map_or(DVec3::ZERO, |body| world.get(body).position()));
        self.pins.push(Pin { bodies, points });
    }

    fn widest_gap(&self, world: &World) -> f64 {
        let place = |body: Option<BodyId>, point: DVec3| {
            body.map_or(point, |body| world.get(body).position() + world.get(body).rotation().as_dquat() * point)
        };
        let gap = |pin: &Pin| place(pin.bodies.0, pin.points[0]).distance(place(Some(pin.bodies.1), pin.points[1]));
        self.pins.iter().map(gap).fold(0.0, f64::max)
    }

    /// The energy, as the height by which it would lift the whole network.
    fn energy(&self, world: &World) -> f64 {
        let (mut energy, mut weight) = (0.0, 0.0);
        for body in self.bodies.iter().map(|&id| world.get(id)) {
            let MassProperties { mass, inertia, .. } = body.mass_properties();
            let spin = body.rotation().inverse() * body.angular_velocity();
            energy += 0.5 * f64::from(mass * body.velocity().length_squared() + spin.dot(inertia * spin));
            energy += f64::from(mass * G) * body.position().y;
            weight += f64::from(mass * G);
        }
        energy / weight
    }
}

/// No gap may pass 1% of a link. No network may gain the energy that would lift it by as much.
fn check(seed: u64, loops: usize) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut world = world_with(config());
    let networks: Vec<_> =
        (0..24).map(|i| Network::random(&mut world, &mut rng, 30.0 * f64::from(i) * DVec3::X, loops)).collect();
    let starts: Vec<f64> = networks.iter().map(|network| network.energy(&world)).collect();
    let mut faults = Vec::new();
    for tick in 1..=240 {
        world.run(1);
        for (index, (network, start)) in networks.iter().zip(&starts).enumerate() {
            let (gap, gain) = (network.widest_gap(&world), network.energy(&world) - start);
            if gap > 0.01 * LINK || gain > 0.01 * LINK {
                faults.push(format!("network {index} in tick {tick}: gap {gap:.4}, gain {gain:.4}"));
            }
        }
    }
    assert!(faults.is_empty(), "seed {seed} has {} faults: {:#?}", faults.len(), &faults[..faults.len().min(40)]);
}

#[test]
fn random_trees_have_no_gap_and_gain_no_energy() {
    check(1, 0);
}

#[test]
fn random_loops_have_no_gap_and_gain_no_energy() {
    check(2, 1);
    check(3, 3);
}
