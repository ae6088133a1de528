//! Every pair of kinds of shape against the oracle, from apart to wholly inside, at size ratios up to 100.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{DVec3, Quat, Vec3};

use super::manifolds;
use crate::base::math::Pose;
use crate::model::config::WorldConfig;
use crate::model::{Body, Shape};
use crate::schema::{Manifold, ShapeKind};
use crate::shape::{CookedShape, Geometry, HeightField, Mesh};
use crate::testing::oracle::Solid;
use crate::testing::{self, random_direction, random_rotation};

const MARGIN: f64 = 0.02;
/// A cosine, as in `geometry/clip.wgsl`.
const FLUSH: f64 = 0.99999;
/// In radians. GJK stops within a millionth of the distance, and the cosine of this angle is as near to one.
const NORMAL_ERROR: f64 = 1.4e-3;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Sphere,
    Capsule,
    Box,
    RoundedBox,
    Hull,
    RoundedHull,
    Cylinder,
    Cone,
}

const KINDS: [Kind; 8] = [
    Kind::Sphere,
    Kind::Capsule,
    Kind::Box,
    Kind::RoundedBox,
    Kind::Hull,
    Kind::RoundedHull,
    Kind::Cylinder,
    Kind::Cone,
];

/// How near two shapes are put.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Nearness {
    Apart,
    Touching,
    Sunk,
    Deep,
}

const NEARNESSES: [Nearness; 5] =
    [Nearness::Apart, Nearness::Touching, Nearness::Touching, Nearness::Sunk, Nearness::Deep];

impl Nearness {
    /// The separation to aim for, where the thinner shape has this inner radius. A deep pair stays where it was put.
    fn separation(self, rng: &mut Rng, inner_radius: f64) -> Option<f64> {
        match self {
            Self::Apart => Some(2.5 * MARGIN * rng.f64()),
            Self::Touching => Some(inner_radius * (0.02 - 0.08 * rng.f64())),
            Self::Sunk => Some(-inner_radius * rng.f64()),
            Self::Deep => None,
        }
    }
}

/// About `size` across. One in four is a plate or a rod.
fn random_geometry(rng: &mut Rng, kind: Kind, size: f32) -> Geometry {
    let mut edges = size * (0.4 + 0.6 * Vec3::new(rng.f32(), rng.f32(), rng.f32()));
    match rng.u32(..8) {
        0 => edges *= Vec3::new(1.0, 0.1, 1.0),
        1 => edges *= Vec3::new(0.1, 1.0, 0.1),
        _ => {}
    }
    let mut cloud = || Geometry::convex_hull((0..7).map(|_| 0.5 * edges * random_direction(rng))).unwrap();
    let rounding = 0.2 * edges.min_element();
    match kind {
        Kind::Sphere => Geometry::sphere(0.5 * edges.max_element()),
        Kind::Capsule => Geometry::capsule(-0.5 * edges.y * Vec3::X, 0.5 * edges.y * Vec3::X, 0.3 * edges.x),
        Kind::Box => Geometry::cuboid(edges),
        Kind::RoundedBox => Geometry::cuboid(edges).rounded(rounding),
        Kind::Hull => cloud(),
        Kind::RoundedHull => cloud().rounded(rounding),
        Kind::Cylinder => Geometry::cylinder(0.5 * edges.x, edges.y),
        Kind::Cone => Geometry::cone(0.5 * edges.x, edges.y),
    }
}

/// A third are square to `other`, where faces, edges and sides coincide, and half of those are then a little askew.
fn rotation_beside(rng: &mut Rng, other: Quat) -> Quat {
    let square = other * Quat::from_axis_angle(Vec3::AXES[rng.usize(..3)], rng.i32(0..4) as f32 * FRAC_PI_2);
    match rng.u32(..6) {
        0 => square,
        1 => square * Quat::from_axis_angle(random_direction(rng), 0.1 * rng.f32().powi(3)),
        _ => random_rotation(rng),
    }
}

/// Far enough from every other case that the largest shapes do not meet.
fn place_of(index: usize) -> DVec3 {
    DVec3::new((index % 16) as f64, (index / 16 % 16) as f64, (index / 256) as f64) * 320.0
}

/// Runs one tick on pairs of bodies, and returns the manifolds that each pair has in its starting pose.
fn manifolds_of(pairs: Vec<[(Geometry, Body); 2]>) -> Vec<Vec<Manifold>> {
    let mut world = testing::world(WorldConfig::default().with_gravity(Vec3::ZERO));
    let mut by_pair = vec![Vec::new(); pairs.len()];
    for (geometry, body) in pairs.into_iter().flatten() {
        let geometry = world.add_geometry(geometry).unwrap();
        world.add_body(body.with(Shape::new(geometry))).unwrap();
    }
    testing::step(&mut world);
    for manifold in manifolds(&world).into_iter().filter(|manifold| manifold.point_count() > 0) {
        assert_eq!(manifold.body_a / 2, manifold.body_b / 2);
        by_pair[manifold.body_a as usize / 2].push(manifold);
    }
    by_pair
}

/// Two solids, and what the oracle says of them.
struct Case {
    label: String,
    poses: [Pose; 2],
    solids: [Solid; 2],
    /// Their true separation.
    truth: f64,
    /// The direction from the first to the second that has it.
    axis: DVec3,
    /// A hundredth of the smaller one's size and at most 3 mm, with the rounding of the larger one's coordinates.
    tolerance: f64,
}

/// A manifold in world space, with its normal from its first body toward its second.
struct Contact {
    first: usize,
    normal: DVec3,
    /// Each is a point of the second body's surface, and its gap.
    points: Vec<(DVec3, f64)>,
}

impl Contact {
    fn deepest(&self) -> f64 {
        self.points.iter().map(|&(_, gap)| gap).fold(f64::MAX, f64::min)
    }
}

fn tolerance_for(small: f32, large: f32) -> f64 {
    f64::from((0.01 * small).min(0.003) + 1e-5 * large)
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

impl Case {
    fn contact(&self, m: &Manifold) -> Contact {
        let [a, b] = [m.body_a, m.body_b].map(|body| body as usize % 2);
        let normal = (self.poses[a].rotation * m.normal).as_dvec3().normalize();
        let point = |index: usize| {
            let on_core = self.poses[b].transform_point([m.xs[index], m.ys[index], m.zs[index]]);
            let on_surface = on_core - normal * self.solids[b].radius;
            (on_surface, normal.dot(on_surface - self.poses[a].position) - f64::from(m.height))
        };
        Contact { first: a, normal, points: (0..m.point_count() as usize).map(point).collect() }
    }

    /// A point stands for two that face each other across its gap, one in each solid. On a face that slopes, both lie
    /// back from the plane by some part of the gap's excess over the least.
    fn check_points(&self, contact: &Contact, slack: f64) -> Result<(), String> {
        let (a, b) = (&self.solids[contact.first], &self.solids[1 - contact.first]);
        let least = a.separation_along(b, contact.normal);
        for &(point, gap) in &contact.points {
            let excess = gap - least;
            let off_both = |lift: f64| {
                let on_b = point - contact.normal * lift;
                b.distance_to(on_b).max(a.distance_to(on_b - contact.normal * gap))
            };
            // Only the deepest is exact on a rounded solid, since each takes the radii along the one normal.
            let radii = a.radius + b.radius;
            let allowed = 2.0 * self.tolerance + slack + excess.clamp(0.0, radii) + NORMAL_ERROR * radii;
            let is_on_both = (0..=200).any(|step| off_both(excess * f64::from(step) / 200.0) < allowed);
            ensure(is_on_both, || format!("a point with the gap {gap} is {} off the solids", off_both(0.0)))?;
        }
        Ok(())
    }

    /// `always_within` is the separation under which the pair must have a manifold.
    fn check_convex(&self, manifolds: &[Manifold], always_within: f64, slack: f64) -> Result<(), String> {
        let (truth, tolerance) = (self.truth, self.tolerance);
        let [manifold] = manifolds else {
            return ensure(manifolds.is_empty() && truth > always_within - tolerance, || "no manifold".into());
        };
        ensure(truth < 3.0 * MARGIN, || "a manifold".into())?;
        let contact = self.contact(manifold);
        let along_normal = self.solids[contact.first].separation_along(&self.solids[1 - contact.first], contact.normal);
        // A face that is nearly flush gives its own normal, and that slight tilt adds up along a large solid.
        let is_flush = contact.normal.dot(self.axis) * [1.0, -1.0][contact.first] > FLUSH;
        ensure(is_flush || along_normal > truth.min(0.0) - tolerance - slack, || {
            format!("the normal gives {along_normal}")
        })?;
        let deepest = contact.deepest();
        let is_right = (deepest - truth).abs() < tolerance + slack;
        ensure(is_right || truth > 0.0 && (0.0..truth + MARGIN).contains(&deepest), || format!("depth {deepest}"))?;
        self.check_points(&contact, slack)
    }
}

/// Fails with all the faults at once, since their pattern tells more than the first.
fn assert_none_fail<'a>(results: impl Iterator<Item = (&'a Case, Result<(), String>)>) {
    let mut faults = Vec::new();
    for (case, result) in results {
        if let Err(fault) = result {
            faults.push(format!("{}, at {:.5}: {fault}", case.label, case.truth));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn center_of(cooked: &CookedShape, pose: Pose) -> DVec3 {
    pose.transform_point(cooked.mass.center.as_vec3())
}

/// A point of a solid: anywhere in it if `is_deep`, and otherwise on its surface.
fn random_point(rng: &mut Rng, cooked: &CookedShape, pose: Pose, is_deep: bool) -> DVec3 {
    let (solid, center) = (Solid::new(cooked, pose), center_of(cooked, pose));
    let way = pose.rotation * cooked.rotation * (random_direction(rng) * (cooked.extent + cooked.radius));
    let mut range = [0.0, 4.0];
    for _ in 0..12 {
        let middle = 0.5 * (range[0] + range[1]);
        range[usize::from(solid.distance_to(center + middle * way.as_dvec3()) > 0.0)] = middle;
    }
    center + range[0] * way.as_dvec3() * if is_deep { (1.1 * rng.f64() - 0.1).max(0.0) } else { 1.0 }
}

#[test]
fn every_pair_of_convex_kinds_agrees_with_the_oracle_at_any_depth_and_ratio() {
    let mut rng = Rng::with_seed(16);
    let (mut cases, mut bodies, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
    for kinds in KINDS.into_iter().flat_map(|large| KINDS.map(|small| [large, small])) {
        for trial in 0..40 {
            let nearness = NEARNESSES[trial % NEARNESSES.len()];
            let small = 0.05 * 20.0_f32.powf(rng.f32());
            let ratio = [1.0, 1.0, 100.0_f32.powf(rng.f32()), 100.0][trial % 4];
            let sizes = [small * ratio, small];
            let geometries = [0, 1].map(|index| random_geometry(&mut rng, kinds[index], sizes[index]));
            let cooked_shapes = geometries.each_ref().map(|geometry| geometry.cook().unwrap());
            let inner_radius = f64::from(cooked_shapes[0].inner_radius.min(cooked_shapes[1].inner_radius));

            // The small one starts with its middle in the large one. Moving it out along the axis of least overlap
            // leaves that axis the best, so the separation is then known without a second search.
            let first = Pose::new(place_of(cases.len()), random_rotation(&mut rng));
            let mut second = Pose::new(DVec3::ZERO, rotation_beside(&mut rng, first.rotation));
            second.position = random_point(&mut rng, &cooked_shapes[0], first, nearness == Nearness::Deep)
                - center_of(&cooked_shapes[1], second);
            let axis = Solid::new(&cooked_shapes[0], first).best_axis(&Solid::new(&cooked_shapes[1], second));
            let truth = nearness.separation(&mut rng, inner_radius).unwrap_or(f64::MIN).max(axis.separation);
            second.position += axis.normal * (truth - axis.separation);

            let poses = [first, second];
            let solids = [0, 1].map(|index| Solid::new(&cooked_shapes[index], poses[index]));
            // Boxes a little apart at their corners may go without: none of their 15 axes is the true one.
            let always_within =
                if cooked_shapes.iter().all(|cooked| cooked.kind == ShapeKind::Box) { 0.0 } else { MARGIN };
            // A deep overlap takes its first axis from prisms of 16 sides, and may miss the best by as much as they miss
            // the curve. A large prism has an edge toward the small shape, and so is nearer the curve there.
            let rims = solids.each_ref().map(|solid| solid.rim_radius().min(10.0 * f64::from(small) - truth));
            let shortfall = (rims[0] + rims[1]) * f64::from(1.0 - (PI / 16.0).cos());
            bounds.push((always_within, if truth < -0.1 * inner_radius { shortfall } else { 0.0 }));

            let label = format!("{kinds:?} of {sizes:.3?}, {nearness:?}, trial {trial}");
            cases.push(Case {
                label,
                poses,
                solids,
                truth,
                axis: axis.normal,
                tolerance: tolerance_for(small, sizes[0]),
            });
            let body = |pose: Pose| Body::dynamic().at(pose.position).rotation(pose.rotation);
            let [large, small] = geometries;
            bodies.push([(large, body(first)), (small, body(second))]);
        }
    }
    let found = manifolds_of(bodies);
    assert_none_fail(cases.iter().enumerate().map(|(index, case)| {
        let (always_within, slack) = bounds[index];
        (case, case.check_convex(&found[index], always_within, slack))
    }));
}

/// The top of a convex solid, so that the oracle for solids serves for it too.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    FlatMesh,
    FlatField,
    /// Two slopes that meet in a ridge.
    RoofField,
    /// Four slopes that meet in a peak.
    PyramidMesh,
}

impl Ground {
    /// A level of `cells` by `cells` that reaches `half` from its middle, the solid under it, and its middle.
    fn build(self, cells: u32, half: f32, slope: f32) -> (Geometry, Geometry, Vec3) {
        let cell = 2.0 * half / cells as f32;
        let point = |column: u32, row: u32| {
            let (x, z) = (column as f32 * cell, row as f32 * cell);
            let fall = match self {
                Self::FlatMesh | Self::FlatField => 0.0,
                Self::RoofField => (x - half).abs(),
                Self::PyramidMesh => (x - half).abs().max((z - half).abs()),
            };
            Vec3::new(x, -slope * fall, z)
        };
        let level = if matches!(self, Self::FlatField | Self::RoofField) {
            let rows = (0..=cells).map(|row| Vec::from_iter((0..=cells).map(|column| point(column, row).y)));
            Geometry::height_field(&HeightField::new(rows, [cell; 2]))
        } else {
            let (across, mut triangles) = (cells + 1, Vec::new());
            for (column, row) in (0..cells * cells).map(|index| (index % cells, index / cells)) {
                let [a, b, c, d] = [0, across, across + 1, 1].map(|step| row * across + column + step);
                // The diagonals run toward the peak.
                let is_along = (2 * column < cells) == (2 * row < cells);
                triangles.extend(if is_along { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] });
            }
            Geometry::mesh(&Mesh::new((0..across * across).map(|i| point(i % across, i / across)), triangles))
        };
        let middle = point(cells / 2, cells / 2);
        let mut corners = vec![middle, middle - Vec3::Y * half * (1.0 + slope)];
        corners
            .extend([(0, 0), (0, 2), (2, 0), (2, 2), (1, 0), (1, 2)].map(|(x, z)| point(x * cells / 2, z * cells / 2)));
        (level.unwrap(), Geometry::convex_hull(corners).unwrap(), middle)
    }
}

impl Case {
    /// A level has a manifold for each slope that the shape meets, and a slope knows only of the part of the shape
    /// that is over it. So the deepest of them is the solid's depth only in a shallow overlap, or on flat ground.
    fn check_level(&self, manifolds: &[Manifold], is_exact: bool) -> Result<(), String> {
        let (truth, tolerance) = (self.truth, self.tolerance);
        if manifolds.is_empty() {
            return ensure(truth > -tolerance, || "no manifold".into());
        }
        let up = (self.poses[0].rotation * Vec3::Y).as_dvec3();
        let mut deepest = f64::MAX;
        for contact in manifolds.iter().map(|manifold| self.contact(manifold)) {
            ensure(contact.normal.dot(up) > 0.0, || {
                format!("a normal points down, with the gap {}", contact.deepest())
            })?;
            deepest = deepest.min(contact.deepest());
            // Merging moves the points of a manifold along its normal, by as much as their gaps differ.
            self.check_points(&contact, MARGIN + (-truth).max(0.0))?;
        }
        let is_right = match (truth > 0.0, is_exact) {
            (true, _) => deepest > -tolerance,
            (false, true) => (deepest - truth).abs() < tolerance,
            (false, false) => deepest < tolerance,
        };
        ensure(is_right, || format!("depth {deepest}"))
    }
}

#[test]
fn every_kind_agrees_with_the_oracle_on_meshes_and_height_fields() {
    let mut rng = Rng::with_seed(17);
    let (mut cases, mut bodies, mut exact) = (Vec::new(), Vec::new(), Vec::new());
    for ground in [Ground::FlatMesh, Ground::FlatField, Ground::RoofField, Ground::PyramidMesh] {
        for (kind, trial) in KINDS.into_iter().flat_map(|kind| (0..35).map(move |trial| (kind, trial))) {
            let nearness = NEARNESSES[trial % NEARNESSES.len()];
            let size = 0.05 * 20.0_f32.powf(rng.f32());
            // A triangle is from two thirds to 100 times as large as the shape.
            let (cells, half) = [(6, 2.0), (2, 2.0 * 50.0_f32.powf(rng.f32())), (2, 100.0)][trial % 3];
            let (level, under, middle) = ground.build(cells, half * size, 0.1 + 0.6 * rng.f32());
            let geometry = random_geometry(&mut rng, kind, size);
            let (under, cooked) = (under.cook().unwrap(), geometry.cook().unwrap());

            // The shape starts near the middle, where the triangles meet, with its centre just above the ground. Any
            // deeper, it would be behind the level, which stops nothing from there.
            let first = Pose::new(place_of(cases.len()), random_rotation(&mut rng));
            let solid = Solid::new(&under, first);
            let up = (first.rotation * Vec3::Y).as_dvec3();
            let aside = random_direction(&mut rng).with_y(0.0) * size * 0.5 * rng.f32();
            let mut center = first.transform_point(middle + aside);
            for _ in 0..4 {
                center -= up * (solid.distance_to(center) - 0.1 * f64::from(cooked.inner_radius));
            }
            let mut second = Pose::new(DVec3::ZERO, rotation_beside(&mut rng, first.rotation));
            second.position = center - center_of(&cooked, second);
            let is_flat = matches!(ground, Ground::FlatMesh | Ground::FlatField);
            let placed = Solid::new(&cooked, second);
            let axis = if is_flat { solid.axis_along(&placed, up) } else { solid.best_axis(&placed) };
            let aim = nearness.separation(&mut rng, cooked.inner_radius.into());
            let truth = aim.unwrap_or(f64::MIN).max(axis.separation);
            second.position += axis.normal * (truth - axis.separation);

            let label = format!("{kind:?} of {size:.3} on {ground:?} of {half:.0}, {nearness:?}, trial {trial}");
            let solids = [solid, Solid::new(&cooked, second)];
            cases.push(Case {
                label,
                poses: [first, second],
                solids,
                truth,
                axis: axis.normal,
                tolerance: tolerance_for(size, half * size),
            });
            exact.push(is_flat || nearness == Nearness::Touching);
            bodies.push([
                (level, Body::fixed().at(first.position).rotation(first.rotation)),
                (geometry, Body::dynamic().at(second.position).rotation(second.rotation)),
            ]);
        }
    }
    let found = manifolds_of(bodies);
    assert_none_fail(
        cases.iter().enumerate().map(|(index, case)| (case, case.check_level(&found[index], exact[index]))),
    );
}
