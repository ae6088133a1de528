//! A user's program, for `scripts/package`: it brings its own wgpu.

use talus_physics::{Body, Geometry, Shape, World, WorldConfig};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut world = World::new(&device, &queue, WorldConfig::default())?;
    let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?);
    world.add_body(Body::fixed().with(cube))?;
    let id = world.add_body(Body::dynamic().at([0.0, 1.5, 0.0]).with(cube))?;
    for _ in 0..40 {
        world.step()?;
    }
    let height = world.body(id)?.position()?.y;
    println!("A cube on a cube rests at {height:.3} m.");
    assert!((height - 1.0).abs() < 0.01);
    Ok(())
}
