//! Rays on the host and on the GPU, against the same targets.

use talus_physics::{Body, CastHit, Geometry, QueryFilter, Ray, RayBatchOptions, Result, World};

use super::scenery::{box_mesh, plateau, shape};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[("host_rays", host_rays), ("gpu_rays", gpu_rays)];

/// The rays start this high above the targets' origins.
const ALTITUDE: f64 = 5.0;

/// What a ray aims at, and the height at which it must meet it.
struct Target {
    /// The label that the ray's distance has in the check's output.
    quantity: &'static str,
    height: f64,
}

/// Adds the targets, and returns them with a ray for each. One more ray, the last, meets nothing.
fn add_targets(world: &mut World) -> Result<(Vec<Target>, Vec<Ray>)> {
    // Each ray is offset by 0.36 m in x and 0.48 m in z, and so passes 0.6 m from its target's y axis. There a sphere
    // of radius 1 reaches 0.8 m above its centre.
    let kinds = [
        ("distance to sphere", Geometry::sphere(1.0), 0.8),
        ("capsule", Geometry::capsule([0.0; 3], [0.0, 1.0, 0.0], 1.0), 1.8),
        ("box", Geometry::cuboid([2.0, 3.0, 2.0]), 1.5),
        ("cylinder", Geometry::cylinder(1.0, 2.0), 1.0),
        ("mesh", Geometry::mesh(&box_mesh([2.0, 4.0, 2.0]))?, 2.0),
        ("height field", plateau(0.25)?, 0.25),
    ];
    let mut targets = Vec::new();
    let mut rays = Vec::new();
    for (index, (quantity, geometry, height)) in kinds.into_iter().enumerate() {
        let x = 4.0 * index as f64;
        let shape = shape(world, geometry)?;
        world.add_body(Body::fixed().at([x, 0.0, 0.0]).with(shape))?;
        targets.push(Target { quantity, height });
        rays.push(Ray::new([x + 0.36, ALTITUDE, 0.48], [0.0, -1.0, 0.0], 20.0));
    }
    rays.push(Ray::new([2.0, ALTITUDE, 0.0], [0.0, -1.0, 0.0], 20.0));
    Ok((targets, rays))
}

fn compare(probe: &mut Probe, targets: &[Target], hits: &[Option<CastHit>]) {
    for (target, hit) in targets.iter().zip(hits) {
        probe.near(target.quantity, hit.map_or(f32::NAN, |hit| hit.distance), ALTITUDE - target.height, 0.002);
    }
    probe.count("hits", hits.iter().flatten().count(), targets.len());
}

fn host_rays(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let (targets, rays) = add_targets(&mut world)?;
    world.step()?;
    let mut hits = Vec::new();
    for ray in rays {
        hits.push(world.queries().cast_ray(ray, QueryFilter::default())?);
    }
    compare(probe, &targets, &hits);
    Ok(())
}

fn gpu_rays(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let (targets, rays) = add_targets(&mut world)?;
    let batch = world.cast_rays(&rays, RayBatchOptions::default().read_back(true))?;
    world.step()?;
    compare(probe, &targets, batch.hits().unwrap_or_default());
    Ok(())
}
