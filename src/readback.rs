//! The ring of buffers that ticks report through. A tick holds a slot from its recording until the host has read it.

use std::time::Duration;

use futures::channel::oneshot;
use wgpu::BufferUsages as Usages;

use crate::gpu::{Columns, Gpu, Stopwatch};
use crate::layout::{BodyReport, Counters, REPORTED_BODIES, Tick};
use crate::{Error, Result};

const TIMES_AT: u64 = size_of::<Counters>() as u64;
const BODIES_AT: u64 = TIMES_AT + Stopwatch::BYTES;

fn report_bytes(bodies: u32) -> u64 {
    BODIES_AT + u64::from(bodies) * size_of::<BodyReport>() as u64
}

pub struct Slot {
    /// A write to the queue lands before a whole submission, so each tick in one needs its own.
    params: wgpu::Buffer,
    report: wgpu::Buffer,
    pub stopwatch: Option<Stopwatch>,
}

/// A slot that a recording will report to.
pub struct Receipt {
    slot: Slot,
    pub bytes: u64,
    mapped: oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

pub enum Arrival {
    Pending,
    /// The encoder was dropped.
    Never,
    Arrived(Report),
}

pub struct Report {
    view: wgpu::BufferView,
}

/// The slots that no tick holds.
#[derive(Default)]
pub struct Ring {
    idle: Vec<Slot>,
}

impl Ring {
    /// A slot for a report of so many bodies, in a world with room for `capacity`.
    pub fn take(&mut self, gpu: &Gpu, bodies: u32, capacity: u32) -> Result<Slot> {
        while let Some(slot) = self.idle.pop() {
            if (report_bytes(bodies)..=report_bytes(4 * bodies + 256)).contains(&slot.report.size()) {
                return Ok(slot);
            }
        }
        Ok(Slot {
            params: gpu.buffer("tick", size_of::<Tick>() as u64, Usages::COPY_SRC | Usages::COPY_DST)?,
            report: gpu.buffer(
                "report",
                report_bytes(capacity.min(bodies + bodies / 4)),
                Usages::MAP_READ | Usages::COPY_DST,
            )?,
            stopwatch: Stopwatch::new(gpu)?,
        })
    }

    /// Takes back a slot whose report has been read. One that a stale encoder may still name is dropped instead.
    pub fn give_back(&mut self, receipt: Receipt) {
        receipt.slot.report.unmap();
        self.idle.push(receipt.slot);
    }

    pub fn bytes(&self) -> u64 {
        self.idle.iter().map(|slot| slot.report.size()).sum()
    }
}

impl Slot {
    pub fn send_params(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, columns: &Columns, params: &Tick) {
        gpu.queue.write_buffer(&self.params, 0, bytemuck::bytes_of(params));
        encoder.copy_buffer_to_buffer(&self.params, 0, columns.get("tick", false), 0, None);
    }

    /// Copies out the report, and maps it when the encoder is submitted.
    pub fn request(self, encoder: &mut wgpu::CommandEncoder, columns: &Columns, passes: usize, bodies: u32) -> Receipt {
        let bytes = report_bytes(bodies);
        encoder.copy_buffer_to_buffer(columns.get("counters", false), 0, &self.report, 0, TIMES_AT);
        encoder.copy_buffer_to_buffer(
            columns.get("body_reports", false),
            0,
            &self.report,
            BODIES_AT,
            bytes - BODIES_AT,
        );
        if let Some(stopwatch) = &self.stopwatch {
            stopwatch.copy_out(encoder, passes, &self.report, TIMES_AT);
        }
        let (sender, mapped) = oneshot::channel();
        encoder.map_buffer_on_submit(&self.report, wgpu::MapMode::Read, ..bytes, |result| drop(sender.send(result)));
        Receipt { slot: self, bytes, mapped }
    }
}

impl Receipt {
    /// To be called until it gives something other than `Pending`, and no more.
    pub fn arrival(&mut self) -> Result<Arrival> {
        match self.mapped.try_recv() {
            Ok(None) => Ok(Arrival::Pending),
            Err(oneshot::Canceled) => Ok(Arrival::Never),
            Ok(Some(mapped)) => {
                let view = mapped.ok().and_then(|()| self.slot.report.get_mapped_range(..self.bytes).ok());
                Ok(Arrival::Arrived(Report { view: view.ok_or(Error::DeviceLost)? }))
            }
        }
    }

    pub fn is_timed(&self) -> bool {
        self.slot.stopwatch.is_some()
    }

    pub fn held_bytes(&self) -> u64 {
        self.slot.report.size()
    }
}

impl Report {
    pub fn counters(&self) -> Counters {
        bytemuck::pod_read_unaligned(&self.view[..TIMES_AT as usize])
    }

    pub fn pass_times(&self, gpu: &Gpu) -> impl Iterator<Item = Duration> {
        Stopwatch::durations(gpu, &self.view[TIMES_AT as usize..BODIES_AT as usize])
    }

    /// Only for a tick that finished.
    pub fn bodies(&self) -> &[BodyReport] {
        bytemuck::cast_slice(&self.view[BODIES_AT as usize..report_bytes(self.counters()[REPORTED_BODIES]) as usize])
    }
}
