//! Drawing an entity from buffers of the plugin's own, with the pipeline and the material that Bevy has chosen for it.
//!
//! Bevy's mesh shaders read an array of instances. Each of its draw functions is wrapped in one that binds another
//! array, and other vertices, for the entities in [`OwnDraws`]. So any material works, in every pass and every shadow
//! map.

use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::core_pipeline::deferred::{AlphaMask3dDeferred, Opaque3dDeferred};
use bevy::core_pipeline::prepass::{AlphaMask3dPrepass, Opaque3dPrepass};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::ecs::system::{ReadOnlySystemParam, SystemParam, SystemParamItem};
use bevy::pbr::*;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::BatchedInstanceBuffers;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::mesh::{MeshMetadataFallbackBuffer, RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::*;
use bevy::render::render_resource::{BindGroup, Buffer, IndexFormat, PipelineCache};
use bevy::render::renderer::RenderDevice;
use talus_physics::wgpu;

/// Bevy's `MeshUniform`, as its shaders read it.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    pub world_from_local: [[f32; 4]; 3],
    pub previous_world_from_local: [[f32; 4]; 3],
    /// The columns of the matrix that turns normals.
    pub normal_matrix: [f32; 9],
    flags: u32,
    lightmap_uv_rect: [u32; 2],
    first_vertex_index: u32,
    current_skin_index: u32,
    material_and_lightmap_bind_group_slot: u32,
    tag: u32,
    morph_descriptor_index: u32,
    metadata_index: u32,
    padding: [u32; 2],
}

pub struct OwnDraw {
    /// Bevy's bind group of a mesh, with the plugin's instances.
    pub instances: BindGroup,
    pub vertices: Buffer,
    pub indices: Option<(Buffer, IndexFormat)>,
    /// The arguments of an indirect draw, which is indexed if there are indices.
    pub arguments: Buffer,
}

/// The entities of the main world that the plugin draws in this frame. One with `None` is not drawn at all.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct OwnDraws(EntityHashMap<Option<OwnDraw>>);

/// What Bevy knows of the entities that it draws.
#[derive(SystemParam)]
pub struct Meshes<'w> {
    instances: Res<'w, RenderMeshInstances>,
    inputs: Option<Res<'w, BatchedInstanceBuffers<MeshUniform, MeshInputUniform>>>,
    assets: Res<'w, RenderAssets<RenderMesh>>,
    allocator: Res<'w, MeshAllocator>,
    fallback_metadata: Option<Res<'w, MeshMetadataFallbackBuffer>>,
    pipeline: Option<Res<'w, MeshPipeline>>,
    pipeline_cache: Res<'w, PipelineCache>,
    device: Res<'w, RenderDevice>,
}

/// Where Bevy keeps a mesh, and the arguments of an indirect draw of no instances of it.
pub struct StoredMesh {
    pub vertices: Buffer,
    pub indices: Option<(Buffer, IndexFormat)>,
    pub arguments: [u32; 5],
}

impl Meshes<'_> {
    /// An instance with all but the matrices of an entity's own. There is none if Bevy does not draw the entity yet, or
    /// if its mesh is skinned, morphed or lightmapped, which takes another layout of bind group.
    pub fn instance_of(&self, entity: Entity) -> Option<Instance> {
        let index = self.instances.render_mesh_queue_data(entity.into())?.current_uniform_index.0;
        let input = self.inputs.as_ref()?.current_input_buffer.get_unchecked(index);
        let has_lightmap = input.material_and_lightmap_bind_group_slot >> 16 != u32::from(u16::MAX);
        if input.current_skin_index != u32::MAX || input.morph_descriptor_index != u32::MAX || has_lightmap {
            error_once!("Talus cannot draw entity {entity} as a crowd: its mesh is skinned, morphed or lightmapped");
            return None;
        }
        Some(Instance {
            flags: input.flags,
            first_vertex_index: input.first_vertex_index,
            current_skin_index: input.current_skin_index,
            material_and_lightmap_bind_group_slot: input.material_and_lightmap_bind_group_slot,
            tag: input.tag,
            morph_descriptor_index: input.morph_descriptor_index,
            metadata_index: input.metadata_index,
            ..default()
        })
    }

    pub fn bind_group(&self, entity: Entity, instances: &wgpu::Buffer) -> Option<BindGroup> {
        let mesh = self.instances.mesh_asset_id(entity.into())?;
        let slab = self.allocator.mesh_slabs(&mesh)?.metadata_slab_id;
        let metadata = slab.and_then(|slab| self.allocator.buffer_for_slab(slab));
        let metadata = metadata.unwrap_or(&self.fallback_metadata.as_ref()?.buffer);
        let layouts = &self.pipeline.as_ref()?.mesh_layouts;
        Some(layouts.model_only(&self.device, &self.pipeline_cache, &instances.as_entire_binding(), metadata))
    }

    pub fn stored_mesh(&self, entity: Entity) -> Option<StoredMesh> {
        let mesh = self.instances.mesh_asset_id(entity.into())?;
        let vertices = self.allocator.mesh_vertex_slice(&mesh)?;
        let first_vertex = vertices.range.start;
        let (indices, arguments) = match self.assets.get(mesh)?.buffer_info {
            RenderMeshBufferInfo::Indexed { count, index_format } => {
                let indices = self.allocator.mesh_index_slice(&mesh)?;
                (Some((indices.buffer.clone(), index_format)), [count, 0, indices.range.start, first_vertex, 0])
            }
            RenderMeshBufferInfo::NonIndexed => (None, [self.assets.get(mesh)?.vertex_count, 0, first_vertex, 0, 0]),
        };
        Some(StoredMesh { vertices: vertices.buffer.clone(), indices, arguments })
    }
}

/// Takes the place of Bevy's `SetMeshBindGroup` and `DrawMesh`.
struct DrawOwn;

impl<P: PhaseItem> RenderCommand<P> for DrawOwn {
    type Param = SRes<OwnDraws>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        _: (),
        _: Option<()>,
        draws: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(Some(draw)) = draws.into_inner().get(&item.main_entity().id()) else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(MESH_GROUP, &draw.instances, &[]);
        pass.set_vertex_buffer(0, draw.vertices.slice(..));
        if let Some((indices, format)) = &draw.indices {
            pass.set_index_buffer(indices.slice(..), *format);
            pass.draw_indexed_indirect(&draw.arguments, 0);
        } else {
            pass.draw_indirect(&draw.arguments, 0);
        }
        RenderCommandResult::Success
    }
}

const MESH_GROUP: usize = 2;
const MATERIAL_GROUP: usize = MATERIAL_BIND_GROUP_INDEX;

type OwnMaterial = (
    SetItemPipeline,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMaterialBindGroup<MATERIAL_GROUP>,
    DrawOwn,
);
type PrepassView = (SetItemPipeline, SetPrepassViewBindGroup<0>, SetPrepassViewEmptyBindGroup<1>);
type OwnPrepass = (PrepassView, SetMaterialBindGroup<MATERIAL_GROUP>, DrawOwn);
type OwnDepthOnlyPrepass = (PrepassView, SetPrepassEmptyMaterialBindGroup<MATERIAL_GROUP>, DrawOwn);

/// One of Bevy's draw functions, and the plugin's counterpart of it.
struct Switch<P> {
    stock: Box<dyn Draw<P>>,
    own: Box<dyn Draw<P>>,
}

impl<P: PhaseItem> Draw<P> for Switch<P> {
    fn prepare(&mut self, world: &World) {
        self.stock.prepare(world);
        self.own.prepare(world);
    }

    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &P,
    ) -> Result<(), DrawError> {
        let is_own = world.resource::<OwnDraws>().contains_key(&item.main_entity().id());
        if is_own { self.own.draw(world, pass, view, item) } else { self.stock.draw(world, pass, view, item) }
    }
}

/// Wraps the draw function `Stock` of a phase, if the app has it.
fn wrap<P: PhaseItem, Stock: 'static, Own>(world: &mut World)
where
    Own: RenderCommand<P, Param: ReadOnlySystemParam> + Send + Sync + 'static,
{
    let own = Box::new(RenderCommandState::<P, Own>::new(world));
    let Some(functions) = world.get_resource::<DrawFunctions<P>>() else { return };
    let mut functions = functions.write();
    let Some(id) = functions.get_id::<Stock>() else { return };
    let index = id.0 as usize;
    let stock = functions.draw_functions.remove(index);
    functions.draw_functions.insert(index, Box::new(Switch { stock, own }));
}

/// Forgets the last frame's draws. The first frame that has any wraps Bevy's draw functions, so that an app without
/// crowds or particles keeps them as they are.
pub fn begin_frame(world: &mut World, mut has_wrapped: Local<bool>) {
    let _timer = world.resource::<crate::HostTime>().start();
    world.resource_mut::<OwnDraws>().clear();
    let outbox = world.resource::<super::Outbox>();
    if *has_wrapped || (outbox.crowds.is_empty() && outbox.surfaces.is_empty()) {
        return;
    }
    *has_wrapped = true;
    wrap::<Opaque3d, DrawMaterial, OwnMaterial>(world);
    wrap::<AlphaMask3d, DrawMaterial, OwnMaterial>(world);
    wrap::<Transmissive3d, DrawMaterial, OwnMaterial>(world);
    wrap::<Transparent3d, DrawMaterial, OwnMaterial>(world);
    wrap::<Opaque3dPrepass, DrawPrepass, OwnPrepass>(world);
    wrap::<Opaque3dPrepass, DrawDepthOnlyPrepass, OwnDepthOnlyPrepass>(world);
    wrap::<AlphaMask3dPrepass, DrawPrepass, OwnPrepass>(world);
    wrap::<Opaque3dDeferred, DrawPrepass, OwnPrepass>(world);
    wrap::<AlphaMask3dDeferred, DrawPrepass, OwnPrepass>(world);
    wrap::<Shadow, DrawPrepass, OwnPrepass>(world);
    wrap::<Shadow, DrawDepthOnlyPrepass, OwnDepthOnlyPrepass>(world);
}

#[test]
fn an_instance_has_the_size_of_bevys() {
    use bevy::render::render_resource::ShaderType;
    assert_eq!(size_of::<Instance>() as u64, MeshUniform::min_size().get());
}
