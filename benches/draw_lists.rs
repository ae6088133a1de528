//! What the host pays in a frame for the draw lists of a thousand bodies and of a million, with ten meshes and two
//! frusta.

use std::time::{Duration, Instant};

use talus_physics::glam::{DMat4, DVec3};
use talus_physics::{Body, DrawLists, Frustum, Geometry, Result, Shape, World, WorldConfig, wgpu};

const MESHES: u32 = 10;
const FRAMES: usize = 11;

/// Returns the median time of a frame's update, after `edit` has run.
fn time_updates(
    world: &mut World,
    lists: &mut DrawLists,
    mut edit: impl FnMut(&mut World) -> Result<()>,
) -> Result<Duration> {
    let frusta = [Frustum::EVERYTHING, Frustum::new(DMat4::from_scale(DVec3::splat(0.01)))];
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        edit(world)?;
        world.step()?;
        let mut encoder = world.device().create_command_encoder(&Default::default());
        let start = Instant::now();
        world.update_draw_lists(&mut encoder, lists, [0.0; 3], &frusta)?;
        times.push(start.elapsed());
        world.queue().submit([encoder.finish()]);
        world.device().poll(wgpu::PollType::wait_indefinitely()).map_err(talus_physics::Error::unsupported)?;
    }
    times.sort_unstable();
    Ok(times[FRAMES / 2])
}

fn main() -> Result<()> {
    for bodies in [1000_u32, 1_000_000] {
        let mut world = World::headless(WorldConfig::default().with_mirror(false).with_gravity([0.0; 3]))?;
        let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?);
        let ids = world.add_bodies((0..bodies).map(|index| {
            let position = [index % 100, index / 100 % 100, index / 10_000].map(|row| 2.0 * f64::from(row));
            Body::dynamic().at(position).velocity([1.0, 0.0, 0.0]).with(cube.material_tag(index % MESHES))
        }))?;
        let mut lists = DrawLists::by_mesh(|shape, _| Some(shape.material_tag()));
        let moving = time_updates(&mut world, &mut lists, |_| Ok(()))?;
        let mut doomed = ids.into_iter().step_by(bodies as usize / FRAMES);
        let removing =
            time_updates(&mut world, &mut lists, |world| doomed.next().map_or(Ok(()), |id| world.remove_body(id)))?;
        println!("{bodies} bodies: {moving:.1?} a frame while they move, and {removing:.1?} if one is removed");
    }
    Ok(())
}
