//! A small game, played headless with ticks in flight: picking by ray, damage by hit, scoring by sensor.
//!
//! Crates stand on a table with a pit behind it. Each turn the player picks one with a ray and throws a
//! ball at it. A crate that takes too much damage breaks, and one that falls into the pit scores.
//!
//!     cargo run --release --example skittles

use std::collections::HashMap;

use talus_physics::glam::{DVec3, Vec3};
use talus_physics::{Body, BodyId, EventKind, Geometry, QueryFilter, Ray, Result, Shape, World, WorldConfig};

const CRATE: u32 = 2;
const EYE: DVec3 = DVec3::new(0.0, 1.0, 8.0);
/// The impulse in N·s that a crate survives.
const TOUGHNESS: f32 = 900.0;

#[derive(Debug, Default)]
struct Score {
    thrown: u32,
    sunk: u32,
    broken: u32,
}

struct Game {
    world: World,
    ball: Shape,
    damage: HashMap<BodyId, f32>,
    score: Score,
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World::headless(WorldConfig::default())?;
        let mut shape = |geometry| world.add_geometry(geometry).map(Shape::new);
        let table = shape(Geometry::cuboid([12.0, 1.0, 3.0]))?;
        let pit = shape(Geometry::cuboid([80.0, 4.0, 80.0]))?;
        let cube = shape(Geometry::cuboid([0.8; 3]))?;
        let ball = shape(Geometry::sphere(0.3))?.density(2500.0);
        world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(table))?;
        world.add_body(Body::fixed().at([0.0, -6.0, 0.0]).with(pit.sensor(true).mask(CRATE)))?;

        let cube = cube.density(150.0).category(CRATE).hit_events(Some(2.0));
        let place = |i: i32| [2.0 * f64::from(i % 5) - 4.0, 0.4 + 0.8 * f64::from(i / 5), 0.0];
        let crates = world.add_bodies((0..15).map(|i| Body::dynamic().at(place(i)).asleep(true).with(cube)))?;
        Ok(Self { world, ball, damage: crates.into_iter().map(|id| (id, 0.0)).collect(), score: Score::default() })
    }

    /// Throws at the crate under the cursor, if there is one.
    fn throw(&mut self, cursor: f32) -> Result<()> {
        let ray = Ray::new(EYE, [cursor, -0.4, -8.0], 50.0);
        if let Some(hit) = self.world.queries().cast_ray(ray, QueryFilter::default().mask(CRATE))? {
            let velocity = (hit.point - EYE).as_vec3().normalize() * 22.0 + Vec3::Y * 2.0;
            self.world.add_body(Body::dynamic().at(EYE).velocity(velocity).lifetime(3.0).with(self.ball))?;
            self.score.thrown += 1;
        }
        Ok(())
    }

    /// Events come a few ticks late, so a crate that one names may have gone already.
    fn react(&mut self) -> Result<()> {
        for event in self.world.drain_events() {
            match event.kind {
                EventKind::Hit(hit) => {
                    for id in [hit.a.body.id, hit.b.body.id] {
                        let Some(damage) = self.damage.get_mut(&id) else { continue };
                        *damage += hit.impulse;
                        if *damage > TOUGHNESS {
                            self.score.broken += self.retire(id)?;
                        }
                    }
                }
                EventKind::SensorBegin(_, visitor) => self.score.sunk += self.retire(visitor.body.id)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns 1 if the crate was still in play.
    fn retire(&mut self, id: BodyId) -> Result<u32> {
        self.damage.remove(&id).map_or(Ok(0), |_| self.world.remove_body(id).map(|()| 1))
    }
}

fn play() -> Result<Score> {
    let mut game = Game::new()?;
    for frame in 0..600_u64 {
        if frame % 60 == 10 {
            game.throw(2.0 * (frame / 60 % 5) as f32 - 4.0 + 0.33 * (frame / 60 % 2) as f32)?;
        }
        let mut encoder = game.world.device().create_command_encoder(&Default::default());
        let tick = game.world.record_step(&mut encoder)?;
        game.world.queue().submit([encoder.finish()]);
        // A real game's display would pace it, and it would only poll.
        game.world.wait(tick.saturating_sub(3))?;
        game.react()?;
    }
    Ok(game.score)
}

fn main() -> Result<()> {
    let Score { thrown, sunk, broken } = play()?;
    println!("{thrown} balls thrown: {sunk} crates sunk and {broken} broken");
    Ok(())
}

#[test]
fn the_game_picks_damages_and_scores() {
    let score = play().unwrap();
    assert!(score.thrown >= 5 && score.sunk > 0 && score.broken > 0, "{score:?}");
}
