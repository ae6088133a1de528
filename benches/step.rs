//! The time of a blocking step, and of the first one with nothing compiled.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use talus_physics::glam::{Quat, Vec3};
use talus_physics::{
    Body, BodyId, BoneState, Geometry, Joint, MassOverride, Pose, Result, Shape, Skeleton, World, WorldConfig,
};

/// Ticks for a heap to land.
const SETTLING: u32 = 180;
/// The chain of a wrecking ball.
const LINKS: u32 = 30;
const LINK_LENGTH: f64 = 0.25;

fn boxes() -> Vec<Geometry> {
    vec![Geometry::cuboid(Vec3::ONE)]
}

fn mixed() -> Vec<Geometry> {
    let rim = (0..16).map(|i| {
        Quat::from_rotation_y((i / 2) as f32 * std::f32::consts::FRAC_PI_4)
            * Vec3::new(0.45, (i % 2) as f32 * 0.8 - 0.4, 0.0)
    });
    let capsule = Geometry::capsule([-0.35, 0.0, 0.0], [0.35, 0.0, 0.0], 0.3);
    vec![
        Geometry::cuboid(Vec3::ONE),
        Geometry::sphere(0.5),
        capsule,
        Geometry::convex_hull(rim).expect("a prism has a volume"),
    ]
}

/// Ten layers in a pen: square on each other, or loose and tilted so that they fall into a heap.
fn scene(side: u32, geometries: Vec<Geometry>, is_loose: bool) -> Result<World> {
    let mut world = World::headless(WorldConfig::default().with_sleep(false))?;
    let width = 1.5 * side as f32 + 3.0;
    let slab = Shape::new(world.add_geometry(Geometry::cuboid([2.0 * width, 1.0, 2.0 * width]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab))?;
    for outward in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        world.add_body(
            Body::fixed().at(0.5 * width * outward).rotation(Quat::from_rotation_arc(Vec3::Y, outward)).with(slab),
        )?;
    }
    let shapes = geometries
        .into_iter()
        .map(|geometry| world.add_geometry(geometry).map(Shape::new))
        .collect::<Result<Vec<_>>>()?;
    let mut rng = fastrand::Rng::with_seed(1);
    world.add_bodies((0..10 * side * side).map(|i| {
        let layer = (i / side / side) as f32;
        let middle = 0.5 * side as f32 - 0.25;
        let place =
            Vec3::new(1.5 * ((i % side) as f32 - middle), 0.5 + layer, 1.5 * ((i / side % side) as f32 - middle));
        let body = Body::dynamic().with(shapes[rng.usize(..shapes.len())]);
        if !is_loose {
            return body.at(place);
        }
        let tilt = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 0.4 * rng.f32() - 0.2)));
        body.at(place + Vec3::new(0.75 * (layer % 2.0), 0.5 + 0.5 * layer, 0.75 * (layer % 2.0))).rotation(tilt)
    }))?;
    for _ in 0..SETTLING {
        world.step()?;
    }
    Ok(world)
}

fn steps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step");
    group.sample_size(10);
    let cases = [
        ("columns", 32, boxes(), false),
        ("pile", 32, boxes(), true),
        ("pile", 100, boxes(), true),
        ("mixed", 32, mixed(), true),
    ];
    for (name, side, geometries, is_loose) in cases {
        let bodies = 10 * side * side;
        let mut world = None;
        group.throughput(Throughput::Elements(bodies.into())).bench_function(
            BenchmarkId::new(name, bodies),
            |bencher| {
                let world =
                    world.get_or_insert_with(|| scene(side, geometries.clone(), is_loose).expect("the scene runs"));
                bencher.iter(|| world.step().expect("the step runs"));
            },
        );
        if let Some(world) = world {
            let stats = world.stats();
            assert!(
                world.bodies().skip(5).all(|body| body.position().is_ok_and(|at| at.y > 0.25)),
                "a body has sunk into the floor"
            );
            println!(
                "{} contacts, {} dispatches, {} B of GPU memory a body\n",
                stats.contacts,
                stats.dispatches,
                stats.gpu_bytes / u64::from(bodies)
            );
        }
    }
}

/// Four layers of ragdolls, dropped on each other.
fn heap_of_ragdolls() -> Result<World> {
    let mut world = World::headless(WorldConfig::default().with_sleep(false))?;
    let slab = Shape::new(world.add_geometry(Geometry::cuboid([200.0, 1.0, 200.0]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab))?;
    let skeleton = Skeleton::humanoid(1.8);
    let mut rng = fastrand::Rng::with_seed(1);
    for i in 0..1000 {
        let place = [2.5 * f64::from(i % 25), 0.5 + 2.5 * f64::from(i / 250), 2.5 * f64::from(i / 25 % 10)];
        let tilt = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 0.4 * rng.f32() - 0.2)));
        let poses = skeleton.bind_poses(Pose::new(place, tilt));
        let states = poses.into_iter().map(|pose| BoneState::new(pose, Vec3::ZERO, Vec3::ZERO));
        world.add_ragdoll(&format!("doll {i}"), &skeleton, states)?;
    }
    for _ in 0..SETTLING {
        world.step()?;
    }
    Ok(world)
}

fn ragdolls(criterion: &mut Criterion) {
    let mut world = None;
    criterion.benchmark_group("ragdolls").sample_size(10).bench_function("1000", |bencher| {
        let world = world.get_or_insert_with(|| heap_of_ragdolls().expect("the scene runs"));
        bencher.iter(|| world.step().expect("the step runs"));
    });
    let is_in_heap = |height: f64| (-0.05..2.0).contains(&height);
    let mut bones = world.iter().flat_map(|world| world.bodies().skip(1));
    assert!(bones.all(|bone| bone.position().is_ok_and(|at| is_in_heap(at.y))), "a ragdoll has sunk or flown off");
}

/// A thousand chains of 30 links of 1 kg, each with a tonne at its end, let go from level. Returns the balls too.
fn row_of_wrecking_balls() -> Result<(World, Vec<BodyId>)> {
    let mut world = World::headless(WorldConfig::default().with_sleep(false))?;
    let link = Shape::new(world.add_geometry(Geometry::capsule([-0.075, 0.0, 0.0], [0.075, 0.0, 0.0], 0.04))?).mask(0);
    let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5))?);
    let mut balls = Vec::new();
    for z in (0..1000).map(|chain| 2.0 * f64::from(chain)) {
        let mut last = None;
        for index in 0..=LINKS {
            let x = LINK_LENGTH * f64::from(index);
            let (center, mass, shape) = if index < LINKS { (x + 0.5 * LINK_LENGTH, 1.0, link) } else { (x, 1e3, ball) };
            let body = Body::dynamic().at([center, 0.0, z]).mass_override(MassOverride::default().with_mass(mass));
            let body = world.add_body(body.with(shape))?;
            world.add_joint(Joint::spherical(last, body, [x, 0.0, z]))?;
            last = Some(body);
        }
        balls.extend(last);
    }
    world.step()?;
    Ok((world, balls))
}

fn wrecking_balls(criterion: &mut Criterion) {
    let mut scene = None;
    criterion.benchmark_group("wrecking_balls").sample_size(10).bench_function("1000", |bencher| {
        let (world, _) = scene.get_or_insert_with(|| row_of_wrecking_balls().expect("the scene runs"));
        bencher.iter(|| world.step().expect("the step runs"));
    });
    if let Some((world, balls)) = scene {
        let reach = |ball| world.body(ball).and_then(|ball| ball.position()).map(|at| at.truncate().length());
        let length = LINK_LENGTH * f64::from(LINKS);
        assert!(
            balls.into_iter().all(|ball| reach(ball).is_ok_and(|reach| reach < 1.01 * length)),
            "a chain has stretched"
        );
    }
}

/// Each world has a new device. Set `MESA_SHADER_CACHE_DISABLE=true`, or the driver's like, to keep its cache cold too.
fn first_step(criterion: &mut Criterion) {
    let once = || -> Result<Duration> {
        let start = Instant::now();
        let mut world = World::headless(WorldConfig::default())?;
        let cube = Shape::new(world.add_geometry(Geometry::cuboid(Vec3::ONE))?);
        world.add_bodies((0..1000).map(|i| Body::dynamic().at([f64::from(i), 0.0, 0.0]).with(cube)))?;
        world.step().map(|_| start.elapsed())
    };
    criterion.benchmark_group("first_step").sample_size(10).bench_function("boxes", |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| once().expect("the step runs")).sum());
    });
}

criterion_group!(benches, steps, ragdolls, wrecking_balls, first_step);
criterion_main!(benches);
