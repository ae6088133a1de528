//! The lines that close a run.

use std::time::Duration;

use talus_physics::{StepStats, World, wgpu};

/// The first step is kept apart, since it compiles the kernels.
#[derive(Default)]
pub struct Summary {
    first: Option<Duration>,
    total: Duration,
    steps: u32,
    /// Summed over the ticks that were seen, which in a pipelined run is not all of them.
    stages: Vec<(&'static str, Duration)>,
    ticks_seen: u32,
    last_seen: u64,
}

pub fn milliseconds(total: Duration, count: u32) -> f64 {
    1e3 * total.as_secs_f64() / f64::from(count)
}

/// A stage that has nothing to do is missing from a tick's times.
pub fn add_times(sums: &mut Vec<(&'static str, Duration)>, stats: &StepStats) {
    for &(name, time) in &stats.stage_times {
        match sums.iter_mut().find(|(known, _)| *known == name) {
            Some((_, sum)) => *sum += time,
            None => sums.push((name, time)),
        }
    }
}

pub fn adapter(world: &World) -> String {
    let info = world.device().adapter_info();
    let kind = if info.device_type == wgpu::DeviceType::Cpu { ", a software driver" } else { "" };
    format!("{} on {:?}{kind}", info.name, info.backend)
}

impl Summary {
    pub fn add(&mut self, elapsed: Duration, stats: &StepStats) {
        if self.first.is_none() {
            self.first = Some(elapsed);
        } else {
            self.total += elapsed;
            self.steps += 1;
        }
        if stats.tick > std::mem::replace(&mut self.last_seen, stats.tick).max(1) {
            self.ticks_seen += 1;
            add_times(&mut self.stages, stats);
        }
    }

    pub fn print(&self, world: &World) {
        let stats = world.stats();
        eprintln!("adapter   {}", adapter(world));
        let megabytes = stats.gpu_bytes as f64 / 1e6;
        eprintln!("scene     {} bodies, {} contacts, {megabytes:.1} MB on the GPU", world.body_count(), stats.contacts);
        let first = format!("{:.2} s for the first step, which compiles", self.first.unwrap_or_default().as_secs_f64());
        match self.steps {
            0 => eprintln!("time      {first}"),
            steps => eprintln!(
                "time      {:.2} ms per step over {steps} steps, after {first}",
                milliseconds(self.total, steps)
            ),
        }
        if !self.stages.is_empty() {
            let stages =
                self.stages.iter().map(|&(name, time)| format!("{name} {:.2}", milliseconds(time, self.ticks_seen)));
            eprintln!("stages    {} ms", stages.collect::<Vec<_>>().join(", "));
        }
    }
}
