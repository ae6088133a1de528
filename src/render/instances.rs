//! The buffers that transforms are written to.

use wgpu::BufferUsages as Usages;

use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::schema::TalusTransform;

const TRANSFORM_BYTES: u64 = size_of::<TalusTransform>() as u64;

/// Where in an instance buffer of your own [`World::write_transforms`](crate::World::write_transforms) writes. The
/// body with [index](crate::BodyId::index) `i` is at `offset + i * stride`, and all other bytes are left alone.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Instances<'a> {
    buffer: &'a wgpu::Buffer,
    pub(crate) stride: u64,
    pub(crate) offset: u64,
    pub(crate) is_matrix: bool,
    /// The only one of a batch that is shown.
    pub(crate) world: Option<u32>,
}

impl<'a> Instances<'a> {
    /// Each as a `TalusTransform` of [`WGSL`](crate::WGSL): 32 bytes. The buffer needs the usage `STORAGE`.
    pub fn transforms(buffer: &'a wgpu::Buffer) -> Self {
        Self { buffer, stride: TRANSFORM_BYTES, offset: 0, is_matrix: false, world: None }
    }

    /// Each as a `mat4x4f`: 64 bytes. That of a body that is not present scales by zero.
    pub fn matrices(buffer: &'a wgpu::Buffer) -> Self {
        Self { stride: 64, is_matrix: true, ..Self::transforms(buffer) }
    }

    /// In bytes, a multiple of 4. The default leaves no gaps.
    pub fn stride(self, stride: u64) -> Self {
        Self { stride, ..self }
    }

    /// In bytes, a multiple of 4.
    pub fn offset(self, offset: u64) -> Self {
        Self { offset, ..self }
    }

    /// The part to bind, if there is anything to write.
    pub(crate) fn checked(self, slots: u32, binding_limit: u64) -> Result<Option<wgpu::BindingResource<'a>>> {
        let element = if self.is_matrix { 64 } else { TRANSFORM_BYTES };
        if !self.buffer.usage().contains(Usages::STORAGE) {
            return Err(check::invalid(
                "the instance buffer's usage",
                self.buffer.usage(),
                "one that includes STORAGE",
            ));
        }
        for (name, bytes, least) in [("stride", self.stride, element), ("offset", self.offset, 0)] {
            if check::within(name, bytes, least..=binding_limit)? % 4 != 0 {
                return Err(check::invalid(name, bytes, "a multiple of 4"));
            }
        }
        let Some(last) = slots.checked_sub(1) else { return Ok(None) };
        let needed = self.offset + u64::from(last) * self.stride + element;
        if self.buffer.size() < needed {
            return Err(check::invalid(
                "the instance buffer's size",
                self.buffer.size(),
                format!("at least {needed}, for {slots} body slots"),
            ));
        }
        check::within("the bytes of instances to bind", needed, 0..=binding_limit)?;
        Ok(self.buffer.slice(..needed).try_into().ok())
    }
}

/// A buffer of transforms that grows with its world. [`World::update_transforms`](crate::World::update_transforms) fills it.
#[derive(Debug, Default)]
pub struct Transforms {
    buffer: Option<Buffer>,
    slots: u32,
}

impl Transforms {
    /// A `TalusTransform` of [`WGSL`](crate::WGSL) for each [`BodyId::index`](crate::BodyId::index). It can be
    /// storage, vertices or the source of a copy. None before the first update.
    pub fn buffer(&self) -> Option<&wgpu::Buffer> {
        self.buffer.as_deref()
    }

    /// How many are in use: the instances to draw.
    pub fn slots(&self) -> u32 {
        self.slots
    }

    /// Returns the buffer, and whether it is new.
    pub(crate) fn make_room(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        slots: u32,
    ) -> Result<(&wgpu::Buffer, bool)> {
        let needed = TRANSFORM_BYTES * u64::from(slots.max(1));
        let is_new = self.buffer.as_ref().is_none_or(|buffer| buffer.size() < needed);
        if is_new {
            let usage = Usages::STORAGE | Usages::VERTEX | Usages::COPY_SRC | Usages::COPY_DST;
            let new = gpu.lent_buffer(
                "transforms",
                needed.next_power_of_two().min(gpu.binding_limit().0).max(needed),
                usage,
            )?;
            // These are what is drawn if the tick stalls.
            self.buffer.iter().for_each(|old| encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size()));
            self.buffer = Some(new);
        }
        self.slots = slots;
        Ok((self.buffer.as_ref().expect("it has just been made"), is_new))
    }
}
