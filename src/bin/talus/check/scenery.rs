//! The parts that the checks build their scenes from.

use talus_physics::glam::{DVec3, Vec3};
use talus_physics::{Body, BodyId, Geometry, HeightField, Mesh, Result, Shape, World};

/// The default gravity, in m/s².
pub const GRAVITY: f64 = 9.81;
/// The default rate, in ticks a second.
pub const HZ: f64 = 60.0;
/// The mass of a unit cube at the default density, in kilograms.
pub const CUBE_MASS: f64 = 1000.0;
/// How far a resting contact may be from touching exactly, in metres.
pub const SLOP: f64 = 0.005;

pub fn step(world: &mut World, ticks: u32) -> Result<()> {
    for _ in 0..ticks {
        world.step()?;
    }
    Ok(())
}

pub fn shape(world: &mut World, geometry: Geometry) -> Result<Shape> {
    Ok(Shape::new(world.add_geometry(geometry)?))
}

pub fn cuboid(world: &mut World, size: [f32; 3]) -> Result<Shape> {
    shape(world, Geometry::cuboid(size))
}

pub fn sphere(world: &mut World, radius: f32) -> Result<Shape> {
    shape(world, Geometry::sphere(radius))
}

/// Adds a dynamic unit cube.
pub fn add_cube(world: &mut World, position: [f64; 3]) -> Result<BodyId> {
    let cube = cuboid(world, [1.0; 3])?;
    world.add_body(Body::dynamic().at(position).with(cube))
}

/// Adds a static slab whose top is at y = 0.
pub fn add_floor(world: &mut World) -> Result<BodyId> {
    let slab = cuboid(world, [40.0, 1.0, 40.0])?;
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab))
}

/// Adds a floor, and four walls around the rectangle from the origin to `x = width` and `z = depth`.
pub fn add_tank(world: &mut World, width: f64, depth: f64) -> Result<()> {
    add_floor(world)?;
    let wall = cuboid(world, [8.0; 3])?;
    for center in [[-4.0, 0.0, 0.0], [width + 4.0, 0.0, 0.0], [0.0, 0.0, -4.0], [0.0, 0.0, depth + 4.0]] {
        world.add_body(Body::fixed().at(center).with(wall))?;
    }
    Ok(())
}

/// A closed box about the origin, whose triangles face outward.
pub fn box_mesh(size: [f32; 3]) -> Mesh {
    let mut corners = Vec::new();
    for corner in lattice([2, 2, 2], 1.0) {
        corners.push((corner.as_vec3() - 0.5) * Vec3::from(size));
    }
    let mut triangles = Vec::new();
    for [a, b, c, d] in [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]] {
        triangles.push([a, b, c]);
        triangles.push([a, c, d]);
    }
    Mesh::new(corners, triangles)
}

/// A level height field that reaches from the origin to x = z = 24.
pub fn plateau(height: f32) -> Result<Geometry> {
    Geometry::height_field(&HeightField::new([[height; 17]; 17], [1.5, 1.5]))
}

/// The points of a cubic lattice that starts at the origin. x runs fastest, then z, then y.
pub fn lattice(count: [u32; 3], spacing: f64) -> Vec<DVec3> {
    let mut points = Vec::new();
    for y in 0..count[1] {
        for z in 0..count[2] {
            for x in 0..count[0] {
                points.push(spacing * DVec3::new(x.into(), y.into(), z.into()));
            }
        }
    }
    points
}

pub fn position(world: &World, body: BodyId) -> Result<DVec3> {
    world.body(body)?.position()
}

pub fn velocity(world: &World, body: BodyId) -> Result<Vec3> {
    world.body(body)?.velocity()
}

pub fn mass(world: &World, body: BodyId) -> Result<f64> {
    Ok(world.body(body)?.mass_properties().mass.into())
}

/// The vertical force that a body bears from above or below, summed over its streamed contacts, in newtons.
pub fn load_on(world: &World, body: BodyId) -> f32 {
    let mut load = 0.0;
    for contact in world.contacts() {
        if contact.a.body.id == body || contact.b.body.id == body {
            load += contact.force().y.abs();
        }
    }
    load
}
