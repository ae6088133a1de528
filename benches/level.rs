//! The time from a file of a million triangles to a tick that has it, and the GPU memory that it then holds.

use std::fmt::Write;

use criterion::{Criterion, criterion_group, criterion_main};
use talus_physics::{Body, Geometry, Mesh, Result, Shape, World, WorldConfig};

const CELLS: u32 = 708;

fn hills() -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    let n = CELLS + 1;
    for (x, z) in (0..n * n).map(|i| ((i % n) as f32, (i / n) as f32)) {
        writeln!(text, "v {x:.6} {:.6} {z:.6}", (0.3 * x).sin() * (0.23 * z).cos())?;
    }
    for c in (0..CELLS * CELLS).map(|i| i / CELLS * n + i % CELLS + 1) {
        writeln!(text, "f {c} {} {}\nf {} {} {}", c + n, c + 1, c + 1, c + n, c + n + 1)?;
    }
    Ok(text)
}

fn load(criterion: &mut Criterion) {
    let file = tempfile::NamedTempFile::new().expect("a file can be made");
    std::fs::write(file.path(), hills().expect("a string takes any text")).expect("the file can be written");
    let first = World::headless(WorldConfig::default()).expect("there is an adapter");
    let load = || -> Result<World> {
        let mut world = World::new(first.device(), first.queue(), WorldConfig::default())?;
        let level = world.add_geometry(Geometry::mesh(&Mesh::load(file.path())?)?)?;
        world.add_body(Body::fixed().with(Shape::new(level)))?;
        world.step().map(|_| world)
    };
    let bytes = load().expect("the level loads").stats().gpu_bytes;
    println!("{} B of GPU memory a triangle", bytes / u64::from(2 * CELLS * CELLS));
    criterion.benchmark_group("level").sample_size(10).bench_function("a million triangles", |bencher| {
        bencher.iter(|| load().expect("the level loads"));
    });
}

criterion_group!(benches, load);
criterion_main!(benches);
