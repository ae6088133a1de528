//! Cloth, soft bodies and the surfaces of fluids, as meshes whose vertices are made on the GPU.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoCpuCulling;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::math::Affine3A;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use bevy::render::render_resource::IndexFormat;
use talus_physics::wgpu::{self, BufferUsages};
use talus_physics::{FluidMesh, ParticleBuffers, ParticlesId, ParticlesRef, Result};

use super::Outbox;
use super::followers::rows;
use super::kernel::{Kernel, make_room, upload};
use super::own_draws::{Meshes, OwnDraw, OwnDraws};
use crate::{HostTime, TalusWorld};

/// The render world draws one frame's vertices while the main world makes the next's.
const RING_LENGTH: usize = 2;
const CLOTH_VERTEX_BYTES: u64 = 32;

/// Draws a cloth, a soft body or the surface of a fluid with the entity's material, and its shadow too. The plugin
/// gives the entity its `Mesh3d`. The set is removed from the world when this component is removed or replaced, or the
/// entity is despawned.
///
/// A cloth is seen from both sides, so give it a material that is `double_sided` and has no `cull_mode`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_talus::prelude::*;
/// use bevy_talus::talus::{Fabric, Matter};
///
/// # let material = MeshMaterial3d::<StandardMaterial>::default();
/// # let _ = move |mut commands: Commands, mut physics: ResMut<TalusWorld>| -> Result {
/// let flag = Fabric::sheet([0.0, 3.0, 0.0], [Vec3::X * 2.0, Vec3::NEG_Y], [20, 10], 0.5).pin(0).pin(19);
/// let set = physics.add_particles(Matter::fabric(0.02, flag))?;
/// commands.spawn((ParticleMesh::new(set), material));
/// # Ok(()) };
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[component(immutable)]
#[reflect(opaque, Component, Clone, Debug)]
#[require(Transform, NoAutomaticBatching, NoCpuCulling)]
#[must_use]
pub struct ParticleMesh {
    set: ParticlesId,
    uvs: Vec<Vec2>,
}

impl ParticleMesh {
    /// Draws a set of the [`TalusWorld`], which has to be a fluid or a fabric with triangles.
    pub fn new(set: ParticlesId) -> Self {
        Self { set, uvs: Vec::new() }
    }

    /// Gives each particle of a fabric its texture coordinates. Those beyond the end of the list have zero.
    pub fn with_uvs(self, uvs: impl IntoIterator<Item = Vec2>) -> Self {
        Self { uvs: uvs.into_iter().collect(), ..self }
    }

    /// The set that it draws.
    pub fn set(&self) -> ParticlesId {
        self.set
    }
}

pub fn add_to(app: &mut App) {
    app.register_type::<ParticleMesh>().add_observer(
        |on: On<Discard<ParticleMesh>>, meshes: Query<&ParticleMesh, Allow<Disabled>>, mut commands: Commands| {
            if let Ok(&ParticleMesh { set, .. }) = meshes.get(on.entity) {
                let entity = on.entity;
                commands.queue(move |ecs: &mut World| clean_up(ecs, entity, set));
            }
        },
    );
}

/// Removes the set that an entity drew, unless it still does.
fn clean_up(ecs: &mut World, entity: Entity, set: ParticlesId) {
    let drawn_set = ecs.get::<ParticleMesh>(entity).map(ParticleMesh::set);
    if let Some(mut physics) = ecs.get_resource_mut::<TalusWorld>().filter(|_| drawn_set != Some(set)) {
        // The app may have removed it already.
        let _ = physics.remove_particles(set);
    }
    if let (None, Ok(mut entity)) = (drawn_set, ecs.get_entity_mut(entity)) {
        entity.remove::<Mesh3d>();
    }
}

/// One frame's mesh of a set.
pub struct Surface {
    entity: Entity,
    mesh: Option<SurfaceMesh>,
}

struct SurfaceMesh {
    origin: Vec3,
    vertices: wgpu::Buffer,
    indices: Option<wgpu::Buffer>,
    arguments: wgpu::Buffer,
}

enum Mesher {
    Cloth(Box<Cloth>),
    Fluid(Box<[FluidMesh; RING_LENGTH]>),
    /// The set cannot be drawn, and that has been logged.
    Refused,
}

#[derive(Default)]
struct Cloth {
    vertices: [Option<wgpu::Buffer>; RING_LENGTH],
    /// The number of triangles, which falls as the fabric tears, and the buffers that are made from them.
    topology: Option<(usize, Topology)>,
}

struct Topology {
    particles: u32,
    uvs: wgpu::Buffer,
    indices: wgpu::Buffer,
    arguments: wgpu::Buffer,
}

#[derive(Default)]
pub struct Meshers {
    by_entity: EntityHashMap<Mesher>,
    frame: usize,
    cloth_kernel: Kernel,
}

/// A mesh with nothing to see, which tells Bevy what attributes the real vertices have.
fn stand_in(has_uvs: bool) -> Mesh {
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::ZERO; 3])
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; 3]);
    if has_uvs { mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vec![Vec2::ZERO; 3]) } else { mesh }
}

impl Topology {
    fn new(device: &wgpu::Device, triangles: &[[u32; 3]], uvs: &[Vec2]) -> Self {
        let particles = triangles.as_flattened().iter().max().map_or(0, |last| last + 1);
        let mut uvs = uvs.to_vec();
        uvs.resize(particles as usize, Vec2::ZERO);
        Self {
            particles,
            uvs: upload(device, &uvs, BufferUsages::STORAGE),
            indices: upload(device, triangles, BufferUsages::INDEX),
            arguments: upload(device, &[3 * triangles.len() as u32, 1, 0, 0, 0], BufferUsages::INDIRECT),
        }
    }
}

impl Meshers {
    fn record(
        &mut self,
        physics: &TalusWorld,
        encoder: &mut wgpu::CommandEncoder,
        entity: Entity,
        component: &ParticleMesh,
    ) -> Result<Option<SurfaceMesh>> {
        match self.by_entity.get_mut(&entity) {
            Some(Mesher::Cloth(cloth)) => {
                let set = physics.particles(component.set)?;
                Ok(cloth.record(physics, encoder, &mut self.cloth_kernel, self.frame, set, &component.uvs))
            }
            Some(Mesher::Fluid(ring)) => {
                let buffers = ring[self.frame].update(physics, encoder, component.set)?;
                let (vertices, arguments) = (buffers.vertices.clone(), buffers.draw.clone());
                Ok(Some(SurfaceMesh { origin: buffers.origin.as_vec3(), vertices, indices: None, arguments }))
            }
            _ => Ok(None),
        }
    }
}

impl Cloth {
    fn record(
        &mut self,
        physics: &TalusWorld,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &mut Kernel,
        frame: usize,
        set: ParticlesRef<'_>,
        uvs: &[Vec2],
    ) -> Option<SurfaceMesh> {
        let device = physics.device();
        let ParticleBuffers { particles, normals, origin, .. } = set.buffers()?;
        let triangles = Some(set.triangles()).filter(|triangles| !triangles.is_empty())?;
        self.topology.take_if(|(count, _)| *count != triangles.len());
        let (_, topology) =
            self.topology.get_or_insert_with(|| (triangles.len(), Topology::new(device, triangles, uvs)));
        make_room(
            device,
            &mut self.vertices[frame],
            u64::from(topology.particles) * CLOTH_VERTEX_BYTES,
            BufferUsages::VERTEX,
        );
        let vertices = self.vertices[frame].clone()?;

        let lag = (1.0 - physics.clock().alpha()) * physics.clock().tick_seconds() as f32;
        let params = upload(device, &[topology.particles, lag.to_bits(), 0, 0], BufferUsages::UNIFORM);
        let buffers = [&params, particles, normals?, &topology.uvs, &vertices];
        kernel.run(device, encoder, include_str!("cloth.wgsl"), &buffers, topology.particles);
        let (indices, arguments) = (Some(topology.indices.clone()), topology.arguments.clone());
        Some(SurfaceMesh { origin: origin.as_vec3(), vertices, indices, arguments })
    }
}

/// Records this frame's vertices of every set, in the main world.
pub fn make_vertices(
    mut commands: Commands,
    sets: Query<(Entity, Ref<ParticleMesh>)>,
    physics: Res<TalusWorld>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut outbox: ResMut<Outbox>,
    mut meshers: Local<Meshers>,
) {
    outbox.surfaces.clear();
    meshers.by_entity.retain(|&entity, _| sets.get(entity).is_ok_and(|(_, set)| !set.is_changed()));
    if sets.is_empty() {
        return;
    }
    meshers.frame = (meshers.frame + 1) % RING_LENGTH;
    let mut encoder = physics.device().create_command_encoder(&Default::default());
    for (entity, component) in &sets {
        if !meshers.by_entity.contains_key(&entity) {
            let is_cloth = physics.particles(component.set).is_ok_and(|set| !set.triangles().is_empty());
            meshers
                .by_entity
                .insert(entity, if is_cloth { Mesher::Cloth(default()) } else { Mesher::Fluid(default()) });
            commands.entity(entity).insert(Mesh3d(meshes.add(stand_in(is_cloth))));
        }
        let mesh = meshers.record(&physics, &mut encoder, entity, &component).unwrap_or_else(|error| {
            meshers.by_entity.insert(entity, Mesher::Refused);
            commands.queue(move |ecs: &mut World| crate::talus_world::report(ecs, entity, "ParticleMesh", error));
            None
        });
        outbox.surfaces.push(Surface { entity, mesh });
    }
    physics.queue().submit([encoder.finish()]);
}

/// Gives each surface its one instance, in the render world.
pub fn prepare(mut draws: ResMut<OwnDraws>, outbox: Res<Outbox>, meshes: Meshes, time: Res<HostTime>) {
    let _timer = time.start();
    let draw_of = |surface: &Surface| {
        let mesh = surface.mesh.as_ref()?;
        let mut instance = meshes.instance_of(surface.entity)?;
        instance.world_from_local = rows(Affine3A::from_translation(mesh.origin));
        instance.previous_world_from_local = instance.world_from_local;
        instance.normal_matrix = Mat3::IDENTITY.to_cols_array();
        let instances = upload(outbox.device.as_ref()?, &[instance], BufferUsages::STORAGE);
        Some(OwnDraw {
            instances: meshes.bind_group(surface.entity, &instances)?,
            vertices: mesh.vertices.clone().into(),
            indices: mesh.indices.clone().map(|indices| (indices.into(), IndexFormat::Uint32)),
            arguments: mesh.arguments.clone().into(),
        })
    };
    draws.extend(outbox.surfaces.iter().map(|surface| (surface.entity, draw_of(surface))));
}
