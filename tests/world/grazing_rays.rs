//! Rays along faces, edges and seams, on the host and on the GPU, against closed forms.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

const REACH: f32 = 12.0;
/// Several times the skin of a shape of a few metres, and far under anything that a game can see.
const CLEARANCE: f64 = 1e-4;
/// On a distance where the ray crosses a face: the skin, over a slope of a tenth.
const SHARP: f64 = 2e-4;
/// On a distance to a tangent point, which is the root of twice the radius times the skin.
const TANGENT: f64 = 5e-3;

/// A ray in the frame of the shapes that it is aimed at.
#[derive(Clone, Copy, Debug)]
struct Aim {
    /// Where it has to hit.
    point: DVec3,
    direction: DVec3,
    /// From its origin to that point.
    distance: f64,
    tolerance: f64,
    /// A ray that is moved this way has to miss.
    outward: Option<DVec3>,
    normal: Option<DVec3>,
}

fn aim(point: [f64; 3], direction: [f64; 3]) -> Aim {
    let direction = DVec3::from(direction).normalize();
    Aim { point: point.into(), direction, distance: 4.0, tolerance: SHARP, outward: None, normal: None }
}

impl Aim {
    fn grazing(self, outward: [f64; 3]) -> Self {
        Self { outward: Some(DVec3::from(outward).normalize()), ..self }
    }

    fn tangent(self, outward: [f64; 3]) -> Self {
        Self { tolerance: TANGENT, ..self.grazing(outward) }
    }

    fn facing(self, normal: [f64; 3]) -> Self {
        Self { normal: Some(normal.into()), ..self }
    }

    /// It starts on the surface.
    fn starting_there(self) -> Self {
        Self { distance: 0.0, ..self }
    }
}

/// Shapes at their places, and the rays that are aimed at them.
struct Subject {
    name: &'static str,
    parts: Vec<(Geometry, [f32; 3])>,
    aims: Vec<Aim>,
}

fn cube_corners() -> Vec<Vec3> {
    (0..8).map(|i| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5).collect()
}

fn cube_mesh() -> Mesh {
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Mesh::new(cube_corners(), faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]))
}

/// Along each face and each edge of a unit cube, and past its edges and corners.
fn cube_aims() -> Vec<Aim> {
    let mut aims = Vec::new();
    for (first, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let turned = |v: [f64; 3]| std::array::from_fn(|axis| sign * v[(axis + first) % 3]);
        let aim = |point, direction, outward| aim(turned(point), turned(direction)).grazing(turned(outward));
        aims.extend([
            aim([-0.5, 0.5, 0.2], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]).facing(turned([-1.0, 0.0, 0.0])),
            aim([-0.5, -0.5, 0.1], [1.0, 0.0, 0.4], [0.0, -1.0, 0.0]).facing(turned([-1.0, 0.0, 0.0])),
            aim([-0.5, 0.5, 0.5], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]).facing(turned([-1.0, 0.0, 0.0])),
            aim([-0.5, 0.5, 0.1], [1.0, 1.0, 0.3], [-1.0, 1.0, 0.0]),
            aim([-0.5, 0.5, 0.5], [2.0, 1.0, 1.0], [-1.0, 1.0, 1.0]),
            aim([0.1, 0.5, 0.2], [1.0, 0.0, 0.3], [0.0, 1.0, 0.0]).starting_there(),
        ]);
    }
    aims
}

/// Eight unit cubes in a row, with rays down each seam between them.
fn row(name: &'static str, cube: Geometry, top: f64) -> Subject {
    let seams = (0..7).map(|i| f64::from(i) + 0.5);
    let down = |x, slant| aim([x, top, 0.1], [0.0, -1.0, slant]).facing([0.0, 1.0, 0.0]);
    Subject {
        name,
        parts: (0..8).map(|i| (cube.clone(), [i as f32, 0.0, 0.0])).collect(),
        aims: seams.flat_map(|x| [down(x, 0.0), down(x, 0.7)]).collect(),
    }
}

fn subjects() -> Vec<Subject> {
    let alone = |name, geometry, aims| Subject { name, parts: vec![(geometry, [0.0; 3])], aims };
    let x = [1.0, 0.0, 0.0];
    let y = [0.0, 1.0, 0.0];
    let z = [0.0, 0.0, 1.0];
    let hull = Geometry::convex_hull(cube_corners()).unwrap();
    let mesh = Geometry::mesh(&cube_mesh()).unwrap();
    let rounded = vec![
        aim([-0.5, 0.75, 0.2], x).tangent(y),
        aim([-0.5, 0.65, 0.7], x).tangent([0.0, 0.6, 0.8]),
        aim([-0.75, 0.5, 0.5], x).facing([-1.0, 0.0, 0.0]),
        aim([0.1, 0.75, 0.2], x).grazing(y).starting_there(),
    ];
    let tile =
        Mesh::new([[-0.5, 0.0, -0.5], [-0.5, 0.0, 0.5], [0.5, 0.0, 0.5], [0.5, 0.0, -0.5]], [[0, 1, 2], [0, 2, 3]]);
    let tile_aims = vec![
        aim([-0.5, 0.0, 0.2], x).grazing(y).facing([-1.0, 0.0, 0.0]),
        aim([-0.5, 0.0, 0.5], x).grazing(z),
        aim([0.5, 0.0, 0.2], [0.0, -1.0, 0.0]).grazing(x).facing(y),
        aim([0.25, 0.0, 0.25], [0.3, -1.0, 0.2]).facing(y),
    ];
    let ridge = HeightField::new([[0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]], [1.0; 2]);
    let mut ridge_aims = vec![
        aim([1.0, 1.0, 0.7], x).grazing(y),
        aim([1.0, 1.0, 0.0], z).grazing(y),
        aim([0.0, 0.0, 0.5], [1.0, 1.0, 0.0]).grazing([-1.0, 1.0, 0.0]),
    ];
    for i in 0..25 {
        let across = 0.5 * f64::from(i % 5);
        let along = 0.5 * f64::from(i / 5);
        ridge_aims.push(aim([across, 1.0 - (across - 1.0).abs(), along], [0.0, -1.0, 0.0]));
    }
    vec![
        alone("box", Geometry::cuboid([1.0; 3]), cube_aims()),
        alone("hull", hull.clone(), cube_aims()),
        alone("mesh", mesh.clone(), cube_aims()),
        alone("two-sided mesh", Geometry::mesh(&cube_mesh().two_sided(true)).unwrap(), cube_aims()),
        alone("tile", Geometry::mesh(&tile).unwrap(), tile_aims),
        alone("height field", Geometry::height_field(&ridge).unwrap(), ridge_aims),
        alone("rounded box", Geometry::cuboid([1.0; 3]).rounded(0.25), rounded.clone()),
        alone("rounded hull", hull.clone().rounded(0.25), rounded),
        alone(
            "sphere",
            Geometry::sphere(0.5),
            vec![aim([0.0, 0.5, 0.0], x).tangent(y), aim([0.3, 0.4, 0.0], z).tangent([0.6, 0.8, 0.0])],
        ),
        alone(
            "capsule",
            Geometry::capsule([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 0.5),
            vec![
                aim([-1.0, 0.5, 0.0], x).tangent(y),
                aim([0.3, 0.5, 0.0], z).tangent(y),
                aim([1.5, 0.0, 0.0], y).tangent(x),
            ],
        ),
        alone(
            "cylinder",
            Geometry::cylinder(0.5, 1.0),
            vec![
                aim([-0.4, 0.5, 0.3], x).grazing(y).facing([-0.8, 0.0, 0.6]),
                aim([0.3, -0.5, 0.4], y).grazing([0.6, 0.0, 0.8]).facing([0.0, -1.0, 0.0]),
                aim([0.0, 0.2, 0.5], x).tangent(z),
                aim([0.0, 0.5, 0.5], x).tangent(y),
                aim([-0.5, 0.5, 0.0], [1.0, 1.0, 0.0]).grazing([-1.0, 1.0, 0.0]),
                aim([0.5, 0.5, 0.0], [1.0, -1.0, 0.0]).grazing([1.0, 1.0, 0.0]),
            ],
        ),
        alone(
            "cone",
            Geometry::cone(0.5, 1.0),
            vec![
                aim([-0.4, -0.5, 0.3], x).grazing([0.0, -1.0, 0.0]),
                aim([0.5, -0.5, 0.0], [-1.0, 2.0, 0.0]).grazing([2.0, 1.0, 0.0]).facing([0.0, -1.0, 0.0]),
                aim([0.0, 0.5, 0.0], [1.0, -2.0, 0.0]).grazing([2.0, 1.0, 0.0]),
                aim([0.0, 0.5, 0.0], [0.0, -1.0, 0.0]),
                aim([0.0, 0.5, 0.0], x).grazing(y),
                aim([0.0, 0.0, 0.25], x).tangent(z),
            ],
        ),
        row("row of boxes", Geometry::cuboid([1.0; 3]), 0.5),
        row("row of hulls", hull, 0.5),
        row("row of meshes", mesh, 0.5),
        row("row of tiles", Geometry::mesh(&tile).unwrap(), 0.0),
    ]
}

/// A ray in the world, and what it has to find.
struct Trial {
    label: String,
    ray: Ray,
    /// The distance and its tolerance, or none for a miss.
    expected: Option<(f64, f64)>,
    normal: Option<DVec3>,
}

fn trials_of(subject: &Subject, pose: Pose) -> Vec<Trial> {
    let rotation = pose.rotation.as_dquat().normalize();
    let mut trials = Vec::new();
    for aim in &subject.aims {
        let origin = pose.position + rotation * (aim.point - aim.distance * aim.direction);
        let ray_from = |origin| Ray::new(origin, (rotation * aim.direction).as_vec3(), REACH);
        let label = format!("{} at {pose:?}, {aim:?}", subject.name);
        if let Some(outward) = aim.outward {
            let ray = ray_from(origin + rotation * outward * CLEARANCE);
            trials.push(Trial { label: format!("clear of {label}"), ray, expected: None, normal: None });
        }
        let expected = Some((aim.distance, aim.tolerance));
        let normal = aim.normal.map(|normal| rotation * normal);
        trials.push(Trial { label, ray: ray_from(origin), expected, normal });
    }
    trials
}

fn assert_on_host_and_gpu(world: &mut World, trials: &[Trial]) {
    let rays: Vec<_> = trials.iter().map(|trial| trial.ray).collect();
    let batch = world.cast_rays(&rays, RayBatchOptions::default()).unwrap();
    world.tick();
    let mut wrong = Vec::new();
    for (trial, &on_gpu) in trials.iter().zip(batch.hits().unwrap()) {
        let on_host = world.queries().cast_ray(trial.ray, QueryFilter::default()).unwrap();
        assert_eq!(world.queries().ray_hits_any(trial.ray, QueryFilter::default()).unwrap(), on_host.is_some());
        for (place, found) in [("host", on_host), ("GPU", on_gpu)] {
            let is_right = match (found, trial.expected) {
                (Some(hit), Some((distance, tolerance))) => {
                    (f64::from(hit.distance) - distance).abs() <= tolerance
                        && trial.normal.is_none_or(|normal| normal.distance(hit.normal.as_dvec3()) < 1e-3)
                }
                (found, expected) => found.is_none() && expected.is_none(),
            };
            if !is_right {
                wrong.push(format!("{place}: {:?} for {}", found.map(|hit| (hit.distance, hit.normal)), trial.label));
            }
        }
    }
    assert!(wrong.is_empty(), "{} of {}:\n{}", wrong.len(), 2 * trials.len(), wrong[..wrong.len().min(20)].join("\n"));
}

/// Each part is a body of its own, or a shape of one compound.
fn place(world: &mut World, subject: &Subject, pose: Pose, is_compound: bool) {
    let mut compound = Body::fixed().at(pose.position).rotation(pose.rotation);
    for (geometry, offset) in &subject.parts {
        let shape = world.shape_of(geometry.clone());
        if is_compound {
            compound = compound.with(shape.at(*offset));
        } else {
            world.add(Body::fixed().at(pose.transform_point(*offset)).rotation(pose.rotation).with(shape));
        }
    }
    world.add(compound);
}

#[test]
fn rays_that_touch_any_kind_of_shape_hit_it_and_those_just_clear_of_it_miss() {
    let mut world = weightless();
    let mut rng = fastrand::Rng::with_seed(16);
    let mut trials = Vec::new();
    let mut rotations =
        vec![Quat::IDENTITY, Quat::IDENTITY, Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_y(0.7)];
    rotations.extend((0..8).map(|_| random_rotation(&mut rng)));
    for (column, subject) in (0..).zip(subjects()) {
        for (line, &rotation) in (0..).zip(&rotations) {
            let jitter = DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 16.0 * f64::from(line.min(1));
            let far = DVec3::new(1e6, -3e5, 2e4) * f64::from(line % 3 / 2);
            let pose = Pose::new(DVec3::new(column.into(), 0.0, line.into()) * 64.0 + jitter + far, rotation);
            place(&mut world, &subject, pose, line % 2 == 1);
            trials.extend(trials_of(&subject, pose));
        }
    }
    assert_on_host_and_gpu(&mut world, &trials);
}

#[test]
fn a_ray_from_afar_slips_through_no_seam_and_one_just_over_a_wide_floor_is_clear_of_it() {
    let mut world = weightless();
    let mut rng = fastrand::Rng::with_seed(17);
    let mut trials = Vec::new();
    let mut tiles = row("far row", Geometry::cuboid([1.0; 3]), 0.5);
    for line in 0..8 {
        let pose = Pose::new([0.0, 5000.0 * f64::from(line + 1), 0.0], random_rotation(&mut rng));
        place(&mut world, &tiles, pose, line % 2 == 1);
        for aim in &mut tiles.aims {
            // An f32 direction is good to a tenth of a millimetre here.
            *aim = Aim { distance: 1000.0, tolerance: 1e-3, normal: None, ..*aim };
        }
        for trial in trials_of(&tiles, pose) {
            trials.push(Trial { ray: Ray::new(trial.ray.origin(), trial.ray.direction(), 2000.0), ..trial });
        }
    }
    let floor = world.shape_of(Geometry::cuboid([1e4, 1.0, 1e4]));
    world.add(Body::fixed().at([0.0, -0.5, 0.0]).rotation(Quat::from_rotation_y(0.3)).with(floor));
    for direction in [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]] {
        let ray = Ray::new([3000.0, CLEARANCE, 2000.0], direction, REACH);
        trials.push(Trial { label: "over the floor".into(), ray, expected: None, normal: None });
    }
    assert_on_host_and_gpu(&mut world, &trials);
}

#[test]
fn in_the_plane_a_ray_hits_along_a_side_and_down_a_seam() {
    let mut config = config();
    config.planar = true;
    let mut world = world_with(config);
    let mut trials = Vec::new();
    let mut squares = row("row of squares", Geometry::cuboid([1.0; 3]), 0.5);
    squares.aims = (0..7).map(|i| aim([f64::from(i) + 0.5, 0.5, 0.0], [0.0, -1.0, 0.0])).collect();
    squares.aims.push(aim([-0.5, 0.5, 0.0], [1.0, 0.0, 0.0]).grazing([0.0, 1.0, 0.0]));
    for line in 0..8_u8 {
        let pose = Pose::new([0.3, 64.0 * f64::from(line), 0.0], Quat::from_rotation_z(0.9 * f32::from(line)));
        place(&mut world, &squares, pose, line % 2 == 1);
        trials.extend(trials_of(&squares, pose));
    }
    assert_on_host_and_gpu(&mut world, &trials);
}
