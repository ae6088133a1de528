//! What the device can do at best, in plain wgpu: the bandwidth of a copy, and the cost of a dispatch.

use std::time::{Duration, Instant};

use talus_physics::Result;
use talus_physics::wgpu::{self, BindGroup, BufferUsages, ComputePipeline};

use super::results::{Phases, Run, Series, Step, TickReport, median, ms};
use super::runs::Context;
use super::stepper::Stopwatch;
use crate::compute;

/// A step copies the buffer so many times, which makes the cost of its submission negligible.
const COPIES: u32 = 8;
const DISPATCHES: u32 = 200;
const WARM_UP_STEPS: usize = 2;
const ELEMENT_BYTES: u64 = 16;
const WORKGROUP_SIZE: u32 = 256;
/// Workgroups are laid out in rows of so many, since one dimension holds at most 65,535.
const ROW: u32 = 1024;

const COPY: &str = "
    @group(0) @binding(0) var<storage> source: array<vec4u>;
    @group(0) @binding(1) var<storage, read_write> destination: array<vec4u>;
    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
        let index = id.y * groups.x * 256u + id.x;
        if index < arrayLength(&destination) {
            destination[index] = source[index];
        }
    }";

/// The data differ from word to word, since a GPU may compress memory that is uniform.
const FILL: &str = "
    @group(0) @binding(0) var<storage, read_write> destination: array<vec4u>;
    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
        let index = id.y * groups.x * 256u + id.x;
        if index < arrayLength(&destination) {
            destination[index] = (index + 1u) * vec4(1u, 2654435761u, 2246822519u, 3266489917u);
        }
    }";

/// The one store makes each dispatch wait for the one before, as those of a tick do.
const COUNT: &str = "
    @group(0) @binding(0) var<storage, read_write> counter: u32;
    @compute @workgroup_size(1)
    fn main() {
        counter += 1u;
    }";

/// One compute pass that dispatches a kernel several times.
struct Pass {
    pipeline: ComputePipeline,
    group: BindGroup,
    workgroups: u32,
    dispatches: u32,
}

/// A kernel copies one buffer to another. The run's size is in elements of 16 bytes.
pub fn copy(context: &Context, run: &mut Run) -> Result<()> {
    let device = context.host.device();
    let limits = device.limits();
    let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / ELEMENT_BYTES;
    let elements = u64::from(context.size).min(most) as u32;
    let bytes = u64::from(elements) * ELEMENT_BYTES;
    let source = compute::buffer(device, bytes, BufferUsages::STORAGE);
    let destination = compute::buffer(device, bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let workgroups = elements.div_ceil(WORKGROUP_SIZE);
    Pass::new(device, FILL, &[&source], workgroups, 1).time(context)?;

    let series = run.add_series("", elements);
    Pass::new(device, COPY, &[&source, &destination], workgroups, COPIES).repeat(context, series)?;
    // Each byte is read once and written once.
    let gigabytes = 2.0 * f64::from(COPIES) * bytes as f64 / 1e9;
    let seconds = median_gpu_ms(series) / 1e3;
    run.figures.insert("gigabytes_a_second", gigabytes / seconds);
    let last: u32 = compute::read(device, context.host.queue(), &destination, bytes - ELEMENT_BYTES)?;
    if last != elements {
        run.faults.push(format!("the last element of the copy is {last}, and should be {elements}"));
    }
    Ok(())
}

/// Dispatches of one invocation, with a barrier between each and the next.
pub fn dispatches(context: &Context, run: &mut Run) -> Result<()> {
    let device = context.host.device();
    let counter = compute::buffer(device, 4, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let series = run.add_series("", DISPATCHES);
    Pass::new(device, COUNT, &[&counter], 1, DISPATCHES).repeat(context, series)?;
    let expected = DISPATCHES * series.steps.len() as u32;
    let host_ms = median(series.timed_steps().iter().map(|step| step.ms - step.host_ms.wait)).unwrap_or(f64::NAN);
    let gpu_ms = median_gpu_ms(series);
    run.figures.insert("host_microseconds_a_dispatch", 1e3 * host_ms / f64::from(DISPATCHES));
    run.figures.insert("gpu_microseconds_a_dispatch", 1e3 * gpu_ms / f64::from(DISPATCHES));
    let counted: u32 = compute::read(device, context.host.queue(), &counter, 0)?;
    if counted != expected {
        run.faults.push(format!("{counted} of {expected} dispatches were counted"));
    }
    Ok(())
}

/// On a device without timestamps the host's wait stands in for the GPU's time.
fn median_gpu_ms(series: &Series) -> f64 {
    median(series.timed_steps().iter().map(|step| step.report.gpu_ms.unwrap_or(step.host_ms.wait))).unwrap_or(f64::NAN)
}

impl Pass {
    fn new(device: &wgpu::Device, wgsl: &str, buffers: &[&wgpu::Buffer], workgroups: u32, dispatches: u32) -> Self {
        let pipeline = compute::pipeline(device, wgsl);
        let group = compute::bind_group(device, &pipeline, buffers);
        Self { pipeline, group, workgroups, dispatches }
    }

    fn repeat(&self, context: &Context, series: &mut Series) -> Result<()> {
        series.warm_up_steps = WARM_UP_STEPS;
        while series.timed_steps().len() < context.steps as usize {
            if !series.timed_steps().is_empty() && Instant::now() > context.deadline {
                series.is_cut_short = true;
                break;
            }
            let tick = series.steps.len() as u64 + 1;
            series.steps.push(Step { tick, finished_tick: tick, ..self.time(context)? });
        }
        Ok(())
    }

    /// Submits the pass once, and waits for it.
    fn time(&self, context: &Context) -> Result<Step> {
        let device = context.host.device();
        let queue = context.host.queue();
        let mut queries = None;
        if device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
            queries = Some(device.create_query_set(&descriptor));
        }
        let timestamp_writes = queries.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });

        let mut phases = Phases::default();
        let mut watch = Stopwatch::start();
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        for _ in 0..self.dispatches {
            pass.dispatch_workgroups(self.workgroups.min(ROW), self.workgroups.div_ceil(ROW), 1);
        }
        drop(pass);
        phases.record = watch.lap();
        queue.submit([encoder.finish()]);
        phases.submit = watch.lap();
        compute::wait(device, None)?;
        phases.wait = watch.lap();

        let mut report = TickReport { dispatches: self.dispatches, ..TickReport::default() };
        if let Some(queries) = &queries {
            report.gpu_ms = Some(ms(time_between(device, queue, queries)?));
        }
        Ok(Step { ms: phases.total(), host_ms: phases, report, ..Step::default() })
    }
}

/// The time from the first timestamp of a set to the second.
fn time_between(device: &wgpu::Device, queue: &wgpu::Queue, queries: &wgpu::QuerySet) -> Result<Duration> {
    let timestamps = compute::buffer(device, 16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.resolve_query_set(queries, 0..2, &timestamps, 0);
    queue.submit([encoder.finish()]);
    let [start, end]: [u64; 2] = compute::read(device, queue, &timestamps, 0)?;
    Ok(Duration::from_nanos((end.saturating_sub(start) as f64 * f64::from(queue.get_timestamp_period())) as u64))
}
