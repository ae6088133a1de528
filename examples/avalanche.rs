//! A slab of boulders lets go on a mountainside. Only one is read back, so the host has no more to do for a million.
//!
//!     cargo run --release --features viewer --example avalanche -- --bodies 100000

use talus_physics::glam::Vec3;
use talus_physics::viewer::{self, Game, Viewer};
use talus_physics::*;

const LAYERS: u32 = 8;
/// The height field's cells along a side.
const CELLS: u8 = 48;

/// Shows the speed of the one boulder that is mirrored.
struct Speedometer {
    boulder: Option<BodyId>,
    speed: f32,
}

impl Game for Speedometer {
    fn tick(&mut self, world: &mut World) -> Result<()> {
        if let Some(boulder) = self.boulder {
            self.speed = world.body(boulder)?.velocity()?.length();
        }
        Ok(())
    }

    fn status(&self) -> String {
        format!("The first boulder moves at {:.1} m/s.", self.speed)
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let bodies: u32 = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => 4000,
        [flag, count] if flag == "--bodies" => count.parse()?,
        _ => return Err("the one flag is --bodies N".into()),
    };
    let side = (bodies as f32 / LAYERS as f32).sqrt().ceil().max(4.0);
    let width = 5.0 * side;
    // From 0 to 1 across the map: a slope, with ribs, that runs out into a bowl.
    let ground = move |x: f32, z: f32| {
        width * (0.55 * (z - 0.75).powi(2) + 0.5 * (x - 0.5).powi(2) + 0.006 * (25.0 * x).sin() * (9.0 * z).cos())
    };

    Ok(viewer::run("Avalanche", |device, queue| {
        let mut config = WorldConfig::default();
        config.mirror = false;
        let mut world = World::new(device, queue, config)?;
        world.reserve(Capacity::for_heap(bodies))?;
        let along = || (0..=CELLS).map(|cell| f32::from(cell) / f32::from(CELLS));
        let field = HeightField::new(
            along().map(|z| Vec::from_iter(along().map(|x| ground(x, z)))),
            [width / f32::from(CELLS); 2],
        );
        let mut shape = |geometry| world.add_geometry(geometry).map(|id| Shape::new(id).friction(0.25));
        let mountain = shape(Geometry::height_field(&field)?)?;
        let rocks = [
            shape(Geometry::cuboid([0.9; 3]))?,
            shape(Geometry::sphere(0.5))?,
            shape(Geometry::cuboid([1.0, 0.6, 0.8]))?,
        ];
        world.add_body(Body::fixed().with(mountain))?;
        let boulders = world.add_bodies((0..bodies).map(|i| {
            let [x, z] = [i / LAYERS % side as u32, i / LAYERS / side as u32].map(|row| 0.25 * row as f32 / side);
            let x = x + 0.375;
            let z = z + 0.03;
            Body::dynamic()
                .at(Vec3::new(x * width, ground(x, z) + 1.5 + 1.1 * (i % LAYERS) as f32, z * width))
                .always_mirrored(i == 0)
                .with(rocks[i as usize % 3])
        }))?;
        Viewer::new(
            world,
            View::default().looking(Vec3::new(0.9, 0.6, 1.3) * width, Vec3::new(0.47, 0.12, 0.42) * width),
            Speedometer { boulder: boulders.first().copied(), speed: 0.0 },
        )
    })?)
}
