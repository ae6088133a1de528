//! The ring of buffers that ticks report through. A tick holds a slot from its recording until the host has read it.
//!
//! How long a report will be is known only on the GPU. The host guesses from recent ticks, and a tick that
//! has more to say stalls at its very end until it is recorded again with enough room.

use std::ops::Range;

use futures::channel::oneshot;
use wgpu::BufferUsages as Usages;

use crate::base::error::{Error, Result};
use crate::gpu::{Buffer, Columns, Gauge, Gpu, IN_BROWSER, Pass, Profile};
use crate::schema::{self, Counters, Tick};

/// A report's pieces are the counters, the gauge's readings, the sections and the attachments, in that order.
const COUNTERS: usize = 0;
const READINGS: usize = 1;
const FIRST_SECTION: usize = 2;
const FIRST_ATTACHMENT: usize = FIRST_SECTION + SECTIONS.len();

/// The lists in a report: each one's column, counter and stride.
const SECTIONS: [(&str, u32, usize); 5] = [
    ("body_reports", schema::REPORTED_BODIES, size_of::<schema::BodyReport>()),
    ("touches", schema::TOUCHES, size_of::<schema::Touch>()),
    ("hits", schema::HITS, size_of::<schema::Hit>()),
    ("contact_reports", schema::CONTACT_REPORTS, size_of::<schema::ContactReport>()),
    ("joint_reports", schema::JOINT_REPORTS, size_of::<schema::JointReport>()),
];

/// A number of entries for each section.
pub type Lengths = [u32; SECTIONS.len()];

/// Further buffers to copy into a report, and how many bytes of each.
type Attachments<'a> = [(&'a Buffer, u64)];

pub fn lengths_in(counters: &Counters) -> Lengths {
    SECTIONS.map(|(_, counter, _)| counters[counter])
}

/// Where the pieces of a report lie. A report that is larger than any buffer can be is spread over several pages.
#[derive(Clone)]
struct Layout {
    /// Each piece's page, and its bytes there.
    pieces: Vec<(usize, Range<u64>)>,
    page_sizes: Vec<u64>,
}

impl Layout {
    /// Every piece is a copy of a buffer, and so fits a page.
    fn new(room: Lengths, attachments: &Attachments<'_>, profile: Profile, largest_page: u64) -> Self {
        let mut sizes = vec![size_of::<Counters>() as u64, Gauge::bytes(profile)];
        sizes.extend(SECTIONS.iter().zip(room).map(|(&(_, _, stride), room)| u64::from(room) * stride as u64));
        sizes.extend(attachments.iter().map(|&(_, bytes)| bytes));
        let (mut pieces, mut page_sizes, mut end) = (Vec::new(), Vec::new(), 0);
        for size in sizes {
            if end + size > largest_page {
                page_sizes.push(std::mem::take(&mut end));
            }
            pieces.push((page_sizes.len(), end..end + size));
            end += size;
        }
        page_sizes.push(end);
        Self { pieces, page_sizes }
    }
}

pub struct Slot {
    /// A write to the queue lands before a whole submission, so each tick in one needs its own.
    params: Buffer,
    pages: Vec<Buffer>,
    /// What a gauge writes to.
    readings: Option<Buffer>,
    profile: Profile,
    pub room: Lengths,
    layout: Layout,
}

/// A slot that a recording will report to.
pub struct PendingReadback {
    pub slot: Slot,
    pub passes: Vec<Pass>,
    pub gauge: Option<Gauge>,
    /// For each page that is not yet known to be mapped, from the first page on.
    mappings: Vec<oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

pub enum Arrival {
    Pending,
    /// The encoder was dropped.
    Never,
    Arrived(Report),
}

pub struct Report {
    pages: Vec<wgpu::BufferView>,
    layout: Layout,
}

/// The slots that no tick holds.
#[derive(Default)]
pub struct Ring {
    idle: Vec<Slot>,
}

impl Ring {
    pub fn take(&mut self, gpu: &Gpu, room: Lengths, attachments: &Attachments<'_>, profile: Profile) -> Result<Slot> {
        let largest_page = gpu.device.limits().max_buffer_size;
        let layout = Layout::new(room, attachments, profile, largest_page);
        while let Some(slot) = self.idle.pop() {
            if slot.profile == profile && slot.suits(&layout) {
                return Ok(Slot { room, layout, ..slot });
            }
        }
        let mut pages = Vec::new();
        for &bytes in &layout.page_sizes {
            let size = (bytes + bytes / 8).next_multiple_of(16).min(largest_page / 16 * 16).max(bytes);
            pages.push(gpu.buffer("report", size, Usages::MAP_READ | Usages::COPY_DST)?);
        }
        Ok(Slot {
            params: gpu.buffer("tick", size_of::<Tick>() as u64, Usages::COPY_SRC | Usages::COPY_DST)?,
            pages,
            readings: Gauge::readings(gpu, profile)?,
            profile,
            room,
            layout,
        })
    }

    /// Takes back a slot whose report has been read. One that a stale encoder may still name is dropped instead.
    pub fn give_back(&mut self, receipt: PendingReadback) {
        for page in &receipt.slot.pages {
            page.unmap();
        }
        self.idle.push(receipt.slot);
    }

    pub fn bytes(&self) -> u64 {
        self.idle.iter().map(Slot::held_bytes).sum()
    }
}

impl Slot {
    /// Whether its pages are large enough for a layout, and not much too large.
    fn suits(&self, layout: &Layout) -> bool {
        let fits = |(page, &bytes): (&Buffer, &u64)| (bytes..=4 * bytes + (16 << 10)).contains(&page.size());
        self.pages.len() == layout.page_sizes.len() && self.pages.iter().zip(&layout.page_sizes).all(fits)
    }

    pub fn send_params(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, columns: &Columns, params: &Tick) {
        gpu.queue.write_buffer(&self.params, 0, bytemuck::bytes_of(params));
        encoder.copy_buffer_to_buffer(&self.params, 0, columns.get("tick", false), 0, None);
    }

    /// A gauge for one recording. None if the device cannot measure what the profile asks for.
    pub fn gauge(&self, gpu: &Gpu) -> Option<Gauge> {
        self.readings.clone().map(|readings| Gauge::new(gpu, self.profile, readings))
    }

    /// Copies out the report, and maps it when the encoder is submitted.
    pub fn request(
        self,
        encoder: &mut wgpu::CommandEncoder,
        columns: &Columns,
        passes: Vec<Pass>,
        gauge: Option<Gauge>,
        attachments: &Attachments<'_>,
    ) -> PendingReadback {
        if let Some(gauge) = &gauge {
            let (page, bytes) = &self.layout.pieces[READINGS];
            gauge.copy_out(encoder, &self.pages[*page], bytes.start);
        }
        let sections = SECTIONS.iter().map(|&(name, ..)| columns.get(name, false));
        let lists = (FIRST_SECTION..).zip(sections.chain(attachments.iter().map(|&(buffer, _)| buffer)));
        for (piece, source) in lists.chain([(COUNTERS, columns.get("counters", false))]) {
            let (page, bytes) = &self.layout.pieces[piece];
            if !bytes.is_empty() {
                encoder.copy_buffer_to_buffer(source, 0, &self.pages[*page], bytes.start, bytes.end - bytes.start);
            }
        }
        let mut mappings = Vec::new();
        for (page, &bytes) in self.pages.iter().zip(&self.layout.page_sizes) {
            let (sender, receiver) = oneshot::channel();
            encoder.map_buffer_on_submit(page, wgpu::MapMode::Read, ..bytes, |result| drop(sender.send(result)));
            mappings.push(receiver);
        }
        PendingReadback { slot: self, passes, gauge, mappings }
    }

    /// How much its tick reads back.
    pub fn used_bytes(&self) -> u64 {
        self.layout.page_sizes.iter().sum()
    }

    pub fn held_bytes(&self) -> u64 {
        self.pages.iter().map(|page| page.size()).sum()
    }

    fn view(&self, page: usize) -> Option<wgpu::BufferView> {
        self.pages[page].get_mapped_range(..self.layout.page_sizes[page]).ok()
    }
}

impl PendingReadback {
    /// To be called until it gives something other than `Pending`, and no more.
    pub fn arrival(&mut self) -> Result<Arrival> {
        while let Some(mapping) = self.mappings.last_mut() {
            match mapping.try_recv() {
                Ok(None) => return Ok(Arrival::Pending),
                Ok(Some(mapped)) => mapped.map_err(|_| Error::DeviceLost)?,
                // When one of the application's callbacks panics, wgpu drops the others, although it has mapped their buffers.
                Err(oneshot::Canceled) if !IN_BROWSER && self.slot.view(self.mappings.len() - 1).is_some() => {}
                Err(oneshot::Canceled) => return Ok(Arrival::Never),
            }
            self.mappings.pop();
        }
        let pages = (0..self.slot.pages.len()).map(|page| self.slot.view(page).ok_or(Error::DeviceLost));
        Ok(Arrival::Arrived(Report { pages: pages.collect::<Result<_>>()?, layout: self.slot.layout.clone() }))
    }
}

impl Report {
    fn piece(&self, piece: usize) -> &[u8] {
        let (page, bytes) = &self.layout.pieces[piece];
        &self.pages[*page][bytes.start as usize..bytes.end as usize]
    }

    pub fn counters(&self) -> Counters {
        *bytemuck::from_bytes(self.piece(COUNTERS))
    }

    pub fn readings(&self) -> &[u8] {
        self.piece(READINGS)
    }

    /// The list that a counter measures. This and `attachments` are only for a tick that finished.
    pub fn section<T: bytemuck::Pod>(&self, counter: u32) -> &[T] {
        let room = self.piece(FIRST_SECTION + (counter - schema::REPORTED_BODIES) as usize);
        bytemuck::cast_slice(&room[..self.counters()[counter] as usize * size_of::<T>()])
    }

    /// The words of each.
    pub fn attachments(&self) -> impl Iterator<Item = &[u32]> {
        (FIRST_ATTACHMENT..self.layout.pieces.len()).map(|piece| bytemuck::cast_slice(self.piece(piece)))
    }
}
