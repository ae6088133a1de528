//! The table of `talus bench --work`.

use serde::Serialize;
use talus_physics::{Profile, Result, World};

#[derive(Serialize)]
pub struct StageWork {
    stage: &'static str,
    dispatches: u32,
    bytes_per_body: u64,
    bytes_per_manifold: u64,
    longest_loop: u32,
    sectors_per_body: f64,
    cache_lines_per_body: f64,
    memory_bytes_per_body: u64,
    hottest_atomic: u32,
}

/// Takes one more step of a world with `size` bodies or particles, and counts what each stage does in it.
pub fn count(world: &mut World, size: u32) -> Result<Vec<StageWork>> {
    let before = world.config();
    let mut config = before;
    config.profile = Profile::Traffic;
    if let Err(refusal) = world.set_config(config) {
        eprintln!("warning: sectors, lines, memory and atomics are not counted, and stand as zero: {refusal}");
        config.profile = Profile::Work;
        world.set_config(config)?;
    }
    world.step()?;
    world.set_config(before)?;
    let stats = world.stats();
    let mut rows = Vec::new();
    for &(stage, work) in &stats.stage_work {
        rows.push(StageWork {
            stage,
            dispatches: work.dispatches,
            bytes_per_body: work.bytes / u64::from(size),
            bytes_per_manifold: work.bytes.checked_div(stats.manifolds.into()).unwrap_or(0),
            longest_loop: work.longest_loop,
            sectors_per_body: work.sectors as f64 / f64::from(size),
            cache_lines_per_body: work.cache_lines as f64 / f64::from(size),
            memory_bytes_per_body: work.memory_bytes / u64::from(size),
            hottest_atomic: work.hottest_atomic,
        });
    }
    Ok(rows)
}

pub fn print(rows: &[StageWork]) {
    for row in rows {
        let StageWork { stage, dispatches, bytes_per_body, bytes_per_manifold, longest_loop, .. } = row;
        eprintln!(
            "{stage:>22}{dispatches:>5} dispatches{bytes_per_body:>8} B a body{bytes_per_manifold:>7} B a manifold\
             {longest_loop:>7} rounds"
        );
        eprintln!(
            "{:>27.1} sectors,{:>7.1} lines and{:>7} B of memory a body;{:>8} atomics on one address",
            row.sectors_per_body, row.cache_lines_per_body, row.memory_bytes_per_body, row.hottest_atomic
        );
    }
}
