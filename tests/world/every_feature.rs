//! A world with a little of everything, and seeded edits to it.

use talus_physics::scene::{Scene, Script};

use crate::support::*;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

pub fn start(change: impl FnOnce(&mut WorldConfig)) -> (World, Script) {
    let scene = Scene::load(format!("{FIXTURES}/everything.yaml")).unwrap();
    let mut config = scene.config();
    config.sleep_events = true;
    change(&mut config);
    let mut world = world_with(config);
    let script = scene.build(&mut world).unwrap();
    (world, script)
}

/// After 40 ticks, with the edits of the next queued.
pub fn under_way(change: impl FnOnce(&mut WorldConfig)) -> (World, Player) {
    let (mut world, mut script) = start(change);
    for step in 1..=40 {
        script.play(&mut world, step).unwrap();
        world.tick();
    }
    script.play(&mut world, 41).unwrap();
    drop(world.drain_events());
    let player = Player::new(&mut world, &script);
    (world, player)
}

/// Its edits depend on its input and its earlier edits alone.
#[derive(Clone)]
pub struct Player {
    own: Vec<(BodyId, GeometryId)>,
    ground: GeometryId,
    sleeper: BodyId,
    water: ParticlesId,
}

impl Player {
    pub fn new(world: &mut World, script: &Script) -> Self {
        let shape = world.get(script.body("ground").unwrap()).shapes().next().unwrap();
        let water = script.named_particles().last().unwrap().1.set();
        Self {
            own: Vec::new(),
            ground: world.shape(shape).unwrap().geometry(),
            sleeper: script.body("sleeper").unwrap(),
            water,
        }
    }

    pub fn edit(&mut self, world: &mut World, input: u64) {
        let mut rng = fastrand::Rng::with_seed(input);
        let place = DVec3::new(12.0 * rng.f64() - 2.0, 1.5 + rng.f64(), 3.0 * rng.f64());
        self.own.retain(|&(body, _)| world.body_mut(body).is_ok());
        let pick = rng.usize(..self.own.len().max(1));
        match (rng.u32(..14), self.own.get(pick).copied()) {
            (0..3, Some((body, geometry))) if self.own.len() > 6 => {
                world.remove_body(body).and(world.remove_geometry(geometry)).unwrap();
                self.own.swap_remove(pick);
            }
            (3, Some((body, _))) => world.edit(body).apply_impulse([0.0, 500.0, 90.0]).unwrap(),
            (4, Some((body, _))) => world.edit(body).set_position(place).unwrap(),
            (5, Some((body, _))) => _ = world.join(Joint::spherical(None, body, place).break_force(4e3)),
            (6, Some((body, _))) => _ = world.set_pair_ignored(body, self.sleeper, rng.bool()),
            (7, _) => world.set_heights(self.ground, [1, 1], &[[0.2 * rng.f32()]]).unwrap(),
            (8, _) => _ = world.particles_mut(self.water).unwrap().spawn([Particle::at(place).lifetime(0.5)]).unwrap(),
            (9, _) if rng.u32(..6) == 0 => {
                _ = world.body_mut(self.sleeper).and_then(|mut body| body.apply_force([9e3, 0.0, 0.0]))
            }
            (10..13, _) => {
                let geometry = world.add_geometry(prism(0.4, 0.5, rng.u32(3..8))).unwrap();
                self.own.push((world.add(Body::dynamic().at(place).with(Shape::new(geometry).events(true))), geometry));
            }
            _ => {}
        }
    }
}

/// All that a game can read of the last tick.
pub fn outcome(world: &World) -> String {
    let joints: Vec<_> = world.joints().map(|joint| (joint.id(), joint.state())).collect();
    let counts: Vec<_> = world.particle_sets().map(|set| world.particles(set).unwrap().count()).collect();
    let (states, contacts): (Vec<_>, Vec<_>) = (world.body_states().collect(), world.contacts().collect());
    format!("{:?} {states:?} {joints:?} {counts:?} {contacts:?}", world.hash(world.finished_tick()).unwrap())
}
