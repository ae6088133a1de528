//! The buffers of the draw lists, and the kernels that fill them.

use std::sync::Arc;

use wgpu::BufferUsages as Usages;

use super::ARGUMENT_BYTES;
use super::shape_table::Run;
use crate::base::error::{Error, Result};
use crate::gpu::{BindGroups, Buffer, Gpu, Kernel, Launch, MAX_GROUPS, Recorder, Size};
use crate::schema::{Culling, CullingPlanes, DrawnMesh, DrawnShape, TalusInstance};
use crate::world::World;

const ARGUMENTS: Kernel = Kernel::new("render/lists/arguments");
const CULL: Kernel = Kernel::new("render/lists/cull");
#[cfg(test)]
pub const KERNELS: [Kernel; 2] = [ARGUMENTS, CULL];

/// The size of a workgroup of `render/lists/cull`.
const CULL_GROUP_SIZE: u32 = 256;
const SHAPE_BYTES: u64 = size_of::<DrawnShape>() as u64;

/// How many elements each buffer has to hold.
pub struct Room {
    pub shape_slots: u64,
    pub entries: u64,
    pub lists: u64,
}

#[derive(Clone)]
pub struct ListBuffers {
    pub gpu: Arc<Gpu>,
    shapes: Buffer,
    pub instances: Buffer,
    pub entries: Buffer,
    pub arguments: Buffer,
}

impl ListBuffers {
    /// Buffers with enough room. Those of `old` that are large enough are among them.
    pub fn with_room(gpu: &Arc<Gpu>, old: Option<&Self>, room: Room) -> Result<Self> {
        let fitted = |old: Option<&Buffer>, what: &'static str, count: u64, stride: u64, usage: Usages| {
            let (most_bytes, limit) = gpu.binding_limit();
            let most = most_bytes / stride;
            if count > most {
                return Err(Error::Limit { what, needed: count, most, limit });
            }
            if let Some(old) = old.filter(|old| old.size() >= count * stride) {
                return Ok(old.clone());
            }
            let capacity = (count + count / 2).clamp(1, most);
            gpu.lent_buffer(what, capacity * stride, usage | Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST)
        };
        let instance_bytes = size_of::<TalusInstance>() as u64;
        let Room { shape_slots, entries, lists } = room;
        Ok(Self {
            gpu: gpu.clone(),
            shapes: fitted(old.map(|old| &old.shapes), "shapes to draw", shape_slots, SHAPE_BYTES, Usages::empty())?,
            instances: fitted(
                old.map(|old| &old.instances),
                "instances",
                shape_slots,
                instance_bytes,
                Usages::empty(),
            )?,
            entries: fitted(old.map(|old| &old.entries), "entries of draw lists", entries, 4, Usages::VERTEX)?,
            arguments: fitted(old.map(|old| &old.arguments), "draw lists", lists, ARGUMENT_BYTES, Usages::INDIRECT)?,
        })
    }

    /// Whether the buffers that a user can bind are those of `other`.
    pub fn are_those_of(&self, other: &Self) -> bool {
        *self.instances == *other.instances && *self.entries == *other.entries && *self.arguments == *other.arguments
    }

    /// Takes over what outlasts a frame from the buffers that have been replaced.
    pub fn carry_over(&self, old: &Self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if *self.instances != *old.instances {
            encoder.copy_buffer_to_buffer(&old.instances, 0, &self.instances, 0, old.instances.size());
        }
        if *self.shapes != *old.shapes {
            // The shapes are written through the queue, which comes before the user's encoder. So this copy has to too.
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&old.shapes, 0, &self.shapes, 0, old.shapes.size());
            self.gpu.submit(encoder)?;
        }
        Ok(())
    }

    /// Uploads through the queue, so that nothing is lost if the user's encoder is dropped.
    pub fn write_shapes(&self, runs: &[Run]) -> Result<()> {
        self.gpu.checked(|| {
            for Run { first_slot, records } in runs {
                let offset = u64::from(*first_slot) * SHAPE_BYTES;
                self.gpu.queue.write_buffer(&self.shapes, offset, bytemuck::cast_slice(records));
            }
        })
    }

    pub fn record(
        &self,
        world: &World,
        encoder: &mut wgpu::CommandEncoder,
        culling: Culling,
        frusta: &[CullingPlanes],
        transforms: &wgpu::Buffer,
        meshes: &Buffer,
    ) -> Result<()> {
        let gpu = &*self.gpu;
        let params = gpu.upload("culling", &[culling], Usages::UNIFORM)?;
        let frusta = gpu.upload("frusta", frusta, Usages::STORAGE)?;
        let resources = [
            ("culling", params.as_entire_binding()),
            ("transforms", transforms.as_entire_binding()),
            ("drawn_shapes", self.shapes.as_entire_binding()),
            ("drawn_meshes", meshes.as_entire_binding()),
            ("frusta", frusta.as_entire_binding()),
            ("instances", self.instances.as_entire_binding()),
            ("list_entries", self.entries.as_entire_binding()),
            ("draw_arguments", self.arguments.as_entire_binding()),
        ];
        let mut bind_groups = BindGroups::default();
        let mut recorder = Recorder::new(gpu, world.columns(), &mut bind_groups, encoder);
        recorder.begin_stage("draw lists");
        recorder.run_bound(ARGUMENTS, Size::Items(culling.frusta * culling.meshes), Launch::default(), &resources);
        let groups = culling.shape_slots.div_ceil(CULL_GROUP_SIZE).clamp(1, MAX_GROUPS);
        recorder.run_bound(CULL, Size::Groups(groups), Launch::default(), &resources);
        recorder.finish()?;
        Ok(())
    }

    /// Uploads the table of meshes.
    pub fn upload_meshes(&self, meshes: &[DrawnMesh]) -> Result<Buffer> {
        self.gpu.upload("meshes", meshes, Usages::STORAGE)
    }
}
