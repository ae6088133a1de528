//! The ring of buffers that ticks report through. A tick holds a slot from its recording until the host has read it.
//!
//! How long a report will be is known only on the GPU. The host guesses from recent ticks, and a tick that
//! has more to say stalls at its very end until it is recorded again with enough room.

use std::ops::Range;

use futures::channel::oneshot;
use wgpu::BufferUsages as Usages;

use crate::gpu::{Columns, Gauge, Gpu, Pass, Profile};
use crate::layout::{self, Counters, Tick};
use crate::{Error, Result};

/// A report has the counters, the sections, the attachments and the gauge's readings, in that order.
const SECTIONS_AT: u64 = size_of::<Counters>() as u64;

/// The lists in a report: each one's column, counter and stride.
const SECTIONS: [(&str, u32, usize); 5] = [
    ("body_reports", layout::REPORTED_BODIES, size_of::<layout::BodyReport>()),
    ("touches", layout::TOUCHES, size_of::<layout::Touch>()),
    ("hits", layout::HITS, size_of::<layout::Hit>()),
    ("contact_reports", layout::CONTACT_REPORTS, size_of::<layout::ContactReport>()),
    ("joint_reports", layout::JOINT_REPORTS, size_of::<layout::JointReport>()),
];

/// A number of entries for each section.
pub type Lengths = [u32; SECTIONS.len()];

/// Further buffers to copy into a report, and how many bytes of each.
type Attachments<'a> = [(&'a wgpu::Buffer, u64)];

pub fn lengths_in(counters: &Counters) -> Lengths {
    SECTIONS.map(|(_, counter, _)| counters[counter])
}

/// Where each section starts, and then where the attachments do.
fn starts(room: Lengths) -> [u64; SECTIONS.len() + 1] {
    let mut starts = [SECTIONS_AT; SECTIONS.len() + 1];
    for (index, (_, _, stride)) in SECTIONS.into_iter().enumerate() {
        starts[index + 1] = starts[index] + u64::from(room[index]) * stride as u64;
    }
    starts
}

pub struct Slot {
    /// A write to the queue lands before a whole submission, so each tick in one needs its own.
    params: wgpu::Buffer,
    report: wgpu::Buffer,
    pub gauge: Option<Gauge>,
    profile: Profile,
    pub room: Lengths,
    /// How much of the buffer this tick uses.
    pub bytes: u64,
}

/// A slot that a recording will report to.
pub struct Receipt {
    pub slot: Slot,
    pub passes: Vec<Pass>,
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
    starts: [u64; SECTIONS.len() + 1],
}

/// The slots that no tick holds.
#[derive(Default)]
pub struct Ring {
    idle: Vec<Slot>,
}

impl Ring {
    pub fn take(&mut self, gpu: &Gpu, room: Lengths, attachments: &Attachments<'_>, profile: Profile) -> Result<Slot> {
        let attached: u64 = attachments.iter().map(|(_, bytes)| bytes).sum();
        let bytes = starts(room)[SECTIONS.len()] + attached + Gauge::bytes(profile);
        while let Some(slot) = self.idle.pop() {
            if slot.profile == profile && (bytes..=4 * bytes + (16 << 10)).contains(&slot.report.size()) {
                return Ok(Slot { room, bytes, ..slot });
            }
        }
        let size = (bytes + bytes / 8).next_multiple_of(16).min(gpu.device.limits().max_buffer_size).max(bytes);
        Ok(Slot {
            params: gpu.buffer("tick", size_of::<Tick>() as u64, Usages::COPY_SRC | Usages::COPY_DST)?,
            report: gpu.buffer("report", size, Usages::MAP_READ | Usages::COPY_DST)?,
            gauge: Gauge::new(gpu, profile)?,
            profile,
            room,
            bytes,
        })
    }

    /// Takes back a slot whose report has been read. One that a stale encoder may still name is dropped instead.
    pub fn give_back(&mut self, receipt: Receipt) {
        receipt.slot.report.unmap();
        self.idle.push(receipt.slot);
    }

    pub fn bytes(&self) -> u64 {
        self.idle.iter().map(Slot::held_bytes).sum()
    }
}

impl Slot {
    pub fn send_params(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, columns: &Columns, params: &Tick) {
        gpu.queue.write_buffer(&self.params, 0, bytemuck::bytes_of(params));
        encoder.copy_buffer_to_buffer(&self.params, 0, columns.get("tick", false), 0, None);
    }

    /// Copies out the report, and maps it when the encoder is submitted.
    pub fn request(
        self,
        encoder: &mut wgpu::CommandEncoder,
        columns: &Columns,
        passes: Vec<Pass>,
        attachments: &Attachments<'_>,
    ) -> Receipt {
        if let Some(gauge) = &self.gauge {
            gauge.copy_out(encoder, passes.len(), &self.report, self.bytes - Gauge::bytes(self.profile));
        }
        encoder.copy_buffer_to_buffer(columns.get("counters", false), 0, &self.report, 0, SECTIONS_AT);
        let sections = SECTIONS
            .iter()
            .zip(self.room)
            .map(|(&(name, _, stride), room)| (columns.get(name, false), u64::from(room) * stride as u64));
        let mut at = SECTIONS_AT;
        for (source, bytes) in sections.chain(attachments.iter().copied()) {
            if bytes > 0 {
                encoder.copy_buffer_to_buffer(source, 0, &self.report, at, bytes);
            }
            at += bytes;
        }
        let (sender, mapped) = oneshot::channel();
        encoder
            .map_buffer_on_submit(&self.report, wgpu::MapMode::Read, ..self.bytes, |result| drop(sender.send(result)));
        Receipt { slot: self, passes, mapped }
    }

    pub fn held_bytes(&self) -> u64 {
        self.report.size()
    }
}

impl Receipt {
    /// To be called until it gives something other than `Pending`, and no more.
    pub fn arrival(&mut self) -> Result<Arrival> {
        match self.mapped.try_recv() {
            Ok(None) => Ok(Arrival::Pending),
            Err(oneshot::Canceled) => Ok(Arrival::Never),
            Ok(Some(mapped)) => {
                let view = mapped.ok().and_then(|()| self.slot.report.get_mapped_range(..self.slot.bytes).ok());
                Ok(Arrival::Arrived(Report { view: view.ok_or(Error::DeviceLost)?, starts: starts(self.slot.room) }))
            }
        }
    }
}

impl Report {
    fn slice<T: bytemuck::Pod>(&self, bytes: Range<u64>) -> &[T] {
        bytemuck::cast_slice(&self.view[bytes.start as usize..bytes.end as usize])
    }

    pub fn counters(&self) -> Counters {
        self.slice(0..SECTIONS_AT)[0]
    }

    pub fn readings(&self, gauge: &Gauge) -> &[u8] {
        &self.view[self.view.len() - Gauge::bytes(gauge.profile) as usize..]
    }

    /// The list that a counter measures. This and `attachments` are only for a tick that finished.
    pub fn section<T: bytemuck::Pod>(&self, counter: u32) -> &[T] {
        let start = self.starts[(counter - layout::REPORTED_BODIES) as usize];
        self.slice(start..start + u64::from(self.counters()[counter]) * size_of::<T>() as u64)
    }

    /// The words of each, given their sizes in bytes.
    pub fn attachments(&self, sizes: impl Iterator<Item = u64>) -> impl Iterator<Item = &[u32]> {
        sizes.scan(self.starts[SECTIONS.len()], |at, bytes| Some(self.slice(std::mem::replace(at, *at + bytes)..*at)))
    }
}
