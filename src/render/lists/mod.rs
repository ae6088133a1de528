//! Draw lists: the shapes that each frustum can see, grouped by mesh, with the arguments that draw them.
//!
//! The host knows how many shapes have each mesh, so it gives each list room for all of them and no list can overflow.
//! The GPU places the shapes, culls them, and counts what it lists.

mod buffers;
mod frustum;
mod shape_table;

use std::ops::Range;
use std::sync::Arc;

#[cfg(test)]
pub use buffers::KERNELS;
use buffers::{ListBuffers, Room};
pub use frustum::Frustum;
use glam::DVec3;
use shape_table::{Run, ShapeTable};

use super::Transforms;
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::Buffer;
use crate::model::event::BodyInfo;
use crate::schema::{Culling, CullingPlanes, DrawnMesh};
use crate::world::{ShapeRef, World};

const ARGUMENT_BYTES: u64 = size_of::<wgpu::util::DrawIndexedIndirectArgs>() as u64;
const ENTRY_BYTES: u64 = size_of::<u32>() as u64;

type MeshRule = dyn Fn(ShapeRef<'_>, BodyInfo) -> Option<u32> + Send + Sync;

/// Lists of the shapes to draw, which [`World::update_draw_lists`] makes on the GPU. There is a list for each mesh in
/// each [`Frustum`]. Its entries are indices into [`instances`](Self::instances), in an order that varies.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let cube = world.add_geometry(Geometry::cuboid([1.0; 3]))?;
/// # let mut encoder = world.device().create_command_encoder(&Default::default());
/// # let (eye, world_to_clip) = (glam::DVec3::ZERO, glam::DMat4::IDENTITY);
/// let mut lists = DrawLists::by_geometry();
/// // The cube's triangles are the first 36 indices of your index buffer.
/// lists.set_mesh(cube.index(), 0..36, 0)?;
///
/// // In each frame, after its ticks:
/// if world.update_draw_lists(&mut encoder, &mut lists, eye, &[Frustum::new(world_to_clip)])? {
///     // Bind the new `lists.instances()`.
/// }
/// // Then, in your pass, with the entries as the vertex buffer in slot 1:
/// //     lists.draw(&mut pass, 0, 1);
/// # Ok::<(), Error>(())
/// ```
pub struct DrawLists {
    rule: Box<MeshRule>,
    transforms: Transforms,
    table: ShapeTable,
    /// The meshes as the user has set them. Their lists are placed when they are uploaded.
    meshes: Vec<DrawnMesh>,
    have_meshes_changed: bool,
    last: Option<Update>,
}

/// What an update leaves for drawing, and for the next update.
struct Update {
    buffers: ListBuffers,
    meshes: Arc<PlacedMeshes>,
    frusta: usize,
    origin: DVec3,
}

/// The meshes, each with the place of its list.
struct PlacedMeshes {
    records: Vec<DrawnMesh>,
    buffer: Buffer,
    /// The room of all the lists of one frustum.
    entries: u32,
}

/// The shapes of one mesh that one frustum may see, from [`DrawLists::lists`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawList<'a> {
    /// The mesh's number.
    pub mesh: u32,
    /// A `u32` for each instance to draw: its index in [`DrawLists::instances`]. Set this as a vertex buffer that steps
    /// by instance. The part beyond the draw's number of instances means nothing.
    pub entries: wgpu::BufferSlice<'a>,
    /// The buffer that holds the draw's `DrawIndexedIndirectArgs`. With a base vertex of 0, they also serve as the
    /// `DrawIndirectArgs` of a mesh without indices.
    pub arguments: &'a wgpu::Buffer,
    /// Where those arguments are, in bytes.
    pub arguments_offset: u64,
}

impl DrawLists {
    /// Every mesh number is below this.
    pub const MAX_MESHES: u32 = 1 << 20;
    /// The most frusta in one update.
    pub const MAX_FRUSTA: usize = 64;

    /// Lists in which a shape's mesh number is the [index](crate::GeometryId::index) of its geometry. Sensors are left
    /// out. A new geometry can take the index of one that was removed, so call [`set_mesh`](Self::set_mesh) for each.
    pub fn by_geometry() -> Self {
        Self::by_mesh(|shape, _| (!shape.is_sensor()).then(|| shape.geometry().index()))
    }

    /// Lists in which `mesh_of` gives each shape's mesh number, or `None` to leave the shape out. It is asked again
    /// when a shape or its body's user data changes, so it has to go by its arguments alone.
    ///
    /// ```
    /// let lists = talus_physics::DrawLists::by_mesh(|shape, _body| Some(shape.material_tag()));
    /// ```
    pub fn by_mesh(mesh_of: impl Fn(ShapeRef<'_>, BodyInfo) -> Option<u32> + Send + Sync + 'static) -> Self {
        Self {
            rule: Box::new(mesh_of),
            transforms: Transforms::default(),
            table: ShapeTable::default(),
            meshes: Vec::new(),
            have_meshes_changed: false,
            last: None,
        }
    }

    /// Says where a mesh is in your index buffer, as `draw_indexed` takes it. Until then its lists draw nothing.
    pub fn set_mesh(&mut self, mesh: u32, indices: Range<u32>, base_vertex: i32) -> Result<()> {
        let Some(index_count) = indices.end.checked_sub(indices.start) else {
            return Err(check::invalid("a mesh's indices", indices, "a range that does not end before it starts"));
        };
        let record = self.mesh_mut(mesh)?;
        *record = DrawnMesh { index_count, first_index: indices.start, base_vertex: base_vertex as u32, ..*record };
        Ok(())
    }

    /// Says how many metres a mesh reaches beyond the box round its shape, so that it is not culled too soon.
    pub fn set_margin(&mut self, mesh: u32, margin: f32) -> Result<()> {
        let margin = check::not_negative("margin", margin)?;
        self.mesh_mut(mesh)?.margin = margin;
        Ok(())
    }

    fn mesh_mut(&mut self, mesh: u32) -> Result<&mut DrawnMesh> {
        let index = check::within("a mesh number", mesh, 0..=Self::MAX_MESHES - 1)? as usize;
        self.meshes.resize(self.meshes.len().max(index + 1), DrawnMesh::default());
        self.have_meshes_changed = true;
        Ok(&mut self.meshes[index])
    }

    /// A storage array with a `TalusInstance` of [`WGSL`](crate::WGSL) for each
    /// [`ShapeId::index`](crate::ShapeId::index), seen or not. It is `None` before the first update.
    pub fn instances(&self) -> Option<&wgpu::Buffer> {
        self.last.as_ref().map(|last| &*last.buffers.instances)
    }

    /// The lists of one of the last update's frusta, in the order of their meshes. A mesh that no shape has is left
    /// out, and a frustum that the update did not have has no lists.
    pub fn lists(&self, frustum: usize) -> impl Iterator<Item = DrawList<'_>> {
        self.last.iter().filter(move |last| frustum < last.frusta).flat_map(
            move |Update { buffers, meshes, .. }| {
                let first_list = (frustum * meshes.records.len()) as u64;
                let first_entry = frustum as u64 * u64::from(meshes.entries);
                (0..).zip(&meshes.records).filter(|(_, record)| record.room > 0).map(move |(mesh, record)| {
                    let start = (first_entry + u64::from(record.first_entry)) * ENTRY_BYTES;
                    DrawList {
                        mesh,
                        entries: buffers.entries.slice(start..start + u64::from(record.room) * ENTRY_BYTES),
                        arguments: &buffers.arguments,
                        arguments_offset: (first_list + u64::from(mesh)) * ARGUMENT_BYTES,
                    }
                })
            },
        )
    }

    /// Draws all the [`lists`](Self::lists) of a frustum, with their entries as the vertex buffer in `slot`. The pass
    /// needs its pipeline, bind groups, vertices and indices first.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, frustum: usize, slot: u32) {
        for list in self.lists(frustum) {
            pass.set_vertex_buffer(slot, list.entries);
            pass.draw_indexed_indirect(list.arguments, list.arguments_offset);
        }
    }

    fn record(
        &self,
        world: &World,
        encoder: &mut wgpu::CommandEncoder,
        buffers: ListBuffers,
        origin: DVec3,
        frusta: &[CullingPlanes],
    ) -> Result<Update> {
        let meshes = match &self.last {
            Some(last) if !self.have_meshes_changed => last.meshes.clone(),
            _ => Arc::new(self.place_meshes(&buffers)?),
        };
        let culling = Culling {
            origin_shift: (origin - self.last.as_ref().map_or(origin, |last| last.origin)).as_vec3(),
            shape_slots: world.model().shapes().slot_count(),
            meshes: meshes.records.len() as u32,
            frusta: frusta.len() as u32,
            entries: meshes.entries,
            worlds: world.config().worlds,
        };
        let transforms = self.transforms.buffer().expect("the transforms have just been updated");
        buffers.record(world, encoder, culling, frusta, transforms, &meshes.buffer)?;
        Ok(Update { buffers, meshes, frusta: frusta.len(), origin })
    }

    /// Gives each mesh's list room for all the shapes that have that mesh.
    fn place_meshes(&self, buffers: &ListBuffers) -> Result<PlacedMeshes> {
        let shape_counts = self.table.shape_counts();
        let mut records = self.meshes.clone();
        records.resize(shape_counts.len(), DrawnMesh::default());
        let mut entries = 0;
        for (record, &room) in records.iter_mut().zip(shape_counts) {
            *record = DrawnMesh { first_entry: entries, room, ..*record };
            entries += room;
        }
        Ok(PlacedMeshes { buffer: buffers.upload_meshes(&records)?, records, entries })
    }

    /// The room that the buffers need once `runs` have been taken in.
    fn room(&self, world: &World, runs: &[Run], frusta: usize) -> Room {
        let records = runs.iter().flat_map(|run| &run.records);
        let meshes =
            records.map(|record| record.mesh_plus_one as usize).fold(self.table.shape_counts().len(), usize::max);
        let shapes = world.model().shapes();
        Room {
            shape_slots: shapes.slot_count().into(),
            entries: (frusta * shapes.len()) as u64,
            lists: (frusta * meshes) as u64,
        }
    }
}

impl World {
    /// Records the passes that make this frame's draw lists, with positions counted from `origin`. Call it once a
    /// frame, after the frame's ticks. Returns true if a buffer has been replaced, in which case your bind groups of it
    /// have to be made again.
    ///
    /// A shape is listed for each frustum that the box round it may reach into, at the pose that
    /// [`write_transforms`](Self::write_transforms) gives its body. A breakable body is listed as its pieces. Nothing
    /// is read back, and the host looks only at shapes that have been added, edited or removed, and at their
    /// neighbours.
    ///
    /// # Errors
    /// Fails if a frustum is not finite, if a mesh number is too high, or if the device has no room.
    pub fn update_draw_lists(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        lists: &mut DrawLists,
        origin: impl Into<DVec3>,
        frusta: &[Frustum],
    ) -> Result<bool> {
        let origin = self.model().cells().check("origin", origin.into())?;
        check::within("the number of frusta", frusta.len(), 0..=DrawLists::MAX_FRUSTA)?;
        let planes = frusta.iter().map(|frustum| frustum.on_gpu(self.model(), origin)).collect::<Result<Vec<_>>>()?;
        if lists.last.as_ref().is_some_and(|last| !Arc::ptr_eq(&last.buffers.gpu, self.gpu())) {
            (lists.transforms, lists.table, lists.last) = Default::default();
        }

        let runs = lists.table.changes(self, &lists.rule)?;
        let old_buffers = lists.last.as_ref().map(|last| &last.buffers);
        let buffers = ListBuffers::with_room(self.gpu(), old_buffers, lists.room(self, &runs, frusta.len()))?;
        let is_new = old_buffers.is_none_or(|old| !buffers.are_those_of(old));
        self.update_transforms(encoder, &mut lists.transforms, origin)?;
        if let Some(old) = old_buffers {
            buffers.carry_over(old, encoder)?;
        }
        buffers.write_shapes(&runs)?;

        // The table moves on here. If the rest fails, it no longer matches the last update, so the next starts afresh.
        lists.table.take_in(self.model(), &runs);
        lists.have_meshes_changed |= !runs.is_empty();
        let update = lists.record(self, encoder, buffers, origin, &planes);
        lists.last = None;
        lists.last = Some(update.inspect_err(|_| lists.table = ShapeTable::default())?);
        lists.have_meshes_changed = false;
        Ok(is_new)
    }
}

impl std::fmt::Debug for DrawLists {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DrawLists").finish_non_exhaustive()
    }
}
