//! Writing every body's transform into a buffer, for a renderer of the application's own.

use glam::DVec3;
use wgpu::BufferUsages as Usages;

use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::pipeline::TransformOutput;
use crate::schema::TalusTransform;
use crate::world::World;

const TRANSFORM_BYTES: u64 = size_of::<TalusTransform>() as u64;
const MATRIX_BYTES: u64 = size_of::<glam::Mat4>() as u64;
/// The kernel writes whole 32-bit words.
const WORD_BYTES: u64 = 4;

impl World {
    /// Records a pass that writes this frame's pose of every body, mirrored or not, with positions counted from
    /// `origin`. Call it after the frame's ticks. The poses never leave the GPU.
    ///
    /// Poses are [`Clock::alpha`](crate::Clock::alpha) of the way through the last recorded tick, or at its end before
    /// the first [frame](Self::begin_frame). So they are the [`interpolated_poses`](Self::interpolated_poses) without
    /// the delay of the readback. A teleport is not interpolated. A body is present from when its first tick is
    /// recorded until it is removed. While a tick is [stalled](crate::StepStats::stalls), slots that gain or lose a
    /// body are cleared and nothing else is written.
    ///
    /// # Errors
    /// If the buffer is too small for [`body_slots`](Self::body_slots), or lacks the usage `STORAGE`.
    pub fn write_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        instances: Instances<'_>,
        origin: impl Into<DVec3>,
    ) -> Result<()> {
        self.write_transforms_at(encoder, instances, origin.into(), self.alpha())?;
        self.keep_previous_poses();
        Ok(())
    }

    /// [`write_transforms`](Self::write_transforms) into a buffer that grows by itself. Returns true if the buffer has
    /// been replaced, in which case your bind groups of it have to be made again.
    pub fn update_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        transforms: &mut Transforms,
        origin: impl Into<DVec3>,
    ) -> Result<bool> {
        let origin = self.model().cells().check("origin", origin.into())?;
        let (buffer, is_new) = transforms.make_room(self.gpu(), encoder, self.body_slots())?;
        self.write_transforms(encoder, Instances::transforms(buffer), origin)?;
        Ok(is_new)
    }

    /// Writes the poses that lie `alpha` of the way through the last recorded tick.
    pub(super) fn write_transforms_at(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        instances: Instances<'_>,
        origin: DVec3,
        alpha: f32,
    ) -> Result<()> {
        self.check_device()?;
        let (binding_limit, _) = self.gpu().binding_limit();
        let output = instances.output(self.body_slots(), binding_limit)?;
        self.record_transforms(encoder, output, origin, alpha)
    }
}

/// The place in an instance buffer of your own that [`World::write_transforms`] writes to. The
/// body with [index](crate::BodyId::index) `i` is at `offset + i * stride`, and all other bytes are left alone.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Instances<'a> {
    buffer: &'a wgpu::Buffer,
    stride: u64,
    offset: u64,
    is_matrix: bool,
    /// The one world of a batch whose bodies are written as present, or `None` for all worlds.
    world: Option<u32>,
}

impl<'a> Instances<'a> {
    /// Writes each pose as a `TalusTransform` of [`WGSL`](crate::WGSL), in 32 bytes. The buffer needs the usage
    /// `STORAGE`.
    pub fn transforms(buffer: &'a wgpu::Buffer) -> Self {
        Self { buffer, stride: TRANSFORM_BYTES, offset: 0, is_matrix: false, world: None }
    }

    /// Writes each pose as a `mat4x4f`, in 64 bytes. The matrix of a body that is not present scales by zero.
    pub fn matrices(buffer: &'a wgpu::Buffer) -> Self {
        Self { stride: MATRIX_BYTES, is_matrix: true, ..Self::transforms(buffer) }
    }

    /// Sets the bytes from one instance to the next, a multiple of 4. The default leaves no gaps.
    pub fn stride(self, stride: u64) -> Self {
        Self { stride, ..self }
    }

    /// Sets the bytes before the first instance, a multiple of 4.
    pub fn offset(self, offset: u64) -> Self {
        Self { offset, ..self }
    }

    pub(super) fn only_world(self, world: u32) -> Self {
        Self { world: Some(world), ..self }
    }

    /// Checks that the buffer can take an instance for each of `slots` bodies, and describes it to the pipeline.
    fn output(self, slots: u32, binding_limit: u64) -> Result<TransformOutput<'a>> {
        let element_bytes = if self.is_matrix { MATRIX_BYTES } else { TRANSFORM_BYTES };
        let usage = self.buffer.usage();
        if !usage.contains(Usages::STORAGE) {
            return Err(check::invalid("the instance buffer's usage", usage, "one that includes STORAGE"));
        }
        let stride_words = whole_words("stride", self.stride, element_bytes..=binding_limit)?;
        let first_word = whole_words("offset", self.offset, 0..=binding_limit)?;

        let mut binding = None;
        if let Some(last_slot) = slots.checked_sub(1) {
            let needed = self.offset + u64::from(last_slot) * self.stride + element_bytes;
            if self.buffer.size() < needed {
                let requirement = format!("at least {needed}, for {slots} body slots");
                return Err(check::invalid("the instance buffer's size", self.buffer.size(), requirement));
            }
            check::within("the bytes of instances to bind", needed, 0..=binding_limit)?;
            binding = self.buffer.slice(..needed).try_into().ok();
        }
        Ok(TransformOutput { binding, first_word, stride_words, is_matrix: self.is_matrix, world: self.world })
    }
}

/// Converts a number of bytes to words, and refuses it unless it is a whole number of them within `allowed`.
fn whole_words(name: &'static str, bytes: u64, allowed: std::ops::RangeInclusive<u64>) -> Result<u32> {
    check::within(name, bytes, allowed)?;
    if !bytes.is_multiple_of(WORD_BYTES) {
        return Err(check::invalid(name, bytes, "a multiple of 4"));
    }
    Ok((bytes / WORD_BYTES) as u32)
}

/// A buffer of transforms that grows with its world. [`World::update_transforms`] fills it.
#[derive(Debug, Default)]
pub struct Transforms {
    buffer: Option<Buffer>,
    slots: u32,
}

impl Transforms {
    /// A `TalusTransform` of [`WGSL`](crate::WGSL) for each [`BodyId::index`](crate::BodyId::index). It can be
    /// storage, vertices or the source of a copy. It is `None` before the first update.
    pub fn buffer(&self) -> Option<&wgpu::Buffer> {
        self.buffer.as_deref()
    }

    /// How many transforms are in use, which is the number of instances to draw.
    pub fn slots(&self) -> u32 {
        self.slots
    }

    /// Makes room for `slots` transforms. Returns the buffer, and whether it is new.
    pub(super) fn make_room(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        slots: u32,
    ) -> Result<(&wgpu::Buffer, bool)> {
        let needed = TRANSFORM_BYTES * u64::from(slots.max(1));
        let is_new = self.buffer.as_ref().is_none_or(|buffer| buffer.size() < needed);
        if is_new {
            let usage = Usages::STORAGE | Usages::VERTEX | Usages::COPY_SRC | Usages::COPY_DST;
            let (binding_limit, _) = gpu.binding_limit();
            let size = needed.next_power_of_two().min(binding_limit).max(needed);
            let new = gpu.lent_buffer("transforms", size, usage)?;
            // The old transforms are what is drawn if a tick stalls, since the pass then writes no new ones.
            if let Some(old) = &self.buffer {
                encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size());
            }
            self.buffer = Some(new);
        }
        self.slots = slots;
        Ok((self.buffer.as_ref().expect("it has just been made"), is_new))
    }
}
