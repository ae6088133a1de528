//! Levels to test on.

use crate::support::*;

/// A square about the origin, `cells` across, that faces up.
pub fn sheet(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Mesh {
    let n = cells + 1;
    let along = |i: u32| cell * (i as f32 - 0.5 * cells as f32);
    let vertices = (0..n * n).map(|i| [along(i % n), height(along(i % n), along(i / n)), along(i / n)]);
    let corners = (0..cells * cells).map(|i| i / cells * n + i % cells);
    Mesh::new(vertices, corners.flat_map(|c| [[c, c + n, c + 1], [c + 1, c + n, c + n + 1]]))
}

pub fn flat(cells: u32, cell: f32) -> Mesh {
    sheet(cells, cell, |_, _| 0.0)
}

/// An outline in x and y that runs left to right, drawn out along z.
pub fn extruded(outline: &[[f32; 2]], width: f32) -> Mesh {
    let vertices = outline.iter().flat_map(|&[x, y]| [[x, y, -0.5 * width], [x, y, 0.5 * width]]);
    Mesh::new(
        vertices,
        (0..outline.len() as u32 - 1).map(|i| 2 * i).flat_map(|c| [[c, c + 1, c + 2], [c + 2, c + 1, c + 3]]),
    )
}

/// Level ground up to x = 0, then steps that climb, then a landing.
pub fn stairs(steps: u32, tread: f32, rise: f32) -> Mesh {
    let risers = (0..steps).flat_map(|i| [0, 1].map(|up| [i as f32 * tread, (i + up) as f32 * rise]));
    let outline: Vec<_> = [[-30.0, 0.0]].into_iter().chain(risers).chain([[30.0, steps as f32 * rise]]).collect();
    extruded(&outline, 40.0)
}

/// A cube whose triangles face inward, or outward.
pub fn room(size: f32, cells: u32, faces_in: bool) -> Mesh {
    let wall = flat(cells, size / cells as f32);
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let turn = Quat::from_rotation_arc(Vec3::Y, normal);
        let first = vertices.len() as u32;
        let offset = normal * size * if faces_in { -0.5 } else { 0.5 };
        vertices.extend(wall.vertices().iter().map(|&vertex| ((turn * vertex + offset) * 1024.0).round() / 1024.0));
        triangles.extend(wall.triangles().iter().map(|corners| corners.map(|index| index + first)));
    }
    Mesh::new(vertices, triangles)
}

pub fn mesh_shape(world: &mut World, mesh: &Mesh) -> Shape {
    world.shape_of(Geometry::mesh(mesh).unwrap())
}

pub fn add_mesh(world: &mut World, mesh: &Mesh) -> BodyId {
    let shape = mesh_shape(world, mesh);
    world.add(Body::fixed().with(shape))
}

/// [`assortment`], with a cylinder and a cone.
pub fn every_shape(world: &mut World, size: f32) -> Vec<Shape> {
    let curved = [Geometry::cylinder(0.4 * size, 0.7 * size), Geometry::cone(0.45 * size, 0.9 * size)];
    [&assortment(world, size)[..], &curved.map(|geometry| world.shape_of(geometry))].concat()
}

pub fn down_at(world: &World, x: f64, z: f64) -> Option<CastHit> {
    world.queries().cast_ray(Ray::new([x, 50.0, z], Vec3::NEG_Y, 100.0), QueryFilter::default()).unwrap()
}
