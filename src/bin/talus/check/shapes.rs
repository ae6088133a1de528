//! The narrow phase: every kind of convex shape comes to rest on every kind of ground.

use std::f32::consts::TAU;

use talus_physics::glam::Vec3;
use talus_physics::{Body, Geometry, Result};

use super::scenery::{SLOP, box_mesh, plateau, position, shape, step};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[
    ("shapes_on_box", on_box),
    ("shapes_on_hull", on_hull),
    ("shapes_on_mesh", on_mesh),
    ("shapes_on_height_field", on_height_field),
    ("capsule_on_capsules", capsule_on_capsules),
];

fn on_box(probe: &mut Probe) -> Result<()> {
    rest_on(probe, Geometry::cuboid([48.0, 2.0, 48.0]))
}

fn on_hull(probe: &mut Probe) -> Result<()> {
    rest_on(probe, prism(7, 30.0, 2.0)?)
}

fn on_mesh(probe: &mut Probe) -> Result<()> {
    rest_on(probe, Geometry::mesh(&box_mesh([48.0, 2.0, 48.0]))?)
}

fn on_height_field(probe: &mut Probe) -> Result<()> {
    rest_on(probe, plateau(1.0)?)
}

/// The hull of a regular prism about the y axis.
fn prism(sides: u16, radius: f32, height: f32) -> Result<Geometry> {
    let mut corners = Vec::new();
    for side in 0..sides {
        let (sine, cosine) = (TAU * f32::from(side) / f32::from(sides)).sin_cos();
        for y in [-0.5 * height, 0.5 * height] {
            corners.push(Vec3::new(radius * cosine, y, radius * sine));
        }
    }
    Geometry::convex_hull(corners)
}

/// Drops one shape of each kind from 5 cm above `ground`, and expects each to rest on it.
///
/// The top of `ground` must be 1 m above the geometry's origin, which puts it at y = 0 here. Every shape reaches 0.5 m
/// below its own origin, and so rests at y = 0.5.
fn rest_on(probe: &mut Probe, ground: Geometry) -> Result<()> {
    let mut world = probe.world()?;
    let ground = shape(&mut world, ground)?;
    world.add_body(Body::fixed().at([0.0, -1.0, 0.0]).with(ground))?;
    // The labels are printed in one row, so only the first names the quantity.
    let kinds = [
        ("y of sphere", Geometry::sphere(0.5)),
        ("capsule", Geometry::capsule([-0.3, 0.0, 0.0], [0.3, 0.0, 0.0], 0.5)),
        ("box", Geometry::cuboid([1.0; 3])),
        ("rounded box", Geometry::cuboid([0.8; 3]).rounded(0.1)),
        ("cylinder", Geometry::cylinder(0.6, 1.0)),
        ("cone", Geometry::cone(0.6, 1.0)),
        ("small hull", prism(5, 0.6, 1.0)?),
        // With 40 sides, an overlap with the box or the hull is enough work to go to `narrow/large_hulls`.
        ("large hull", prism(40, 0.6, 1.0)?),
    ];
    let mut bodies = Vec::new();
    for (index, (quantity, geometry)) in kinds.into_iter().enumerate() {
        let shape = shape(&mut world, geometry)?;
        let body = Body::dynamic().at([2.0 + 2.0 * index as f64, 0.55, 2.2]).with(shape);
        bodies.push((quantity, world.add_body(body)?));
    }
    step(&mut world, 30)?;
    for (quantity, body) in bodies {
        probe.near(quantity, position(&world, body)?.y, 0.5, 2.0 * SLOP);
    }
    Ok(())
}

/// A capsule lies across two rails, which are the shapes of one body, at the sum of the radii above them.
fn capsule_on_capsules(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let rail = shape(&mut world, Geometry::capsule([0.0, 0.0, -2.0], [0.0, 0.0, 2.0], 0.2))?;
    let log = shape(&mut world, Geometry::capsule([-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], 0.3))?;
    world.add_body(Body::fixed().with(rail.at([-1.0, 0.0, 0.0])).with(rail.at([1.0, 0.0, 0.0])))?;
    let body = world.add_body(Body::dynamic().at([0.0, 0.55, 0.0]).with(log))?;
    step(&mut world, 30)?;
    probe.near("y", position(&world, body)?.y, 0.5, 2.0 * SLOP);
    Ok(())
}
