//! A character among hills, steps, crates and a turntable. W, A, S and D walk, the space bar jumps and C crouches.
//!
//!     cargo run --release --features viewer --example character

use std::collections::HashSet;

use talus_physics::glam::{DVec3, Vec3};
use talus_physics::viewer::{self, Game, Input, Viewer};
use talus_physics::*;

struct Walker {
    character: Character,
    keys: HashSet<char>,
}

impl Game for Walker {
    fn input(&mut self, _: &mut World, input: &Input, _: Ray) -> Result<bool> {
        let &Input::Key(key @ ('w' | 'a' | 's' | 'd' | 'c' | ' '), is_down) = input else { return Ok(false) };
        _ = if is_down { self.keys.insert(key) } else { self.keys.remove(&key) };
        Ok(true)
    }

    fn tick(&mut self, world: &mut World) -> Result<()> {
        let held = |key| f32::from(self.keys.contains(&key));
        if held(' ') > 0.0 {
            self.character.jump(5.0)?;
        }
        self.character.set_crouching(world, held('c') > 0.0)?;
        self.character
            .step(world, 4.0 * Vec3::new(held('d') - held('a'), 0.0, held('s') - held('w')).normalize_or_zero())
    }

    fn focus(&self, world: &World) -> Option<DVec3> {
        Some(world.body(self.character.body()).and_then(BodyRef::interpolated_pose).ok()?.position + DVec3::Y)
    }

    fn status(&self) -> String {
        "W, A, S and D walk. Space jumps. C crouches.".into()
    }
}

fn main() -> Result<()> {
    viewer::run("Character", |device, queue| {
        let mut world = World::new(device, queue, WorldConfig::default())?;
        let height = |x: f32, z: f32| (x.hypot(z) - 10.0).max(0.0) * (0.25 + 0.15 * (0.4 * x).sin() * (0.3 * z).cos());
        let rows = (-40..=40_i8).map(|z| Vec::from_iter((-40..=40_i8).map(|x| height(x.into(), z.into()))));
        let mut shape = |geometry| world.add_geometry(geometry).map(Shape::new);
        let hills = shape(Geometry::height_field(&HeightField::new(rows, [1.0; 2]))?)?;
        let step = shape(Geometry::cuboid([2.0, 0.25, 3.0]))?;
        let cube = shape(Geometry::cuboid([0.7; 3]))?.density(30.0);
        let turntable = shape(Geometry::cylinder(2.5, 0.2))?;
        world.add_body(Body::fixed().at([-40.0, 0.0, -40.0]).with(hills))?;
        world.add_bodies(
            (0..8).map(f64::from).map(|i| Body::fixed().at([0.0, 0.125 + 0.25 * i, -4.0 - 0.5 * i]).with(step)),
        )?;
        world
            .add_bodies((0..9).map(|i| {
                Body::dynamic().at([-4.0, 0.35 + 0.7 * f64::from(i / 3), 0.75 * f64::from(i % 3)]).with(cube)
            }))?;
        world.add_body(Body::kinematic().at([5.0, 0.1, 0.0]).angular_velocity([0.0, 0.7, 0.0]).with(turntable))?;
        let character = Character::new(&mut world, CharacterConfig::default(), [0.0, 0.1, 0.0])?;
        Viewer::new(
            world,
            View::default().looking([0.0, 7.0, 14.0], [0.0, 1.0, 0.0]),
            Walker { character, keys: HashSet::new() },
        )
    })
}
