//! The mappable buffers that reports come back through.
//!
//! Each attempt at a tick takes a slot from the ring, and ends by copying its report there. The slot is mapped when the
//! encoder is submitted, which the application may do late or never. So a slot goes back to the ring only once its
//! report has arrived. The slot of an attempt that is given up is dropped, since a stale encoder may still write to it.

use std::ops::Range;

use futures::channel::oneshot;
use wgpu::BufferUsages as Usages;

use super::report_size::SectionLengths;
use crate::base::error::{Error, Result};
use crate::base::profile::Profile;
use crate::gpu::{AnyColumn, Buffer, Columns, Gpu, IN_BROWSER, MeasuredPass, Profiler};
use crate::schema::{Counter, Counters, Tick, column};
use crate::stages::{SizeEstimate, events};

// A report's pieces are the counters, the profiler's readings, the sections and the attachments, in that order.
const COUNTERS: usize = 0;
const READINGS: usize = 1;
const FIRST_SECTION: usize = 2;
const FIRST_ATTACHMENT: usize = FIRST_SECTION + SECTIONS.len();

/// A page is used again only if its size is at most `MAX_OVERSIZE_FACTOR` times the bytes that a report needs, plus
/// `MAX_OVERSIZE_BYTES`.
const MAX_OVERSIZE_FACTOR: u64 = 4;
const MAX_OVERSIZE_BYTES: u64 = 16 << 10;

/// A list in a report.
struct Section {
    /// The column that the tick writes the list to.
    column: AnyColumn,
    /// The counter that holds its length.
    counter: Counter,
}

/// The sections, in the order of [`SectionLengths::in_order`].
const SECTIONS: [Section; 6] = [
    Section { column: column::BODY_REPORTS.erased(), counter: Counter::ReportedBodies },
    Section { column: column::TOUCHES.erased(), counter: Counter::Touches },
    Section { column: column::HITS.erased(), counter: Counter::Hits },
    Section { column: column::CONTACT_REPORTS.erased(), counter: Counter::ContactReports },
    Section { column: column::JOINT_REPORTS.erased(), counter: Counter::JointReports },
    Section { column: column::WATER_REPORTS.erased(), counter: Counter::WaterReports },
];

/// Further buffers to copy into a report, and which bytes of each.
type Attachments<'a> = [(&'a Buffer, Range<u64>)];

#[derive(Clone)]
struct Piece {
    page: usize,
    bytes: Range<u64>,
}

/// Where the pieces of a report lie. A report that is larger than any buffer can be is spread over several pages.
#[derive(Clone)]
struct Layout {
    pieces: Vec<Piece>,
    /// The bytes that are in use of each page.
    page_sizes: Vec<u64>,
}

impl Layout {
    /// Every piece is a copy from one buffer, and so fits a page.
    fn new(room: SectionLengths, attachments: &Attachments<'_>, profile: Profile, max_page_size: u64) -> Self {
        let mut sizes = vec![size_of::<Counters>() as u64, Profiler::bytes(profile)];
        for (section, length) in SECTIONS.iter().zip(room.in_order()) {
            sizes.push(u64::from(length) * section.column.stride());
        }
        sizes.extend(attachments.iter().map(|(_, bytes)| bytes.end - bytes.start));

        let mut pieces = Vec::new();
        let mut page_sizes = Vec::new();
        let mut end = 0;
        for size in sizes {
            if end + size > max_page_size {
                page_sizes.push(end);
                end = 0;
            }
            pieces.push(Piece { page: page_sizes.len(), bytes: end..end + size });
            end += size;
        }
        page_sizes.push(end);
        Self { pieces, page_sizes }
    }
}

/// The buffers through which one attempt gets its parameters and gives its report.
pub struct ReadbackSlot {
    /// The staging buffer for the tick's parameters. A write to the queue lands before a whole submission, so each tick
    /// in a submission needs its own.
    params: Buffer,
    pages: Vec<Buffer>,
    /// The buffer that the profiler writes to on the GPU.
    readings: Option<Buffer>,
    profile: Profile,
    layout: Layout,
}

/// A slot that an attempt will report to.
pub struct PendingReadback {
    slot: ReadbackSlot,
    passes: Vec<MeasuredPass>,
    profiler: Option<Profiler>,
    /// The results of mapping the pages, by page. They are popped from the end as they come.
    mappings: Vec<oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

pub enum Arrival {
    Pending,
    /// The encoder was dropped.
    Never,
    Arrived(Report),
}

/// A report that is mapped. It has to be dropped before its slot is given back.
pub struct Report {
    pages: Vec<wgpu::BufferView>,
    layout: Layout,
}

/// The slots that no attempt holds.
#[derive(Default)]
pub struct ReadbackRing {
    idle: Vec<ReadbackSlot>,
    /// What the attempts that take a slot from now on will measure.
    profile: Profile,
}

impl ReadbackRing {
    pub fn set_profile(&mut self, profile: Profile) {
        self.profile = profile;
    }

    /// A slot for a report with the given room and attachments. Idle slots that do not suit it are dropped on the way.
    pub fn take(&mut self, gpu: &Gpu, room: SectionLengths, attachments: &Attachments<'_>) -> Result<ReadbackSlot> {
        let profile = self.profile;
        let max_page_size = gpu.device.limits().max_buffer_size;
        let layout = Layout::new(room, attachments, profile, max_page_size);
        while let Some(slot) = self.idle.pop() {
            if slot.profile == profile && slot.suits(&layout) {
                return Ok(ReadbackSlot { layout, ..slot });
            }
        }
        let mut pages = Vec::new();
        for &bytes in &layout.page_sizes {
            // An eighth to spare lets the page be used again while reports grow slowly.
            let size = (bytes + bytes / 8).next_multiple_of(16).min(max_page_size / 16 * 16).max(bytes);
            pages.push(gpu.buffer("report", size, Usages::MAP_READ | Usages::COPY_DST)?);
        }
        Ok(ReadbackSlot {
            params: gpu.buffer("tick", size_of::<Tick>() as u64, Usages::COPY_SRC | Usages::COPY_DST)?,
            pages,
            readings: Profiler::readings(gpu, profile)?,
            profile,
            layout,
        })
    }

    /// Takes back a slot whose report has arrived.
    pub fn give_back(&mut self, readback: PendingReadback) {
        for page in &readback.slot.pages {
            page.unmap();
        }
        self.idle.push(readback.slot);
    }

    pub fn bytes(&self) -> u64 {
        self.idle.iter().map(ReadbackSlot::held_bytes).sum()
    }
}

impl ReadbackSlot {
    /// Whether the pages are large enough for a layout, and not much too large.
    fn suits(&self, layout: &Layout) -> bool {
        let suits_page = |(page, &needed): (&Buffer, &u64)| {
            (needed..=MAX_OVERSIZE_FACTOR * needed + MAX_OVERSIZE_BYTES).contains(&page.size())
        };
        self.pages.len() == layout.page_sizes.len() && self.pages.iter().zip(&layout.page_sizes).all(suits_page)
    }

    /// Records the copy that puts an attempt's parameters where its kernels read them.
    pub fn send_params(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, columns: &Columns, params: &Tick) {
        gpu.queue.write_buffer(&self.params, 0, bytemuck::bytes_of(params));
        encoder.copy_buffer_to_buffer(&self.params, 0, columns.buffer(column::TICK, false), 0, None);
    }

    /// A profiler for one attempt. It is `None` if the device cannot measure what the profile asks for.
    pub fn profiler(&self, gpu: &Gpu) -> Option<Profiler> {
        self.readings.clone().map(|readings| Profiler::new(gpu, self.profile, readings))
    }

    /// Records the copies of the report, and has it mapped when the encoder is submitted.
    pub fn request(
        self,
        encoder: &mut wgpu::CommandEncoder,
        columns: &Columns,
        estimate: &SizeEstimate,
        passes: Vec<MeasuredPass>,
        profiler: Option<Profiler>,
        attachments: &Attachments<'_>,
    ) -> PendingReadback {
        if let Some(profiler) = &profiler {
            let Piece { page, bytes } = &self.layout.pieces[READINGS];
            profiler.copy_out(encoder, &self.pages[*page], bytes.start);
        }
        for (index, section) in SECTIONS.iter().enumerate() {
            let source = events::sorted_column(section.column, estimate);
            self.copy_piece(encoder, FIRST_SECTION + index, columns.buffer(source, false), 0);
        }
        for (index, (buffer, bytes)) in attachments.iter().enumerate() {
            self.copy_piece(encoder, FIRST_ATTACHMENT + index, buffer, bytes.start);
        }
        self.copy_piece(encoder, COUNTERS, columns.buffer(column::COUNTERS, false), 0);

        let mut mappings = Vec::new();
        for (page, &bytes) in self.pages.iter().zip(&self.layout.page_sizes) {
            let (sender, receiver) = oneshot::channel();
            // Nobody listens any more if the attempt has been given up.
            encoder.map_buffer_on_submit(page, wgpu::MapMode::Read, ..bytes, |result| _ = sender.send(result));
            mappings.push(receiver);
        }
        PendingReadback { slot: self, passes, profiler, mappings }
    }

    fn copy_piece(&self, encoder: &mut wgpu::CommandEncoder, piece: usize, source: &Buffer, offset: u64) {
        let Piece { page, bytes } = &self.layout.pieces[piece];
        if !bytes.is_empty() {
            encoder.copy_buffer_to_buffer(source, offset, &self.pages[*page], bytes.start, bytes.end - bytes.start);
        }
    }

    fn held_bytes(&self) -> u64 {
        self.pages.iter().map(|page| page.size()).sum()
    }

    /// The contents of a page, if it is mapped.
    fn view(&self, page: usize) -> Option<wgpu::BufferView> {
        self.pages[page].get_mapped_range(..self.layout.page_sizes[page]).ok()
    }
}

impl PendingReadback {
    /// The compute passes that the attempt has recorded.
    pub fn passes(&self) -> &[MeasuredPass] {
        &self.passes
    }

    pub fn profiler(&self) -> Option<&Profiler> {
        self.profiler.as_ref()
    }

    /// The bytes that the attempt reads back.
    pub fn used_bytes(&self) -> u64 {
        self.slot.layout.page_sizes.iter().sum()
    }

    /// The bytes of its pages, spare room included.
    pub fn held_bytes(&self) -> u64 {
        self.slot.held_bytes()
    }

    /// Looks whether the report has come. Do not call it again once it has given anything but `Pending`.
    pub fn arrival(&mut self) -> Result<Arrival> {
        while let Some(mapping) = self.mappings.last_mut() {
            match mapping.try_recv() {
                Ok(None) => return Ok(Arrival::Pending),
                Ok(Some(Ok(()))) => {}
                Ok(Some(Err(_))) => return Err(Error::DeviceLost),
                // When one of the application's callbacks panics, wgpu drops the other callbacks, although it has
                // mapped their buffers.
                Err(oneshot::Canceled) if !IN_BROWSER && self.slot.view(self.mappings.len() - 1).is_some() => {}
                Err(oneshot::Canceled) => return Ok(Arrival::Never),
            }
            self.mappings.pop();
        }
        let mut pages = Vec::new();
        for page in 0..self.slot.pages.len() {
            pages.push(self.slot.view(page).ok_or(Error::DeviceLost)?);
        }
        Ok(Arrival::Arrived(Report { pages, layout: self.slot.layout.clone() }))
    }
}

impl Report {
    fn piece(&self, piece: usize) -> &[u8] {
        let Piece { page, bytes } = &self.layout.pieces[piece];
        &self.pages[*page][bytes.start as usize..bytes.end as usize]
    }

    pub fn counters(&self) -> Counters {
        *bytemuck::from_bytes(self.piece(COUNTERS))
    }

    /// What the profiler measured.
    pub fn readings(&self) -> &[u8] {
        self.piece(READINGS)
    }

    /// The list whose length `counter` holds. The tick must have finished, or the list may not have fitted.
    pub fn section<T: bytemuck::Pod>(&self, counter: Counter) -> &[T] {
        let index = SECTIONS.iter().position(|section| section.counter == counter).expect("it counts a section");
        let room = self.piece(FIRST_SECTION + index);
        bytemuck::cast_slice(&room[..self.counters()[counter] as usize * size_of::<T>()])
    }

    /// The words of each attachment, in order. They mean something only if the tick has finished.
    pub fn attachments(&self) -> impl Iterator<Item = &[u32]> {
        (FIRST_ATTACHMENT..self.layout.pieces.len()).map(|piece| bytemuck::cast_slice(self.piece(piece)))
    }
}
