//! The lines that close a run.

use std::time::Duration;

use talus_physics::{Origin, StepStats, World, wgpu};

/// The times of a run. The first step is kept apart, since it compiles the kernels.
#[derive(Default)]
pub struct Summary {
    first: Option<Duration>,
    total: Duration,
    steps: u32,
    /// Each stage's time, summed over the ticks whose statistics were seen. A pipelined run does not see all of them.
    stages: Vec<(&'static str, Duration)>,
    ticks_seen: u32,
    last_seen: u64,
}

pub fn milliseconds(total: Duration, count: u32) -> f64 {
    1e3 * total.as_secs_f64() / f64::from(count)
}

/// Adds a tick's stage times to sums by name, since a stage that has nothing to do is missing from a tick's list.
pub fn add_times(sums: &mut Vec<(&'static str, Duration)>, stats: &StepStats) {
    for &(name, time) in &stats.stage_times {
        match sums.iter_mut().find(|(known, _)| *known == name) {
            Some((_, sum)) => *sum += time,
            None => sums.push((name, time)),
        }
    }
}

/// Names the adapter, and says if it is a software driver. `Origin` adds ", as a GPU" to the name of one that takes a
/// GPU's code path, and those words stay at the end.
pub fn adapter(device: &wgpu::Device) -> String {
    const AS_GPU: &str = ", as a GPU";
    let name = Origin::of(device).adapter;
    if device.adapter_info().device_type != wgpu::DeviceType::Cpu {
        return name;
    }
    match name.strip_suffix(AS_GPU) {
        Some(name) => format!("{name}, a software driver{AS_GPU}"),
        None => format!("{name}, a software driver"),
    }
}

/// What a bug report or a benchmark has to say about the machine, as names and values.
pub fn platform(device: &wgpu::Device) -> Vec<(&'static str, String)> {
    let info = device.adapter_info();
    let limits = device.limits();
    let features: Vec<&str> = device.features().iter_names().map(|(name, _)| name).collect();
    let build = if cfg!(debug_assertions) { "debug" } else { "release" };
    let relevant_limits = [
        format!("max_buffer_size {}", limits.max_buffer_size),
        format!("max_storage_buffer_binding_size {}", limits.max_storage_buffer_binding_size),
        format!("max_texture_dimension_2d {}", limits.max_texture_dimension_2d),
        format!("max_storage_buffers_per_shader_stage {}", limits.max_storage_buffers_per_shader_stage),
        format!("max_storage_textures_per_shader_stage {}", limits.max_storage_textures_per_shader_stage),
        format!("max_compute_workgroup_storage_size {}", limits.max_compute_workgroup_storage_size),
        format!("subgroups of {} to {}", info.subgroup_min_size, info.subgroup_max_size),
    ];
    vec![
        ("origin", Origin::of(device).to_string()),
        ("os", format!("{} on {}, {build} build", std::env::consts::OS, std::env::consts::ARCH)),
        (
            "backend",
            format!("{:?}, {:?}, device {:04x}:{:04x}", info.backend, info.device_type, info.vendor, info.device),
        ),
        ("features", if features.is_empty() { "none".to_owned() } else { features.join(", ") }),
        ("limits", relevant_limits.join(", ")),
    ]
}

impl Summary {
    pub fn add(&mut self, elapsed: Duration, stats: &StepStats) {
        if self.first.is_none() {
            self.first = Some(elapsed);
        } else {
            self.total += elapsed;
            self.steps += 1;
        }
        let is_new = stats.tick > self.last_seen;
        self.last_seen = stats.tick;
        if is_new && stats.tick > 1 {
            self.ticks_seen += 1;
            add_times(&mut self.stages, stats);
        }
    }

    pub fn print(&self, world: &World) {
        let stats = world.stats();
        eprintln!("adapter   {}", adapter(world.device()));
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
