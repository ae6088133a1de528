//! A car on a plank bridge. W and S drive, A and D steer, and B puts it back at the start.
//!
//!     cargo run --release --features viewer --example bridge

use talus_physics::glam::{DVec3, Quat};
use talus_physics::viewer::{self, Game, Input, Viewer};
use talus_physics::*;

const START: Pose = Pose { position: DVec3::new(0.0, 0.8, -13.0), rotation: Quat::IDENTITY };

struct Driver {
    car: Car,
    speed: f32,
    steering: f32,
}

impl Game for Driver {
    fn input(&mut self, world: &mut World, input: &Input, _: Ray) -> Result<bool> {
        match *input {
            Input::Key(key @ ('w' | 's'), is_down) => {
                self.speed = f32::from(is_down) * if key == 'w' { 8.0 } else { -5.0 }
            }
            Input::Key(key @ ('a' | 'd'), is_down) => {
                self.steering = f32::from(is_down) * if key == 'a' { 0.4 } else { -0.4 }
            }
            Input::Key('b', true) => world.body_mut(self.car.chassis())?.respawn_assembly(START)?,
            _ => return Ok(false),
        }
        self.car.drive(world, self.speed, self.steering).map(|()| true)
    }

    fn focus(&self, world: &World) -> Option<DVec3> {
        Some(world.body(self.car.chassis()).and_then(BodyRef::interpolated_pose).ok()?.position)
    }

    fn status(&self) -> String {
        "W and S drive. A and D steer. B goes back.".into()
    }
}

fn main() -> Result<()> {
    viewer::run("Bridge", |device, queue| {
        let mut world = World::new(device, queue, WorldConfig::default().with_substeps(8))?;
        let mut shape = |size| world.add_geometry(Geometry::cuboid(size)).map(Shape::new);
        let river = shape([400.0, 1.0, 400.0])?;
        let bank = shape([30.0, 6.0, 30.0])?;
        let cube = shape([0.6; 3])?.density(40.0);
        world.add_body(Body::fixed().at([0.0, -6.5, 0.0]).with(river))?;
        world.add_bodies([-23.0, 23.0].map(|z| Body::fixed().at([0.0, -3.0, z]).with(bank)))?;
        world.add_bodies((0..24).map(|i| {
            Body::dynamic().at([0.62 * f64::from(i % 6) - 1.5, 0.3 + 0.6 * f64::from(i / 6), 14.0]).with(cube)
        }))?;
        world.add_bridge("bridge", &Bridge::new([0.0, -0.06, -8.0], [0.0, -0.06, 8.0], 24).width(4.0))?;
        let car = world.add_car("car", &CarDesign::default(), START)?;
        Viewer::new(
            world,
            View::default().looking([-12.0, 8.0, -14.0], [0.0; 3]),
            Driver { car, speed: 0.0, steering: 0.0 },
        )
    })
}
