//! A pool: some sets of particles that share their arrays and their dispatches.

use std::sync::{Arc, Mutex, PoisonError};

use wgpu::BufferUsages as Usages;

use super::arrays::{PARTICLE_BYTES, Place, Storage, VECTOR_BYTES, WORD_BYTES};
use super::tables::{TableContents, Tables};
use crate::base::error::{Error, Result};
use crate::base::id::ParticlesId;
use crate::gpu::texture_buffer::{self, TEXTURE_WIDTH};
use crate::gpu::{Buffer, Gpu, Store, is_texture_on};
use crate::parallel::{Scan, Sort};
use crate::particles::{Kind, Set};
use crate::schema::{self, CONTACT_PLANES, MEETING_TEXELS, MET_TRIANGLES, NEIGHBOR_TEXELS, PARTICLE_ARRAYS};

/// What the sets of a pool have in common, which decides the variants of its kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolKind {
    /// The sets are of one kind, and meet no others.
    Alone(Kind),
    /// Each set meets some other one of the pool. They may be of any kinds.
    Meeting,
}

impl PoolKind {
    pub const ALL: [Self; 5] = [
        Self::Alone(Kind::Fluid),
        Self::Alone(Kind::Grains),
        Self::Alone(Kind::Debris),
        Self::Alone(Kind::Fabric),
        Self::Meeting,
    ];

    pub fn may_have(self, kind: Kind) -> bool {
        self == Self::Alone(kind) || self == Self::Meeting
    }

    /// Whether the pool sorts its particles by their grids.
    pub fn has_grids(self) -> bool {
        self != Self::Alone(Kind::Debris)
    }
}

/// All that decides a pool's arrays.
#[derive(Clone, PartialEq)]
pub struct PoolLayout {
    pub kind: PoolKind,
    /// The fabrics come first, so that the table of their vertices need not cover the other sets' slots.
    pub members: Vec<(ParticlesId, Place)>,
}

impl PoolLayout {
    pub fn capacity(&self) -> u32 {
        self.members.last().map_or(0, |(_, place)| place.slots.end)
    }
}

pub struct Pool {
    pub layout: PoolLayout,
    pub storage: Storage,
    /// The scratch and the fabrics' topology, by the names that the shaders use.
    pub(super) stores: Vec<(&'static str, Store)>,
    /// The keys and the values of the sort by grid bucket. While dead particles are removed, the keys hold the
    /// survivors' ranks instead.
    pub(super) sort_lists: [Buffer; 2],
    /// The lists that the sort moves those to and back from.
    pub(super) spare_lists: [Buffer; 2],
    pub(super) sort: Sort,
    /// This ranks the survivors.
    pub(super) scan: Scan,
    /// The bits that the last tick has added to the storage's tears.
    pub(super) new_tears: Buffer,
    /// The index of each set's first link among the pool's.
    pub(super) first_strands: Vec<u32>,
    pub(super) triangles: u32,
    pub(super) hinges: u32,
    /// See `schema::PoolParams::list_row_bits`.
    pub(super) list_row_bits: u32,
    tables: Mutex<Option<Arc<Tables>>>,
}

/// The topologies of a pool's fabrics, one after another.
#[derive(Default)]
struct JoinedTopology {
    vertices: Vec<schema::FabricVertex>,
    strands: Vec<schema::FabricLink>,
    triangles: Vec<schema::FabricTriangle>,
    hinges: Vec<schema::FabricHinge>,
    first_strands: Vec<u32>,
}

impl JoinedTopology {
    fn add(&mut self, set: &Set, place: &Place) {
        let topology = &set.topology;
        let first_slot = place.slots.start;
        self.first_strands.push(self.strands.len() as u32);
        if !topology.fabric_vertices.is_empty() {
            self.vertices.resize(first_slot as usize, schema::FabricVertex::default());
        }
        self.vertices.extend(&topology.fabric_vertices);
        self.strands.extend(&topology.strands);
        for mut triangle in topology.triangles.iter().copied() {
            triangle.corners = triangle.corners.map(|corner| first_slot + corner);
            self.triangles.push(triangle);
        }
        for mut hinge in topology.hinges.iter().copied() {
            hinge.vertices = hinge.vertices.map(|vertex| first_slot + vertex);
            self.hinges.push(hinge);
        }
    }
}

/// Allocates arrays under the names that shaders bind them by.
struct Allocator<'a> {
    gpu: &'a Gpu,
    stores: Vec<(&'static str, Store)>,
}

impl Allocator<'_> {
    fn buffer(&mut self, name: &'static str, bytes: u64, usage: Usages) -> Result<Buffer> {
        let buffer = self.gpu.buffer(name, bytes, Usages::STORAGE | usage)?;
        self.stores.push((name, Store::Buffer(buffer.clone())));
        Ok(buffer)
    }

    /// Allocates a texture, which one binding reads and another writes.
    fn texture(&mut self, [read, written]: [&'static str; 2], bytes: u64) -> Result<Store> {
        let (most, limit) = self.gpu.texture_limit();
        if bytes > most {
            return Err(Error::Limit { what: "bytes of an array of particles", needed: bytes, most, limit });
        }
        let store = Store::Texture(self.gpu.texture_buffer(read, bytes.max(VECTOR_BYTES))?);
        self.stores.extend([(read, store.clone()), (written, store.clone())]);
        Ok(store)
    }

    fn filled_texture<T: bytemuck::Pod>(&mut self, names: [&'static str; 2], elements: &[T]) -> Result<()> {
        self.texture(names, size_of_val(elements) as u64)?.write(self.gpu, elements)
    }

    /// Allocates one of [`PARTICLE_ARRAYS`], which is a texture on a software driver.
    fn array(&mut self, name: &'static str, bytes: u64) -> Result<()> {
        let is_texture =
            PARTICLE_ARRAYS.iter().any(|&(known, storage)| known == name && is_texture_on(self.gpu, storage));
        if is_texture {
            self.stores.push((name, Store::Texture(self.gpu.texture_buffer(name, bytes)?)));
        } else {
            self.buffer(name, bytes, Usages::empty())?;
        }
        Ok(())
    }

    /// Allocates the lists of neighbours, in rows that are as short as the device's height for a texture allows.
    /// Returns the base-2 logarithm of a row's length.
    fn neighbor_lists(&mut self, slots: u64) -> Result<u32> {
        let texels = (slots * u64::from(NEIGHBOR_TEXELS)).max(1);
        let rows = u64::from(self.gpu.device.limits().max_texture_dimension_2d - 1);
        let row_texels = (texels.div_ceil(rows) as u32).next_power_of_two().max(TEXTURE_WIDTH);
        let texture = self.gpu.wide_texture_buffer("neighbors", texels * VECTOR_BYTES, row_texels)?;
        self.stores.extend(["neighbors_in", "neighbors_out"].map(|name| (name, Store::Texture(texture.clone()))));
        Ok(row_texels.ilog2())
    }

    fn topology(&mut self, topology: &JoinedTopology) -> Result<()> {
        self.filled_texture(["fabric_vertices_in", "fabric_vertices_out"], &topology.vertices)?;
        self.filled_texture(["fabric_triangles_in", "fabric_triangles_out"], &topology.triangles)?;
        self.filled_texture(["fabric_hinges_in", "fabric_hinges_out"], &topology.hinges)?;
        let planes = bytes_of::<schema::FabricPlane>(topology.triangles.len() as u64);
        self.texture(["fabric_planes_in", "fabric_planes_out"], planes)?;
        let strands = self.gpu.upload("strands", &topology.strands, Usages::STORAGE)?;
        self.stores.push(("strands", Store::Buffer(strands)));
        Ok(())
    }
}

/// The size of so many elements, and of one at least, which a binding needs.
fn bytes_of<T>(count: u64) -> u64 {
    count.max(1) * size_of::<T>() as u64
}

impl Pool {
    /// `sets` are those of the layout's members.
    pub fn new(gpu: &Gpu, layout: PoolLayout, sets: &[&Set]) -> Result<Self> {
        let slots = u64::from(layout.capacity());
        let slots_if = |is_used: bool| if is_used { slots } else { 0 };
        let binned = slots_if(layout.kind.has_grids());
        let meeting = slots_if(layout.kind == PoolKind::Meeting);
        let set_count = sets.len() as u64;
        let places: Vec<_> = layout.members.iter().map(|(_, place)| place.clone()).collect();
        let storage = Storage::new(gpu, &places)?;

        let mut allocator = Allocator { gpu, stores: Vec::new() };
        allocator.array("states", bytes_of::<schema::ParticleState>(slots))?;
        allocator.array("notes", bytes_of::<schema::ParticleNotes>(slots))?;
        allocator.array("binned", bytes_of::<schema::BinnedParticle>(binned))?;
        allocator.buffer("bucket_spans", bytes_of::<[u32; 2]>(binned), Usages::empty())?;
        let list_row_bits = allocator.neighbor_lists(slots_if(sets.iter().any(|set| set.matter.is_searched())))?;
        // While dead particles are removed, the survivors are set aside where the planes are, which take as much room.
        const { assert!(CONTACT_PLANES as u64 * VECTOR_BYTES == PARTICLE_BYTES) };
        let planes = allocator.texture(["contact_planes_in", "contact_planes_out"], slots * PARTICLE_BYTES)?;
        allocator.stores.extend([("survivors_in", planes.clone()), ("survivors_out", planes)]);
        let pushed = slots_if(layout.kind.may_have(Kind::Fabric));
        allocator.buffer("particle_pushes", bytes_of::<schema::PushSums>(pushed), Usages::empty())?;
        let met_particles = bytes_of::<schema::Neighbors>(meeting * u64::from(MEETING_TEXELS));
        allocator.texture(["met_particles_in", "met_particles_out"], met_particles)?;
        let met_triangles = bytes_of::<schema::MetTriangle>(meeting * u64::from(MET_TRIANGLES));
        allocator.texture(["met_triangles_in", "met_triangles_out"], met_triangles)?;

        allocator.texture(["sets_in", "sets_out"], bytes_of::<schema::SetParams>(set_count))?;
        allocator.buffer("surveys", bytes_of::<schema::SetSurvey>(set_count), Usages::empty())?;
        allocator.buffer("fabric_motions", bytes_of::<schema::RigidMotion>(set_count), Usages::empty())?;
        let plan = allocator.buffer("pool_plan", bytes_of::<schema::PoolPlan>(1), Usages::UNIFORM)?;
        let new_tears = allocator.buffer("new_tears", storage.tears.size(), Usages::COPY_SRC)?;

        let mut topology = JoinedTopology::default();
        for (set, place) in sets.iter().zip(&places) {
            topology.add(set, place);
        }
        allocator.topology(&topology)?;

        // A list has one more word, for the total of a scan.
        let list = |slots: u64| gpu.buffer("particle list", WORD_BYTES * (slots + 1), Usages::STORAGE);
        Ok(Self {
            storage,
            stores: allocator.stores,
            sort_lists: [list(slots)?, list(binned)?],
            spare_lists: [list(binned)?, list(binned)?],
            sort: Sort::counted_by(gpu, binned as u32, plan)?,
            scan: Scan::new(gpu, layout.capacity() + 1)?,
            new_tears,
            triangles: topology.triangles.len() as u32,
            hinges: topology.hinges.len() as u32,
            first_strands: topology.first_strands,
            list_row_bits,
            tables: Mutex::default(),
            layout,
        })
    }

    /// The buffers that a tick's tables are copied to. They are replaced only by larger ones.
    pub(super) fn tables_for(&self, gpu: &Gpu, contents: &TableContents) -> Result<Arc<Tables>> {
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        match &*tables {
            Some(known) if known.have_room_for(contents) => Ok(known.clone()),
            _ => Ok(tables.insert(Arc::new(Tables::new(gpu, contents)?)).clone()),
        }
    }

    /// A key is the index of a slot, so only its low bytes have to be sorted.
    pub(super) fn key_bytes(&self) -> u32 {
        (self.layout.capacity() - 1).ilog2() / u8::BITS + 1
    }

    /// The size of the arrays together, for statistics.
    pub fn bytes(&self) -> u64 {
        let is_alias = |name: &str| name.ends_with(texture_buffer::WRITTEN) || name.starts_with("survivors");
        let scratch = self.stores.iter().filter(|(name, _)| !is_alias(name)).map(|(_, store)| store.held_bytes());
        let buffers = self.storage.buffers().into_iter().chain(&self.sort_lists).chain(&self.spare_lists);
        scratch.chain(buffers.map(|buffer| buffer.size())).sum()
    }
}
