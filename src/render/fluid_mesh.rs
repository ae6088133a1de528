//! The surface of a fluid as triangles, made on the GPU. `shaders/render/mesh` has the method.

use std::sync::Arc;

use futures::channel::oneshot;
use glam::{DVec3, Vec3, Vec4};
use wgpu::BufferUsages as Usages;

use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::ParticlesId;
use crate::gpu::{BindGroups, Buffer, Gpu, Kernel, Launch, Recorder, Size, WaitMode, block_on};
use crate::particles::Kind;
use crate::schema::{self, MeshCounts, MeshNode, MeshVertex};
use crate::world::World;

pub const KERNELS: [Kernel; 2] = [Kernel::new("render/mesh/splat"), Kernel::new("render/mesh/quads")];

const QUAD_BYTES: u64 = 6 * size_of::<MeshVertex>() as u64;
const NODE_BYTES: u64 = size_of::<MeshNode>() as u64;
/// A lone particle has this many nodes, and about as many quads at most.
const NODES_OF_A_DROP: u64 = 27;
/// The first guess leaves room for this many nodes and quads of spray.
const SPRAY_ROOM: u64 = 1 << 16;

/// Makes a closed mesh of a fluid on the GPU, for a renderer that wants triangles. Its buffers grow by themselves.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let water = world.add_particles(Matter::fluid(0.05))?;
/// # world.particles_mut(water)?.spawn([Particle::at([0.0; 3])])?;
/// # world.step()?;
/// # let mut encoder = world.device().create_command_encoder(&Default::default());
/// let mut mesh = FluidMesh::default();
/// // In each frame, after its ticks:
/// let buffers = mesh.update(&world, &mut encoder, water)?;
/// // Then, in your pass:
/// //     pass.set_vertex_buffer(0, buffers.vertices.slice(..));
/// //     pass.draw_indirect(buffers.draw, 0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct FluidMesh {
    arrays: Option<MeshArrays>,
    /// The counts of an earlier update, while they are on their way back.
    pending: Option<(Buffer, oneshot::Receiver<bool>)>,
    /// The most nodes and quads that an update has needed.
    needed: Room,
}

/// The buffers that a [`FluidMesh`] is drawn from. They may be new ones after each update.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FluidMeshBuffers<'a> {
    /// Three vertices for each triangle, anticlockwise from outside. A vertex is six `f32`s: its position from
    /// `origin`, and its unit normal. The buffer can be used as vertices, as storage or as the source of a copy. The
    /// order of the triangles varies from run to run.
    pub vertices: &'a wgpu::Buffer,
    /// The arguments of the indirect draw. The first word is the number of vertices.
    pub draw: &'a wgpu::Buffer,
    /// The point in world space that the positions are counted from.
    pub origin: DVec3,
}

#[derive(Clone, Copy, Default)]
struct Room {
    nodes: u64,
    quads: u64,
}

struct MeshArrays {
    gpu: Arc<Gpu>,
    room: Room,
    nodes: Buffer,
    counts: Buffer,
    vertices: Buffer,
    draw: Buffer,
}

/// The particles that are meshed.
pub(crate) struct MeshSource {
    particles: wgpu::Buffer,
    /// Its second word is the number of particles.
    draw: wgpu::Buffer,
    spacing: f32,
}

impl MeshSource {
    pub fn uploaded(gpu: &Gpu, particles: &[schema::Particle], spacing: f32) -> Result<Self> {
        let upload = |bytes: &[u8]| {
            let size = bytes.len().max(size_of::<schema::Particle>()) as u64;
            let buffer = gpu.lent_buffer("a fluid's particles", size, Usages::STORAGE | Usages::COPY_DST)?;
            gpu.queue.write_buffer(&buffer, 0, bytes);
            Ok(wgpu::Buffer::clone(&buffer))
        };
        let draw = upload(bytemuck::cast_slice(&[0, particles.len() as u32]))?;
        Ok(Self { particles: upload(bytemuck::cast_slice(particles))?, draw, spacing })
    }

    /// A fluid as the last recorded tick leaves it, with its origin.
    fn of_set(world: &World, id: ParticlesId) -> Result<(Self, DVec3)> {
        let sets = world.model().particles();
        let set = &sets[sets.slot_of(id)?];
        if set.matter.kind != Kind::Fluid {
            return Err(check::invalid("the kind of the set to mesh", set.matter.kind, "a fluid"));
        }
        let spacing = set.matter.spacing();
        let source = match world.particle_arrays(id) {
            Some(arrays) => Self {
                particles: wgpu::Buffer::clone(&arrays.particles),
                draw: wgpu::Buffer::clone(&arrays.draw),
                spacing,
            },
            None => Self::uploaded(world.gpu(), &[], spacing)?,
        };
        Ok((source, set.origin()))
    }

    fn capacity(&self) -> u64 {
        self.particles.size() / size_of::<schema::Particle>() as u64
    }
}

impl FluidMesh {
    /// Records the passes that mesh a fluid as the last recorded tick leaves it. It never waits for the GPU. If the
    /// surface suddenly outgrows the buffers, they keep the last whole mesh for the few updates that it takes to find
    /// that out.
    ///
    /// # Errors
    /// [`Error::Limit`] if the surface needs a larger buffer than the device can bind.
    pub fn update(
        &mut self,
        world: &World,
        encoder: &mut wgpu::CommandEncoder,
        fluid: ParticlesId,
    ) -> Result<FluidMeshBuffers<'_>> {
        let (source, origin) = MeshSource::of_set(world, fluid)?;
        self.take_in_counts();
        let is_pending = self.pending.is_some();
        let arrays = Self::make_room(&mut self.arrays, &mut self.needed, world.gpu(), &source)?;
        arrays.record(world, encoder, &source)?;
        if !is_pending {
            let counts = arrays.copy_counts(encoder)?;
            let (sender, receiver) = oneshot::channel();
            encoder.map_buffer_on_submit(&counts, wgpu::MapMode::Read, .., |result| _ = sender.send(result.is_ok()));
            self.pending = Some((counts, receiver));
        }
        Ok(FluidMeshBuffers { vertices: &arrays.vertices, draw: &arrays.draw, origin })
    }

    /// Waits for every recorded tick, meshes a fluid and reads the triangles back, in world space. Their order depends
    /// on nothing but the particles.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn read(&mut self, world: &mut World, fluid: ParticlesId) -> Result<Vec<[DVec3; 3]>> {
        block_on(world.settle(WaitMode::Block))?;
        let (source, origin) = MeshSource::of_set(world, fluid)?;
        let triangles = self.read_triangles(world, &source)?;
        Ok(triangles.iter().map(|corners| corners.map(|vertex| origin + vertex.position.as_dvec3())).collect())
    }

    pub(crate) fn read_triangles(&mut self, world: &World, source: &MeshSource) -> Result<Vec<[MeshVertex; 3]>> {
        let gpu = world.gpu();
        loop {
            let arrays = Self::make_room(&mut self.arrays, &mut self.needed, gpu, source)?;
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            arrays.record(world, &mut encoder, source)?;
            let copy = arrays.copy_counts(&mut encoder)?;
            let counts = bytemuck::pod_read_unaligned(&block_on(gpu.finish_and_read(encoder, &copy, WaitMode::Block))?);
            let used = arrays.room_for(counts);
            if used.nodes <= arrays.room.nodes && used.quads <= arrays.room.quads {
                return arrays.read(used.quads);
            }
            self.needed = used;
        }
    }

    fn take_in_counts(&mut self) {
        let (Some((buffer, receiver)), Some(arrays)) = (&mut self.pending, &self.arrays) else { return };
        match receiver.try_recv() {
            Ok(None) => return,
            Ok(Some(true)) => {
                if let Ok(bytes) = buffer.get_mapped_range(..) {
                    self.needed = arrays.room_for(bytemuck::pod_read_unaligned(&bytes));
                }
            }
            _ => {}
        }
        self.pending = None;
    }

    /// Replaces the arrays before they are full. A surface that cannot fit is refused once, and then tried afresh.
    fn make_room<'a>(
        arrays: &'a mut Option<MeshArrays>,
        needed: &mut Room,
        gpu: &Arc<Gpu>,
        source: &MeshSource,
    ) -> Result<&'a MeshArrays> {
        let needed = std::mem::take(needed);
        let (most_bytes, limit) = gpu.binding_limit();
        let most = Room { nodes: most_bytes / NODE_BYTES, quads: most_bytes / QUAD_BYTES };
        if needed.quads > most.quads {
            let what = "triangles of a fluid's surface";
            return Err(Error::Limit { what, needed: 2 * needed.quads, most: 2 * most.quads, limit });
        }
        let present = arrays.as_ref().filter(|arrays| Arc::ptr_eq(&arrays.gpu, gpu)).map(|arrays| arrays.room);
        let kept = present.unwrap_or_default();
        if needed.nodes > most.nodes && kept.nodes == most.nodes {
            let what = "grid nodes of a fluid's surface";
            return Err(Error::Limit { what, needed: needed.nodes, most: most.nodes, limit });
        }

        let capacity = source.capacity();
        let spray = (NODES_OF_A_DROP * capacity).min(SPRAY_ROOM);
        let grown =
            |kept: u64, wanted: u64, most: u64| if wanted > kept { (wanted + wanted / 2).min(most) } else { kept };
        let room = Room {
            nodes: grown(kept.nodes, (2 * (capacity + spray)).max(needed.nodes + needed.nodes / 4), most.nodes),
            quads: grown(kept.quads, (capacity / 8 + spray).max(needed.quads + needed.quads / 4), most.quads),
        };
        if present.is_none() || room.nodes != kept.nodes || room.quads != kept.quads {
            *arrays = Some(MeshArrays::new(gpu, room)?);
        }
        Ok(arrays.as_ref().expect("they were kept or have just been made"))
    }
}

impl MeshArrays {
    fn new(gpu: &Arc<Gpu>, room: Room) -> Result<Self> {
        let offered = Usages::STORAGE | Usages::COPY_SRC;
        Ok(Self {
            gpu: gpu.clone(),
            room,
            nodes: gpu.buffer("a fluid's grid", room.nodes * NODE_BYTES, Usages::STORAGE | Usages::COPY_DST)?,
            counts: gpu.buffer("a mesh's counts", size_of::<MeshCounts>() as u64, offered | Usages::COPY_DST)?,
            vertices: gpu.lent_buffer("a fluid's surface", room.quads * QUAD_BYTES, offered | Usages::VERTEX)?,
            draw: gpu.lent_buffer("a mesh's draw", size_of::<[u32; 4]>() as u64, offered | Usages::INDIRECT)?,
        })
    }

    /// The room that a mesh needs, from its `MeshCounts`. A table that has overflowed tells only that it needs more.
    fn room_for(&self, [nodes, has_overflowed, quads, _]: [u32; 4]) -> Room {
        if has_overflowed == 1 {
            return Room { nodes: 2 * self.room.nodes, quads: 0 };
        }
        Room { nodes: (2 * u64::from(nodes)).min(self.room.nodes), quads: quads.into() }
    }

    fn record(&self, world: &World, encoder: &mut wgpu::CommandEncoder, source: &MeshSource) -> Result<()> {
        let gpu = &*self.gpu;
        gpu.disposal.lease_for(encoder);
        let params = gpu.upload("mesh_params", &[Vec4::splat(source.spacing)], Usages::UNIFORM)?;
        encoder.clear_buffer(&self.nodes, 0, None);
        encoder.clear_buffer(&self.counts, 0, None);
        let resources = [
            ("mesh_params", params.as_entire_binding()),
            ("fluid", source.particles.as_entire_binding()),
            ("fluid_draw", source.draw.as_entire_binding()),
            ("mesh_nodes", self.nodes.as_entire_binding()),
            ("mesh_counts", self.counts.as_entire_binding()),
            ("mesh_vertices", self.vertices.as_entire_binding()),
            ("mesh_draw", self.draw.as_entire_binding()),
        ];
        let mut bind_groups = BindGroups::default();
        let mut recorder = Recorder::new(gpu, world.columns(), &mut bind_groups, encoder);
        for (kernel, items) in KERNELS.into_iter().zip([source.capacity(), self.room.nodes]) {
            for index in 0..2 {
                recorder.run_bound(kernel, Size::Items(items as u32), Launch { index, mode: 0 }, &resources);
            }
        }
        recorder.finish()?;
        Ok(())
    }

    fn copy_counts(&self, encoder: &mut wgpu::CommandEncoder) -> Result<Buffer> {
        let copy = self.gpu.buffer("a mesh's counts", self.counts.size(), Usages::MAP_READ | Usages::COPY_DST)?;
        encoder.copy_buffer_to_buffer(&self.counts, 0, &copy, 0, None);
        Ok(copy)
    }

    fn read(&self, quads: u64) -> Result<Vec<[MeshVertex; 3]>> {
        if quads == 0 {
            return Ok(Vec::new());
        }
        let copy = self.gpu.buffer("a fluid's surface", quads * QUAD_BYTES, Usages::MAP_READ | Usages::COPY_DST)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.vertices, 0, &copy, 0, copy.size());
        let bytes = block_on(self.gpu.finish_and_read(encoder, &copy, WaitMode::Block))?;
        let mut triangles: Vec<[MeshVertex; 3]> = bytemuck::pod_collect_to_vec(&bytes);
        // The GPU writes the quads in an order that varies from run to run.
        let bits = |position: Vec3| position.to_array().map(f32::to_bits);
        triangles.sort_unstable_by_key(|corners| corners.map(|vertex| bits(vertex.position)));
        Ok(triangles)
    }
}

impl std::fmt::Debug for FluidMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FluidMesh").finish_non_exhaustive()
    }
}
