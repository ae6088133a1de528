//! Timestamps around compute passes.

use std::time::Duration;

use super::Gpu;
use crate::Result;

const MOST_PASSES: u32 = 32;

pub struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

impl Stopwatch {
    /// The room that the timestamps take when read back.
    pub const BYTES: u64 = 2 * 8 * MOST_PASSES as u64;

    /// None on a device without timestamp queries.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * MOST_PASSES };
        let resolved =
            gpu.buffer("timestamps", Self::BYTES, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC)?;
        Ok(Some(Self { queries: gpu.checked(|| gpu.device.create_query_set(&descriptor))?, resolved }))
    }

    pub fn around(&self, pass: usize) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * pass as u32),
            end_of_pass_write_index: Some(2 * pass as u32 + 1),
        }
    }

    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, passes: usize, to: &wgpu::Buffer, offset: u64) {
        encoder.resolve_query_set(&self.queries, 0..2 * passes as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, to, offset, Self::BYTES);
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
}
