//! What breakable bodies cost: a pile of them that stay whole, and the tick in which a thousand shatter.

use std::time::{Duration, Instant};

use talus_physics::glam::{Quat, Vec3};
use talus_physics::{
    Body, BodyId, Breakable, Capacity, Fracture, Geometry, Kernels, Result, Shape, Voronoi, World, WorldConfig,
};

const PIECES: u32 = 30;
/// The strengths of crates that survive the fall into a pile, easily and only just, in Pa.
const STRONG: [f32; 2] = [5e7, 5e6];
/// The strength of a crate that is to shatter.
const WEAK: f32 = 5e3;
/// A piece of a crate that bursts gets so many m/s for each metre that it is from the centre.
const BURST_RATE: f32 = 15.0;

/// A world with a floor, and the definition of a crate of a metre and 500 kg.
fn floor_and_crate(strength: Option<f32>) -> Result<(World, Body)> {
    let mut world = World::headless(WorldConfig::default().with_sleep(false))?;
    let slab = Shape::new(world.add_geometry(Geometry::cuboid([1000.0, 1.0, 1000.0]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab))?;
    let cube = Geometry::cuboid(Vec3::ONE);
    let (body, geometry) = match strength {
        Some(strength) => (
            Body::dynamic().breakable(Breakable::new(strength)),
            world.add_fracture(Fracture::voronoi(&cube, &Voronoi::new(PIECES))?)?,
        ),
        None => (Body::dynamic(), world.add_geometry(cube)?),
    };
    Ok((world, body.with(Shape::new(geometry).density(500.0))))
}

fn timed_step(world: &mut World) -> Result<Duration> {
    let start = Instant::now();
    world.step()?;
    drop(world.drain_events());
    Ok(start.elapsed())
}

/// Ten loose layers of 1,000 crates, which fall into a pile.
fn pile(strength: Option<f32>) -> Result<World> {
    let (mut world, body) = floor_and_crate(strength)?;
    let mut rng = fastrand::Rng::with_seed(1);
    world.add_bodies((0..10_000_u16).map(|index| {
        let layer = f32::from(index / 1000);
        let place = 1.5 * Vec3::new(f32::from(index % 40), layer, f32::from(index / 40 % 25));
        let tilt = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 0.4 * rng.f32() - 0.2)));
        body.clone().at(place + Vec3::new(0.75 * (layer % 2.0), 1.0, 0.75 * (layer % 2.0))).rotation(tilt)
    }))?;
    Ok(world)
}

/// The two piles take turns, so that a machine whose speed drifts treats them alike.
fn time_piles(strength: f32) -> Result<()> {
    let mut worlds = [pile(None)?, pile(Some(strength))?];
    let mut totals = [Duration::ZERO; 2];
    for tick in 0..300 {
        for (world, total) in worlds.iter_mut().zip(&mut totals) {
            *total += timed_step(world)? * u32::from(tick >= 60);
        }
    }
    let broken = worlds[1].bodies().filter(|body| body.is_broken()).count();
    assert!(broken < 100, "{broken} crates have broken");
    let [plain, breakable] = totals.map(|total| total / 240);
    let ratio = breakable.div_duration_f64(plain);
    println!("a pile of 10,000 of {strength:e} Pa: {breakable:.1?}, and plain {plain:.1?}: {ratio:.2} times");
    Ok(())
}

/// A thousand weak crates, which stand apart and fall at this speed.
fn weak_crates(speed: f32) -> Result<(World, Vec<BodyId>, Kernels)> {
    let (mut world, body) = floor_and_crate(Some(WEAK))?;
    world.reserve(Capacity::for_heap(1000 * (PIECES + 1)))?;
    let place = |index: u16| 4.0 * Vec3::new(f32::from(index % 40), 0.5, f32::from(index / 40));
    let wholes = world.add_bodies((0..1000).map(|index| body.clone().at(place(index)).velocity(-speed * Vec3::Y)))?;
    let kernels = Kernels::compile_for(&world)?;
    world.step()?;
    Ok((world, wholes, kernels))
}

/// Times the ticks that it takes for nearly all the pieces to come loose, and ten more.
fn time_shattering(name: &str, world: &mut World) -> Result<()> {
    let mut shattering = Vec::new();
    while world.stats().awake_bodies < 990 * PIECES {
        let time = timed_step(world)?;
        shattering.extend(Some(time).filter(|_| world.stats().awake_bodies > 1000));
        assert!(world.finished_tick() < 60, "the crates have not shattered");
    }
    let after = (0..10).map(|_| timed_step(world)).sum::<Result<Duration>>()? / 10;
    let ratio = shattering.iter().max().expect("a tick has broken them").div_duration_f64(after);
    println!("1,000 crates {name}: {shattering:.0?}, and then {after:.0?} a tick: at most {ratio:.2} times");
    Ok(())
}

fn main() -> Result<()> {
    let (mut world, wholes, _kernels) = weak_crates(0.0)?;
    for whole in wholes {
        let center = world.body(whole)?.position()?;
        for id in world.body(whole)?.pieces().collect::<Vec<_>>() {
            let piece = world.body(id)?;
            let impulse = BURST_RATE * piece.mass_properties().mass * (piece.position()? - center).as_vec3();
            world.body_mut(id)?.apply_impulse(impulse)?;
        }
    }
    time_shattering("that burst", &mut world)?;
    time_shattering("that hit the ground at 20 m/s", &mut weak_crates(20.0)?.0)?;
    STRONG.into_iter().try_for_each(time_piles)
}
