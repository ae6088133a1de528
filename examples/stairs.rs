//! Ragdolls that are pushed down a flight of stairs, one a second. Drag them, or shoot with F.
//!
//!     cargo run --release --features viewer --example stairs

use std::collections::VecDeque;

use talus_physics::glam::{Quat, Vec3};
use talus_physics::viewer::{self, Game, Viewer};
use talus_physics::*;

const STEPS: u32 = 14;

struct Pusher {
    skeleton: Skeleton,
    dolls: VecDeque<GroupId>,
}

impl Game for Pusher {
    fn tick(&mut self, world: &mut World) -> Result<()> {
        let tick = world.recorded_tick();
        if tick.is_multiple_of(60) {
            let top = Pose::new(
                [1.5 * (tick as f64).sin(), 0.3 * f64::from(STEPS) + 0.1, -0.4 * f64::from(STEPS)],
                Quat::from_rotation_y(tick as f32),
            );
            let states =
                self.skeleton.bind_poses(top).into_iter().map(|pose| BoneState::new(pose, [0.0, 0.0, 3.0], Vec3::ZERO));
            self.dolls.push_back(world.add_ragdoll(&format!("doll {tick}"), &self.skeleton, states)?.assembly().group);
        }
        for doll in self.dolls.drain(..self.dolls.len().saturating_sub(30)) {
            world.remove_group(doll)?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    viewer::run("Stairs", |device, queue| {
        let mut world = World::new(device, queue, WorldConfig::default())?;
        let mut shape = |size| world.add_geometry(Geometry::cuboid(size)).map(Shape::new);
        let floor = shape([200.0, 1.0, 200.0])?;
        let step = shape([6.0, 0.3, 1.2])?.friction(0.1);
        world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
        world.add_bodies(
            (0..STEPS).map(f64::from).map(|i| Body::fixed().at([0.0, 0.15 + 0.3 * i, -0.6 - 0.4 * i]).with(step)),
        )?;
        let pusher = Pusher { skeleton: Skeleton::humanoid(1.8), dolls: VecDeque::new() };
        Viewer::new(world, View::default().looking([8.0, 6.0, 9.0], [0.0, 2.0, -2.0]), pusher)
    })
}
