use std::collections::HashMap;

use glam::{DVec3, Quat, Vec3};

use super::manifolds;
use crate::base::math::Pose;
use crate::model::config::WorldConfig;
use crate::model::{Body, Shape};
use crate::schema::{Counter, Manifold, ManifoldFlags, ShapeKind};
use crate::shape::Geometry;
use crate::testing::oracle::Solid;
use crate::testing::{self, random_direction, random_rotation};
use crate::world::World;

const MARGIN: f64 = 0.02;
const TOLERANCE: f64 = 0.003;

struct Case {
    label: String,
    geometries: [Geometry; 2],
    poses: [Pose; 2],
}

impl Case {
    fn solid(&self, index: usize) -> Solid {
        Solid::new(&self.geometries[index].cook().unwrap(), self.poses[index])
    }

    fn separation(&self) -> f64 {
        self.solid(0).separation(&self.solid(1))
    }

    /// Slides the second solid in along a line until the two are about `separation` apart.
    fn approach(&mut self, direction: DVec3, separation: f64) {
        let mut range = [0.0, 4.0];
        for _ in 0..14 {
            let middle = 0.5 * (range[0] + range[1]);
            self.poses[1].position = self.poses[0].position + direction * middle;
            range[usize::from(self.separation() > separation)] = middle;
        }
    }

    fn check(&self, manifold: Option<&Manifold>) {
        let (label, truth) = (&self.label, self.separation());
        let Some(m) = manifold else {
            // Boxes a little apart at their corners may go without: none of their 15 axes is the true one.
            let is_boxes = self.geometries.iter().all(|geometry| geometry.cook().unwrap().kind == ShapeKind::Box);
            return assert!(truth > if is_boxes { 0.0 } else { MARGIN - TOLERANCE }, "{label}: no manifold at {truth}");
        };
        assert!(truth < 2.0 * MARGIN, "{label}: a manifold at {truth}");
        let [a, b] = [m.body_a, m.body_b].map(|body| body as usize % 2);
        let (solid_a, solid_b) = (self.solid(a), self.solid(b));
        let normal = (self.poses[a].rotation * m.normal).as_dvec3();
        let along_normal = solid_a.separation_along(&solid_b, normal);
        assert!(along_normal > truth.min(0.0) - TOLERANCE, "{label}: the normal gives {along_normal}, not {truth}");

        let mut deepest = f64::MAX;
        for point in 0..m.point_count() as usize {
            let on_core = self.poses[b].transform_point([m.xs[point], m.ys[point], m.zs[point]]);
            let gap = normal.dot(on_core - self.poses[a].position) - f64::from(m.height) - solid_b.radius;
            deepest = deepest.min(gap);
            // A point stands for two that face each other across its gap, one on each surface. On a
            // face that slopes, both lie back from the plane by some part of the gap's excess.
            let drop = gap - along_normal;
            let off_both = |lift: f64| {
                let on_b = on_core - normal * (solid_b.radius + lift);
                solid_b.distance_to(on_b).abs().max(solid_a.distance_to(on_b - normal * gap).abs())
            };
            // Only the deepest is exact on a rounded solid, since each takes the radii along the one normal.
            let allowed = 2.0 * TOLERANCE + drop.min(solid_a.radius + solid_b.radius);
            let is_on_both = (0..=200).any(|step| off_both(drop * f64::from(step) / 200.0) < allowed);
            assert!(is_on_both, "{label}: point {point} is {} off the surfaces", off_both(0.0));
        }
        assert!(
            (deepest - truth).abs() < TOLERANCE || truth > 0.0 && (0.0..truth + MARGIN).contains(&deepest),
            "{label}: depth {deepest}, not {truth}"
        );
    }
}

/// Runs one tick, whose manifolds are those of the starting poses.
fn check_all(cases: &[Case]) -> World {
    let mut world = testing::world(WorldConfig::default().with_gravity(Vec3::ZERO));
    for case in cases {
        for (geometry, pose) in case.geometries.iter().zip(case.poses) {
            let geometry = world.add_geometry(geometry.clone()).unwrap();
            world
                .add_body(Body::dynamic().at(pose.position).rotation(pose.rotation).with(Shape::new(geometry)))
                .unwrap();
        }
    }
    testing::step(&mut world);
    let by_case: HashMap<_, _> = manifolds(&world).into_iter().map(|m| (m.body_a as usize / 2, m)).collect();
    cases.iter().enumerate().for_each(|(index, case)| case.check(by_case.get(&index)));
    assert!(by_case.len() > cases.len() / 2);
    world
}

fn place_of(index: usize) -> DVec3 {
    DVec3::new((index % 50) as f64, 0.0, (index / 50) as f64) * 10.0
}

fn cloud(rng: &mut fastrand::Rng, points: usize) -> Geometry {
    Geometry::convex_hull((0..points).map(|_| random_direction(rng) * Vec3::new(0.7, 0.5, 0.6))).unwrap()
}

const KINDS: [&str; 7] = ["sphere", "capsule", "box", "rounded box", "hull", "rounded hull", "prism"];

fn random_geometry(rng: &mut fastrand::Rng, kind: &str) -> Geometry {
    let size = Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 1.2 + 0.2;
    let rim = |i: i32| {
        Quat::from_rotation_y((i / 2) as f32 * std::f32::consts::TAU / 6.0)
            * Vec3::new(size.x * 0.5, (i % 2) as f32 - 0.5, 0.0)
    };
    let geometry = match kind.trim_start_matches("rounded ") {
        "sphere" => Geometry::sphere(0.5 * size.x),
        "capsule" => Geometry::capsule(-0.5 * size.y * Vec3::X, 0.5 * size.y * Vec3::X, 0.3 * size.x),
        "box" => Geometry::cuboid(size),
        "hull" => cloud(rng, 10),
        _ => Geometry::convex_hull((0..12).map(rim)).unwrap(),
    };
    geometry.rounded(if kind.starts_with("rounded") { 0.1 } else { 0.0 })
}

#[test]
fn every_pair_of_shapes_agrees_with_the_oracle_in_random_poses() {
    let mut rng = fastrand::Rng::with_seed(14);
    let mut cases = Vec::new();
    for (first, second, trial) in
        KINDS.iter().flat_map(|a| KINDS.iter().flat_map(move |b| (0..48).map(move |n| (a, b, n))))
    {
        // A third are square to each other, where faces and edges coincide.
        let turn = random_rotation(&mut rng);
        let square =
            Quat::from_axis_angle(Vec3::AXES[rng.usize(..3)], rng.i32(0..4) as f32 * std::f32::consts::FRAC_PI_2);
        let rotations = [turn, if trial % 3 == 0 { turn * square } else { random_rotation(&mut rng) }];
        let mut case = Case {
            label: format!("{first} and {second}, trial {trial}"),
            geometries: [first, second].map(|kind| random_geometry(&mut rng, kind)),
            poses: rotations.map(|rotation| Pose::new(place_of(cases.len()), rotation)),
        };
        let separation = if trial % 4 == 0 { -0.3 * rng.f64() } else { 0.06 * rng.f64() - 0.03 };
        case.approach(random_direction(&mut rng).as_dvec3(), separation);
        cases.push(case);
    }
    let counters = *check_all(&cases).pipeline.finished.counters();
    for queue in [Counter::QueueBoxes, Counter::QueueSimple, Counter::QueueCores, Counter::QueueSmallHulls] {
        assert!(counters[queue] > 0, "nothing went through {queue:?}");
    }
}

#[test]
fn two_hulls_at_the_vertex_limit_agree_with_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(15);
    let rim = |i: i32| {
        Quat::from_rotation_y((i / 2) as f32 * std::f32::consts::TAU / 64.0) * Vec3::new(0.6, (i % 2) as f32 - 0.5, 0.0)
    };
    let (ball, drum) = (cloud(&mut rng, 3000), Geometry::convex_hull((0..128).map(rim)).unwrap());
    for geometry in [&ball, &drum] {
        assert_eq!(geometry.cook().unwrap().hull.unwrap().vertices.len(), Geometry::MAX_HULL_VERTICES);
    }
    let mut cases = Vec::new();
    for (index, geometries) in
        [[&ball, &ball], [&ball, &ball], [&ball, &ball], [&drum, &ball], [&drum, &drum]].into_iter().enumerate()
    {
        let offsets = [DVec3::ZERO, random_direction(&mut rng).as_dvec3() * 0.97];
        let poses = offsets.map(|offset| Pose::new(place_of(index) + offset, random_rotation(&mut rng)));
        cases.push(Case { label: format!("pair {index}"), geometries: geometries.map(Geometry::clone), poses });
    }
    let poses = [
        Pose::new(place_of(9), Quat::IDENTITY),
        Pose::new(place_of(9) + DVec3::new(0.1, 0.99, 0.0), Quat::from_rotation_y(0.03)),
    ];
    cases.push(Case { label: "cap on cap".into(), geometries: [drum.clone(), drum], poses });

    let world = check_all(&cases);
    assert_eq!(world.pipeline.finished.counters()[Counter::QueueLargeHulls], 6);
    let caps = manifolds(&world).into_iter().find(|manifold| manifold.body_a >= 10).unwrap();
    assert_eq!(caps.point_count(), 4);
}

#[test]
fn a_resting_stack_reuses_its_manifolds_and_keeps_its_impulses() {
    let mut world = testing::world(WorldConfig::default().with_gravity([0.0, -10.0, 0.0]).with_sleep(false));
    let cube = world.add_geometry(Geometry::cuboid([1.0; 3])).unwrap();
    world.add_body(Body::fixed().with(Shape::new(cube))).unwrap();
    let top = world
        .add_bodies((1..4).map(|i| Body::dynamic().at([0.0, f64::from(i), 0.0]).with(Shape::new(cube))))
        .unwrap()[2];
    let loads = |world: &World| {
        let mut loads: Vec<_> =
            manifolds(world).iter().map(|m| (m.normal_impulses.iter().sum::<f32>() * 240.0 / 100.0).round()).collect();
        loads.sort_by(f32::total_cmp);
        loads
    };
    while testing::step(&mut world) < 60 {}
    assert_eq!(
        (world.pipeline.finished.counters()[Counter::QueueBoxes], loads(&world)),
        (0, vec![100.0, 200.0, 300.0])
    );

    // A manifold that is built anew starts from the old impulses, so the stack does not so much as twitch.
    world.body_mut(top).unwrap().translate(Vec3::ZERO).unwrap();
    testing::step(&mut world);
    assert_eq!(world.pipeline.finished.counters()[Counter::QueueBoxes], 1);
    assert!(world.body(top).unwrap().velocity().unwrap().length() < 1e-4);
}

/// Such a needle can slip through a mesh in one slow tick, so the sweep after the solver has to know of it.
#[test]
fn a_nearly_level_needle_with_one_end_sunk_is_in_tunnelling_risk_whichever_way_it_points() {
    let mut world = testing::world(WorldConfig::default().with_gravity(Vec3::ZERO));
    let [floor, needle] = [[9.0, 1.0, 9.0], [2.0, 0.001, 0.001]]
        .map(|size| Shape::new(world.add_geometry(Geometry::cuboid(size)).unwrap()));
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor)).unwrap();
    for step in 0..16 {
        let rotation = Quat::from_rotation_y(0.4 * step as f32) * Quat::from_rotation_z(0.0007);
        world
            .add_body(Body::dynamic().at([0.0, 0.0001, 0.0]).rotation(rotation).with(needle.category(2).mask(1)))
            .unwrap();
    }
    testing::step(&mut world);
    let at_risk = manifolds(&world).into_iter().filter(|manifold| manifold.flags().contains(ManifoldFlags::MAY_TUNNEL));
    assert_eq!(at_risk.count(), 16);
}
