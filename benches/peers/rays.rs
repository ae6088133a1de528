//! A ray on the host among 100,000 bodies, beside Rapier's.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use rapier3d::prelude as rapier;
use talus_physics::glam::{Quat, Vec3};
use talus_physics::{Body, Geometry, QueryFilter, Ray, Shape, World, WorldConfig};

const REACH: f32 = 200.0;

fn rays(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vector = |size: f32| Vec3::from([(); 3].map(|()| size * (rng.f32() - 0.5)));
    let poses: Vec<_> = (0..100_000).map(|_| (vector(200.0), vector(4.0))).collect();
    let lines: Vec<_> = (0..10_000).map(|_| (vector(200.0), vector(1.0).normalize())).collect();

    // Boxes and balls by turns, in random poses.
    let mut ours = World::headless(WorldConfig::default()).expect("there is an adapter");
    let mut theirs = rapier::PhysicsWorld::new();
    let shapes = [Geometry::cuboid(Vec3::ONE), Geometry::sphere(0.5)]
        .map(|geometry| Shape::new(ours.add_geometry(geometry).expect("it is valid")));
    let colliders = [rapier::ColliderBuilder::cuboid(0.5, 0.5, 0.5), rapier::ColliderBuilder::ball(0.5)];
    for (index, &(position, turn)) in poses.iter().enumerate() {
        ours.add_body(Body::kinematic().at(position).rotation(Quat::from_scaled_axis(turn)).with(shapes[index % 2]))
            .expect("it is valid");
        let body = rapier::RigidBodyBuilder::kinematic_velocity_based()
            .translation(position.to_array().into())
            .rotation(turn.to_array().into());
        let body = theirs.insert_body(body);
        theirs.insert_collider(colliders[index % 2].clone(), Some(body));
    }
    ours.step().expect("the step runs");
    theirs.step();

    let queries = ours.queries();
    let pipeline = theirs.query_pipeline();
    let our_cast = |&(origin, direction): &(Vec3, Vec3)| {
        queries
            .cast_ray(Ray::new(origin, direction, REACH), QueryFilter::default())
            .expect("it is valid")
            .map(|hit| hit.distance)
    };
    let their_cast = |(origin, direction): &(Vec3, Vec3)| {
        let ray = rapier::Ray::new(origin.to_array().into(), direction.to_array().into());
        pipeline.cast_ray_and_get_normal(&ray, REACH, true).map(|(_, hit)| hit.time_of_impact)
    };
    // A ray that only grazes something may differ.
    let agree =
        |line: &&(Vec3, Vec3)| (our_cast(line).unwrap_or(REACH) - their_cast(line).unwrap_or(REACH)).abs() < 0.02;
    assert!(lines.iter().filter(agree).count() > 9_950, "the two engines disagree");

    let mut group = criterion.benchmark_group("ray among 100000");
    let mut next = lines.iter().cycle();
    group.bench_function("talus", |bencher| bencher.iter(|| black_box(next.next().map(our_cast))));
    group.bench_function("rapier", |bencher| bencher.iter(|| black_box(next.next().map(their_cast))));
}

criterion_group!(benches, rays);
criterion_main!(benches);
