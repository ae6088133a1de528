//! The meshes that geometries are drawn with.

use std::f32::consts::PI;

use crate::support::*;

fn corners(mesh: &SurfaceMesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.positions[index as usize]))
}

#[test]
fn every_solid_has_its_kind_its_volume_and_outward_unit_normals() {
    let mut world = weightless();
    let [start, end] = [Vec3::new(1.0, 2.0, 0.0), Vec3::new(3.0, 2.0, 0.0)];
    let tetrahedron = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner + 5.0);
    // Facets of 18 degrees cut up to 5% off a ball.
    for (geometry, kind, volume, tolerance) in [
        (Geometry::cuboid([1.0, 2.0, 3.0]), GeometryKind::Cuboid, 6.0, 1e-5),
        (Geometry::convex_hull(tetrahedron).unwrap(), GeometryKind::ConvexHull, 1.0 / 6.0, 1e-4),
        (Geometry::cuboid([1.0; 3]).rounded(0.2), GeometryKind::Cuboid, 2.2 + (0.12 + 0.032 / 3.0) * PI, 0.02),
        (Geometry::sphere(2.0), GeometryKind::Sphere, 32.0 / 3.0 * PI, 0.05),
        (Geometry::capsule(start, end, 0.5), GeometryKind::Capsule, 2.0 / 3.0 * PI, 0.05),
        (Geometry::cylinder(1.0, 2.0), GeometryKind::Cylinder, 2.0 * PI, 0.05),
        (Geometry::cone(1.0, 3.0), GeometryKind::Cone, PI, 0.05),
    ] {
        let id = world.add_geometry(geometry).unwrap();
        let geometry = world.geometry(id).unwrap();
        let (mesh, bounds) = (geometry.surface(), geometry.bounds());
        assert_eq!(geometry.kind(), kind);
        let inside = mesh.positions.iter().sum::<Vec3>() / mesh.positions.len() as f32;
        let enclosed: f32 = corners(&mesh).map(|[a, b, c]| (a - inside).dot((b - a).cross(c - a)) / 6.0).sum();
        assert_near(enclosed / volume, 1.0, tolerance);
        for (&position, &normal) in mesh.positions.iter().zip(&mesh.normals) {
            assert!(normal.is_normalized() && normal.dot(position - inside) > 0.0, "{kind:?}");
            assert!(position.as_dvec3().clamp(bounds.min, bounds.max).distance(position.into()) < 1e-5, "{kind:?}");
        }
    }
}

#[test]
fn the_side_of_a_cylinder_is_smooth_and_a_cube_has_24_vertices() {
    let mut world = weightless();
    let cylinder = world.add_geometry(Geometry::cylinder(2.0, 1.0)).unwrap();
    let mesh = world.geometry(cylinder).unwrap().surface();
    for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        assert!(normal.y.abs() > 0.9999 || normal.distance(position.with_y(0.0).normalize()) < 1e-5);
    }
    let cube = world.add_geometry(Geometry::cuboid([1.0; 3])).unwrap();
    let mesh = world.geometry(cube).unwrap().surface();
    assert_eq!((mesh.positions.len(), mesh.triangles.len()), (24, 12));
}

#[test]
fn a_height_field_keeps_its_frame_and_faces_up() {
    let mut world = weightless();
    let field = HeightField::new([[1.0, 3.0], [1.0, 3.0]], [2.0; 2]);
    let id = world.add_geometry(Geometry::height_field(&field).unwrap()).unwrap();
    let mesh = world.geometry(id).unwrap().surface();
    assert_eq!(mesh.triangles.len(), 2);
    for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        assert_near(position.y, 1.0 + position.x, 1e-3);
        assert_close(*normal, [-0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0], 1e-3);
    }
}

#[test]
fn a_planar_shape_is_flat_and_has_its_area() {
    let mut world = planar::World::new(&device().0, &device().1, config()).unwrap();
    let shapes = [
        (planar::Geometry::circle(1.0), PI, 0.05),
        (planar::Geometry::rectangle([2.0, 3.0]), 6.0, 1e-5),
        (planar::Geometry::rectangle([2.0, 3.0]).rounded(0.5), 11.0 + 0.25 * PI, 0.02),
    ];
    for (geometry, area, tolerance) in shapes {
        let id = world.add_geometry(geometry).unwrap();
        let mesh = world.geometry(id).unwrap().surface();
        assert!(mesh.positions.iter().all(|position| position.z == 0.0));
        assert_near(corners(&mesh).map(|[a, b, c]| 0.5 * (b - a).cross(c - a).z).sum::<f32>() / area, 1.0, tolerance);
    }
}
