//! What a recording costs, pass by pass: its time, or the work that its kernels count as they run.

use std::sync::Arc;
use std::time::Duration;

use wgpu::BufferUsages as Usages;

use super::queries::{PASSES_PER_BLOCK, QueryBlock, QueryPool, TIMED_PASSES};
use super::{Buffer, Gpu};
use crate::base::error::Result;

/// What [`StepStats`](crate::StepStats) measures. None of it changes what is simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// The time of each stage, on a device with timestamp queries. All the worlds on a device share room for 1,024
    /// timed stages or kernels in flight, and a tick that finds none goes untimed.
    #[default]
    Stages,
    /// The time of each kernel instead, which slows a tick a little.
    Kernels,
    /// The bytes and loops of each stage, counted by a second run of each kernel on copies of its buffers. A tick
    /// takes many times as long, and twice the memory. It needs a device that was requested with
    /// [`required_limits`](crate::required_limits).
    Work,
}

/// The storage buffers of a kernel that counts its work: WebGPU's eight, and the meter.
pub(super) const METERED_BUFFERS: u32 = 9;

impl Profile {
    pub(crate) fn check(self, gpu: &Gpu) -> Result<()> {
        let limit = gpu.device.limits().max_storage_buffers_per_shader_stage;
        if self != Self::Work || limit >= METERED_BUFFERS {
            return Ok(());
        }
        let cause = format!(
            "`Profile::Work` needs a max_storage_buffers_per_shader_stage of {METERED_BUFFERS}, and it is {limit}: \
             request the device with `required_limits`"
        );
        Err(crate::base::error::Error::Unsupported { cause })
    }
}

/// A stretch of a recording that is measured by itself: a stage, or with `Profile::Kernels` a dispatch.
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    pub dispatches: u32,
}

/// The alignment of a binding, at its worst.
const METER_STRIDE: u64 = 256;

/// The measuring of one recording.
pub struct Gauge {
    pub profile: Profile,
    readings: Buffer,
    /// None if it counts work, and once the pool has run out.
    pool: Option<Arc<QueryPool>>,
    blocks: Vec<QueryBlock>,
    timed_passes: u32,
}

impl Gauge {
    /// The most passes that are measured apart. Any more count as part of the last.
    fn passes(profile: Profile) -> u32 {
        if profile == Profile::Kernels { TIMED_PASSES } else { 32 }
    }

    /// The room that the readings take when read back.
    pub fn bytes(profile: Profile) -> u64 {
        u64::from(Self::passes(profile)) * if profile == Profile::Work { METER_STRIDE } else { 16 }
    }

    /// A buffer for the readings of one recording at a time. None if the device cannot tell the time.
    pub fn readings(gpu: &Gpu, profile: Profile) -> Result<Option<Buffer>> {
        if profile != Profile::Work && gpu.query_pool().is_none() {
            return Ok(None);
        }
        let usage = Usages::QUERY_RESOLVE | Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST;
        gpu.buffer("gauge", Self::bytes(profile), usage).map(Some)
    }

    pub fn new(gpu: &Gpu, profile: Profile, readings: Buffer) -> Self {
        let pool = if profile == Profile::Work { None } else { gpu.query_pool().cloned() };
        Self { profile, readings, pool, blocks: Vec::new(), timed_passes: 0 }
    }

    /// Whether every pass so far has been timed.
    pub fn is_timing(&self) -> bool {
        self.pool.is_some()
    }

    /// Where the next pass writes its times. None if it is past the most that are measured. None too if the pool has no
    /// room, and then the whole recording counts as untimed.
    pub fn time_next_pass(&mut self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        if self.timed_passes == Self::passes(self.profile) {
            return None;
        }
        let place = self.timed_passes % PASSES_PER_BLOCK;
        if place == 0 {
            let Some(block) = self.pool.as_ref().and_then(QueryPool::take_block) else {
                self.pool = None;
                return None;
            };
            self.blocks.push(block);
        }
        self.timed_passes += 1;
        self.blocks.last().map(|block| block.around(place))
    }

    /// Where the kernels of a pass count their work, if they are to.
    pub fn meter(&self, pass: usize) -> Option<(Buffer, u64)> {
        let offset = METER_STRIDE * (pass as u64).min(u64::from(Self::passes(self.profile)) - 1);
        (self.profile == Profile::Work).then(|| (self.readings.clone(), offset))
    }

    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer, offset: u64) {
        for (first_pass, block) in (0..).step_by(PASSES_PER_BLOCK as usize).zip(&self.blocks) {
            let passes = (self.timed_passes - first_pass).min(PASSES_PER_BLOCK);
            block.resolve(encoder, passes, &self.readings, 16 * u64::from(first_pass));
        }
        encoder.copy_buffer_to_buffer(&self.readings, 0, to, offset, None);
        if self.profile == Profile::Work {
            encoder.clear_buffer(&self.readings, 0, None);
        }
    }

    /// The length of each pass, from what `copy_out` wrote. A pass counts from the end of the one before, since a
    /// driver may take the stamp at its start late.
    pub fn durations(gpu: &Gpu, bytes: &[u8]) -> impl Iterator<Item = Duration> {
        let (period, mut last) = (f64::from(gpu.queue.get_timestamp_period()), None);
        bytes.chunks_exact(16).map(move |pair| {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            let start = last.replace(end).unwrap_or(start);
            Duration::from_nanos((end.saturating_sub(start) as f64 * period) as u64)
        })
    }

    /// The bytes and the longest loop of each pass, likewise.
    pub fn counts(bytes: &[u8]) -> impl Iterator<Item = (u64, u32)> {
        bytes.chunks_exact(METER_STRIDE as usize).map(|meter| {
            let [low, high, laps]: [u32; 3] = bytemuck::pod_read_unaligned(&meter[..12]);
            (u64::from(high) << 32 | u64::from(low), laps)
        })
    }
}
