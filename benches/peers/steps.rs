//! A blocking step beside Rapier's, with a check that both simulated the same thing.

mod engines;
mod scenes;

use criterion::{Criterion, criterion_group, criterion_main};
use engines::{Engine, Rapier, Talus};
use scenes::Scene;

/// Steps before the check and the timing.
const SETTLING: usize = 180;
/// The parts that churn.
const CHURNED: usize = 400;

fn step(engine: &mut impl Engine, scene: &Scene, number: usize) {
    for turn in scene.churn * number..scene.churn * (number + 1) {
        engine.replace(turn % CHURNED, scene.parts[turn % CHURNED]);
    }
    engine.step();
}

/// Returns the mean height once it has settled, unless the benchmark was filtered out.
fn time<E: Engine>(criterion: &mut Criterion, name: &str, scene: &Scene) -> Option<f32> {
    let mut settled = None;
    let mut number = SETTLING;
    criterion.benchmark_group(name).sample_size(10).bench_function(E::NAME, |bencher| {
        let (engine, _) = settled.get_or_insert_with(|| {
            let mut engine = E::new(scene);
            for number in 0..SETTLING {
                step(&mut engine, scene, number);
            }
            let places = engine.positions();
            let is_inside =
                |at: &talus_physics::glam::Vec3| at.y > 0.2 && at.x.abs().max(at.z.abs()) < scene.pen.unwrap_or(300.0);
            assert!(places.iter().all(is_inside), "{} has lost a body", E::NAME);
            assert!(
                scene
                    .joints
                    .iter()
                    .all(|&(part, _, is_link)| !is_link || places[part].distance(places[part - 1]) < 1.55),
                "a chain of {}'s has parted",
                E::NAME
            );
            (engine, places.iter().map(|at| at.y).sum::<f32>() / places.len() as f32)
        });
        bencher.iter(|| {
            step(engine, scene, number);
            number += 1;
        });
    });
    settled.map(|(_, height)| height)
}

fn steps(criterion: &mut Criterion) {
    for (name, build) in scenes::ALL {
        let scene = build();
        if let Some((ours, theirs)) =
            time::<Talus>(criterion, name, &scene).zip(time::<Rapier>(criterion, name, &scene))
        {
            assert!((ours / theirs - 1.0).abs() < 0.1, "the mean heights in {name} are {ours} and {theirs}");
        }
    }
}

criterion_group!(benches, steps);
criterion_main!(benches);
