//! What a recording costs, pass by pass: its time, or the work that its kernels count as they run.

use std::time::Duration;

use wgpu::BufferUsages as Usages;

use super::Gpu;
use crate::Result;

/// What [`StepStats`](crate::StepStats) measures. None of it changes what is simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// The time of each stage, on a device with timestamp queries.
    #[default]
    Stages,
    /// The time of each kernel instead, which slows a tick a little.
    Kernels,
    /// The bytes and loops of each stage, counted by kernels that run many times as slowly. It needs a device
    /// that was requested with [`required_limits`](crate::required_limits).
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
        Err(crate::Error::Unsupported { cause })
    }
}

/// One compute pass of a recording.
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    pub dispatches: u32,
}

/// The alignment of a binding, at its worst.
const METER_STRIDE: u64 = 256;

pub struct Gauge {
    pub profile: Profile,
    queries: Option<wgpu::QuerySet>,
    readings: wgpu::Buffer,
}

impl Gauge {
    /// Passes beyond these go unmeasured.
    fn passes(profile: Profile) -> u32 {
        if profile == Profile::Kernels { 2048 } else { 32 }
    }

    /// The room that the readings take when read back.
    pub fn bytes(profile: Profile) -> u64 {
        u64::from(Self::passes(profile)) * if profile == Profile::Work { METER_STRIDE } else { 16 }
    }

    /// None if the device cannot tell the time.
    pub fn new(gpu: &Gpu, profile: Profile) -> Result<Option<Self>> {
        let is_timed = profile != Profile::Work;
        if is_timed && !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let count = 2 * Self::passes(profile);
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        let queries = is_timed.then(|| gpu.checked(|| gpu.device.create_query_set(&descriptor))).transpose()?;
        let usage = Usages::QUERY_RESOLVE | Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST;
        Ok(Some(Self { profile, queries, readings: gpu.buffer("gauge", Self::bytes(profile), usage)? }))
    }

    pub fn around(&self, pass: usize) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        Some(wgpu::ComputePassTimestampWrites {
            query_set: self.queries.as_ref().filter(|_| pass < Self::passes(self.profile) as usize)?,
            beginning_of_pass_write_index: Some(2 * pass as u32),
            end_of_pass_write_index: Some(2 * pass as u32 + 1),
        })
    }

    /// Where the kernels of a pass count their work, if they are to.
    pub fn meter(&self, pass: usize) -> Option<wgpu::BindingResource<'_>> {
        let offset = METER_STRIDE * (pass as u64).min(u64::from(Self::passes(self.profile)) - 1);
        self.queries.is_none().then(|| self.readings.slice(offset..offset + 16).try_into().ok())?
    }

    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, passes: usize, to: &wgpu::Buffer, offset: u64) {
        if let Some(queries) = &self.queries {
            encoder.resolve_query_set(queries, 0..2 * Self::passes(self.profile).min(passes as u32), &self.readings, 0);
        }
        encoder.copy_buffer_to_buffer(&self.readings, 0, to, offset, None);
        if self.queries.is_none() {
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
