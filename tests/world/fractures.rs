//! Cutting solids into pieces, which needs no world.

use crate::support::*;

/// The area of a mesh, and the volume between it and the origin.
fn area_and_volume(mesh: &Mesh) -> (f32, f32) {
    let mut sums = (0.0, 0.0);
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize]);
        sums.0 += 0.5 * (b - a).cross(c - a).length();
        sums.1 += a.dot(b.cross(c)) / 6.0;
    }
    sums
}

fn total_volume(fracture: &Fracture) -> f32 {
    fracture.pieces().iter().map(Piece::volume).sum()
}

/// An L of three unit cubes, with its corner at the origin.
fn bracket() -> Mesh {
    let outline = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
    let corners = [0.0, 1.0].into_iter().flat_map(|z| outline.map(|[x, y]| [x, y, z]));
    let caps = (1..5).flat_map(|i| [[0, i + 1, i], [6, 6 + i, 7 + i]]);
    let sides = (0..6).map(|i| (i, (i + 1) % 6)).flat_map(|(i, j)| [[i, j, j + 6], [i, j + 6, i + 6]]);
    Mesh::new(corners, caps.chain(sides))
}

#[test]
fn the_cells_of_a_box_fill_it_and_tell_outer_faces_from_inner() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let size = Vec3::from([(); 3].map(|()| 0.1 + 3.0 * rng.f32()));
        let count = rng.u32(1..50);
        let fracture = Fracture::voronoi(&Geometry::cuboid(size), &Voronoi::new(count).seed(rng.u64(..))).unwrap();
        assert_eq!(fracture.pieces().len(), count as usize);
        assert_near(total_volume(&fracture) / size.element_product(), 1.0, 1e-3);

        let (mut outer, mut inner, mut moment) = (0.0, 0.0, Vec3::ZERO);
        for piece in fracture.pieces() {
            let [outside, inside] = [piece.outer_faces(), piece.inner_faces()].map(area_and_volume);
            assert_near((outside.1 + inside.1) / piece.volume(), 1.0, 2e-3);
            for &corner in piece.outer_faces().vertices() {
                assert_near(((corner + piece.center()).abs() - 0.5 * size).max_element(), 0.0, 1e-3);
            }
            outer += outside.0;
            inner += inside.0;
            moment += piece.center() * piece.volume();
        }
        let surface = 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x);
        assert_near(outer / surface, 1.0, 2e-3);
        assert_near(2.0 * fracture.bonds().map(|(_, area)| area).sum::<f32>(), inner, 0.01 * f64::from(inner));
        assert_close(moment / total_volume(&fracture), [0.0; 3], 1e-3);
    }
}

#[test]
fn a_seed_gives_the_same_pieces_on_any_thread_and_another_seed_others() {
    let centers = |seed| {
        let fracture = Fracture::voronoi(&Geometry::cylinder(0.5, 2.0), &Voronoi::new(20).seed(seed)).unwrap();
        assert_near(total_volume(&fracture), 0.5 * std::f64::consts::PI, 1e-3);
        fracture.pieces().iter().map(Piece::center).collect::<Vec<_>>()
    };
    assert_eq!(std::thread::spawn(move || centers(4)).join().unwrap(), centers(4));
    assert_ne!(centers(5), centers(4));
}

#[test]
fn the_pieces_are_finer_round_a_focus() {
    let point = Vec3::new(1.0, 0.5, 0.0);
    let fracture = Fracture::voronoi(&Geometry::cuboid([4.0, 3.0, 0.05]), &Voronoi::new(100).focus(point, 0.5));
    let fracture = fracture.unwrap();
    // The circle is a fifteenth of the pane, and has half of the seeds.
    let near = fracture.pieces().iter().filter(|piece| piece.center().distance(point) < 0.5).count();
    assert!((40..=60).contains(&near), "{near}");
    assert_near(total_volume(&fracture), 0.6, 1e-3);
}

#[test]
fn a_closed_mesh_keeps_its_volume_and_its_hollow() {
    let fracture = Fracture::voronoi_of_mesh(&bracket(), &Voronoi::new(40)).unwrap();
    assert_eq!(fracture.pieces().len(), 40);
    assert_near(total_volume(&fracture), 3.0, 1e-3);
    assert!(fracture.pieces().iter().all(|piece| piece.center().truncate().min_element() < 1.05));
}

#[test]
fn parts_are_bonded_where_they_face_each_other() {
    let brick = |x: f32, y: f32| (Geometry::cuboid([2.0, 1.0, 1.0]), Vec3::new(x, y, 0.0), Quat::IDENTITY);
    let parts = [brick(0.0, 0.0), brick(2.005, 0.0), brick(0.5, 1.0), brick(9.0, 0.0)];
    let bonds = |gap| {
        let fracture = Fracture::of_parts(parts.clone(), gap).unwrap();
        let mut bonds: Vec<_> = fracture.bonds().map(|(pieces, area)| (pieces, (10.0 * area).round())).collect();
        bonds.sort_by_key(|&(pieces, _)| pieces);
        bonds
    };
    assert_eq!(bonds(0.01), [([0, 1], 10.0), ([0, 2], 15.0), ([1, 2], 5.0)]);
    assert_eq!(bonds(0.0), [([0, 2], 15.0), ([1, 2], 5.0)]);
}

#[test]
fn a_bad_fracture_is_refused_by_name() {
    let cube = Geometry::cuboid(Vec3::ONE);
    let open = Mesh::new(bracket().vertices().to_vec(), bracket().triangles()[1..].to_vec());
    let part = (cube.clone(), Vec3::ZERO, Quat::IDENTITY);
    let refusals = [
        (Fracture::voronoi(&cube, &Voronoi::new(0)), "pieces is 0"),
        (Fracture::voronoi(&cube, &Voronoi::new(u32::MAX)), "pieces is 4294967295"),
        (Fracture::voronoi(&cube, &Voronoi::new(9).focus(Vec3::NAN, 1.0)), "focus"),
        (Fracture::voronoi(&cube, &Voronoi::new(9).focus(Vec3::ZERO, 0.0)), "radius of the focus is 0"),
        (Fracture::voronoi(&Geometry::cuboid([1.0, -1.0, 1.0]), &Voronoi::new(9)), "-1"),
        (Fracture::voronoi(&Geometry::mesh(&open).unwrap(), &Voronoi::new(9)), "convex"),
        (Fracture::voronoi_of_mesh(&open, &Voronoi::new(9)), "closed"),
        (Fracture::of_parts([], 0.0), "pieces is 0"),
        (Fracture::of_parts(std::iter::repeat(part.clone()), 0.0), "1024"),
        (Fracture::of_parts([part], -1.0), "gap is -1"),
    ];
    for (result, named) in refusals {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}
