//! Measures the commands in one encoder, pass by pass: their time, or the work that their kernels count as they run.

use std::sync::Arc;
use std::time::Duration;

use wgpu::BufferUsages as Usages;

use super::device::Gpu;
use super::queries::{PASSES_PER_BLOCK, QueryBlock, QueryPool, TIMED_PASSES};
use super::resource::Buffer;
use crate::base::error::{Error, Result};
use crate::base::profile::Profile;

/// The storage buffers of a kernel that counts its work: WebGPU's eight, and one for the counters.
const COUNTING_KERNEL_BUFFERS: u32 = 9;
/// A kernel that also logs its accesses has one more.
pub(super) const LOGGING_KERNEL_BUFFERS: u32 = COUNTING_KERNEL_BUFFERS + 1;

/// The most stages that are measured apart.
const MAX_STAGES: u32 = 32;
/// The size of a pass's two timestamps.
const TIMESTAMP_PAIR_BYTES: u64 = 16;
/// The size of a pass's `WorkCounters`, in shaders/common/work_counters.wgsl.
const COUNTER_BYTES: u64 = 48;
/// The distance between the work counters of two passes, which is the largest alignment that a binding can need.
const COUNTER_STRIDE: u64 = 256;

/// A stretch of commands that is measured by itself: a stage, or with `Profile::Kernels` one dispatch.
#[derive(Clone, Copy)]
pub struct MeasuredPass {
    pub name: &'static str,
    pub dispatches: u32,
}

/// The start of `WorkCounters`. `traffic` defines the last four counts.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct WorkCounts {
    /// The low and the high word of the bytes that were loaded and stored.
    pub bytes: [u32; 2],
    /// The most loop iterations of any one invocation.
    pub max_iterations: u32,
    pub sectors: u32,
    pub lines: u32,
    pub memory_sectors: u32,
    pub hottest_address: u32,
}

/// The measurements of the commands in one encoder.
pub struct Profiler {
    pub profile: Profile,
    /// The buffer that the timestamps are resolved into, or that the kernels count their work in.
    readings: Buffer,
    /// The pool is `None` while work is counted, and once it has run out of queries.
    pool: Option<Arc<QueryPool>>,
    blocks: Vec<QueryBlock>,
    timed_passes: u32,
}

fn is_swiftshader(info: &wgpu::AdapterInfo) -> bool {
    info.name.contains("SwiftShader")
}

impl Profiler {
    /// Refuses a profile that the device cannot give.
    pub fn check(gpu: &Gpu, profile: Profile) -> Result<()> {
        if profile == Profile::Traffic && is_swiftshader(&gpu.device.adapter_info()) {
            let cause = "`Profile::Traffic` on SwiftShader, whose compiler would run out of memory on kernels with an \
                atomic operation at every access";
            return Err(Error::unsupported(cause));
        }
        let limit = gpu.device.limits().max_storage_buffers_per_shader_stage;
        let needed = if profile == Profile::Traffic { LOGGING_KERNEL_BUFFERS } else { COUNTING_KERNEL_BUFFERS };
        if !profile.counts_work() || limit >= needed {
            return Ok(());
        }
        let cause = format!(
            "`Profile::{profile:?}` needs a max_storage_buffers_per_shader_stage of {needed}, and it is {limit}: \
             request the device with `required_limits`"
        );
        Err(Error::Unsupported { cause })
    }

    /// Returns the most passes that are measured apart. Any more count as part of the last.
    fn max_passes(profile: Profile) -> u32 {
        match profile {
            Profile::Stages | Profile::Work | Profile::Traffic => MAX_STAGES,
            Profile::Kernels => TIMED_PASSES,
            Profile::Untimed => 0,
        }
    }

    /// Returns the room that the readings take when they are read back.
    pub fn bytes(profile: Profile) -> u64 {
        let stride = if profile.counts_work() { COUNTER_STRIDE } else { TIMESTAMP_PAIR_BYTES };
        u64::from(Self::max_passes(profile)) * stride
    }

    /// Makes a buffer for the readings of one profiler at a time. Returns `None` if there is nothing to measure, or
    /// if times are asked for and the device has no timestamp queries.
    pub fn readings(gpu: &Gpu, profile: Profile) -> Result<Option<Buffer>> {
        if profile == Profile::Untimed || (!profile.counts_work() && gpu.query_pool().is_none()) {
            return Ok(None);
        }
        let usage = Usages::QUERY_RESOLVE | Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST;
        gpu.buffer("profiler", Self::bytes(profile), usage).map(Some)
    }

    pub fn new(gpu: &Gpu, profile: Profile, readings: Buffer) -> Self {
        let pool = if profile.counts_work() { None } else { gpu.query_pool().cloned() };
        Self { profile, readings, pool, blocks: Vec::new(), timed_passes: 0 }
    }

    /// Whether every pass so far has been timed.
    pub fn is_timing(&self) -> bool {
        self.pool.is_some()
    }

    /// Returns the queries for the next pass, or `None` if that pass is beyond the most that are measured. It also
    /// returns `None` if the pool has no room, and then all the passes count as untimed.
    pub(super) fn time_next_pass(&mut self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        if self.timed_passes == Self::max_passes(self.profile) {
            return None;
        }
        let place_in_block = self.timed_passes % PASSES_PER_BLOCK;
        if place_in_block == 0 {
            let Some(block) = self.pool.as_ref().and_then(QueryPool::take_block) else {
                self.pool = None;
                return None;
            };
            self.blocks.push(block);
        }
        self.timed_passes += 1;
        self.blocks.last().map(|block| block.timestamp_writes(place_in_block))
    }

    /// Returns the buffer and the range in which the kernels of a pass count their work, if work is being counted.
    pub(super) fn work_counters(&self, pass: usize) -> Option<(Buffer, std::ops::Range<u64>)> {
        if !self.profile.counts_work() {
            return None;
        }
        let last_pass = Self::max_passes(self.profile) - 1;
        let offset = COUNTER_STRIDE * (pass as u64).min(last_pass.into());
        Some((self.readings.clone(), offset..offset + COUNTER_BYTES))
    }

    /// Records the commands that copy the readings to a buffer, and that leave the work counters at zero again.
    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer, offset: u64) {
        for (index, block) in self.blocks.iter().enumerate() {
            let first_pass = index as u32 * PASSES_PER_BLOCK;
            let passes = (self.timed_passes - first_pass).min(PASSES_PER_BLOCK);
            block.resolve(encoder, passes, &self.readings, TIMESTAMP_PAIR_BYTES * u64::from(first_pass));
        }
        encoder.copy_buffer_to_buffer(&self.readings, 0, to, offset, None);
        if self.profile.counts_work() {
            encoder.clear_buffer(&self.readings, 0, None);
        }
    }

    /// Decodes the duration of each pass from what `copy_out` wrote. A pass counts from the end of the one before,
    /// since a driver may take the timestamp at its start late.
    pub fn durations(gpu: &Gpu, bytes: &[u8]) -> impl Iterator<Item = Duration> {
        let nanoseconds_per_count = f64::from(gpu.queue.get_timestamp_period());
        let mut previous_end = None;
        bytes.chunks_exact(TIMESTAMP_PAIR_BYTES as usize).map(move |pair| {
            let [own_start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            let start = previous_end.unwrap_or(own_start);
            previous_end = Some(end);
            Duration::from_nanos((end.saturating_sub(start) as f64 * nanoseconds_per_count) as u64)
        })
    }

    /// Decodes what the kernels of each pass have counted.
    pub fn counts(bytes: &[u8]) -> impl Iterator<Item = WorkCounts> {
        let decode = |counters: &[u8]| bytemuck::pod_read_unaligned(&counters[..size_of::<WorkCounts>()]);
        bytes.chunks_exact(COUNTER_STRIDE as usize).map(decode)
    }
}
