//! Meshes that follow a body on the GPU alone.
//!
//! Bevy keeps an *input* for each mesh entity on the GPU, from which it culls and builds its draws. A table with a
//! follower for each input says which body that mesh is on, and a shader overwrites the inputs' transforms in each
//! frame.

use bevy::camera::visibility::NoCpuCulling;
use bevy::diagnostic::FrameCount;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::pbr::{
    MeshInputUniform, MeshUniform, PreviousMeshInputUniform, RenderGpuCulledEntities, RenderMeshInstances,
};
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::BatchedInstanceBuffers;
use bevy::render::renderer::{RenderContext, RenderQueue};
use talus_physics::BodyId;
use talus_physics::wgpu::BufferUsages;

use super::kernel::{Kernel, upload};
use super::table::Table;
use super::{BrokenPiece, Outbox};
use crate::hierarchy::{self, has};
use crate::sync::Visited;
use crate::{HostTime, TalusWorld};

const SOURCE: &str = concat!(include_str!("poses.wgsl"), include_str!("followers.wgsl"));

type Inputs = BatchedInstanceBuffers<MeshUniform, MeshInputUniform>;

#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Follower {
    in_body: [[f32; 4]; 3],
    slot_plus_one: u32,
    padding: [u32; 3],
}

impl Follower {
    fn new(body: BodyId, in_body: Affine3A) -> Self {
        Self { in_body: rows(in_body), slot_plus_one: body.index() + 1, padding: [0; 3] }
    }
}

/// The rows of a matrix, as Bevy's shaders take them.
pub fn rows(matrix: Affine3A) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| Mat4::from(matrix).row(row).to_array())
}

/// The meshes that follow a body, in the main world. Each has whether it was the plugin that gave it `NoCpuCulling`.
#[derive(Resource, Default, Deref)]
pub struct Following(EntityHashMap<bool>);

fn follower_of(ecs: &World, entity: Entity) -> Option<Follower> {
    ecs.get::<Mesh3d>(entity)?;
    if let Some(piece) = ecs.get::<BrokenPiece>(entity) {
        return Some(Follower::new(piece.body, Affine3A::IDENTITY));
    }
    let body = hierarchy::body_above(ecs, entity)?;
    let link = ecs.resource::<TalusWorld>().links.bodies.get(&body).filter(|link| link.settings.is_gpu_only)?;
    Some(Follower::new(link.id, hierarchy::in_body(ecs, entity, body)))
}

/// Goes over the entities that have changed, in the main world.
pub fn find(ecs: &mut World) {
    for entity in ecs.resource::<Visited>().0.clone() {
        // The pieces' meshes go with their bodies, when the whole is made anew or ceases to be a body.
        if ecs.get::<BrokenPiece>(entity).is_some_and(|piece| !ecs.resource::<TalusWorld>().contains_body(piece.body)) {
            ecs.despawn(entity);
        }
        let follower = follower_of(ecs, entity);
        let is_culled_on_host = !has::<NoCpuCulling>(ecs, entity);
        let mut following = ecs.resource_mut::<Following>();
        if follower.is_some() {
            following.0.entry(entity).or_insert(is_culled_on_host);
            // The host would cull the mesh by a transform that is stale.
            if is_culled_on_host {
                ecs.entity_mut(entity).insert(NoCpuCulling);
            }
        } else {
            let Some(was_culled_on_host) = following.0.remove(&entity) else { continue };
            if was_culled_on_host && let Ok(mut entity) = ecs.get_entity_mut(entity) {
                entity.remove::<NoCpuCulling>();
            }
        }
        ecs.resource_mut::<Outbox>().followers.push((entity, follower));
    }
}

/// The followers, in the render world.
#[derive(Resource, Default)]
pub struct FollowerTable {
    by_entity: EntityHashMap<Follower>,
    /// The input of each follower that Bevy draws.
    inputs: EntityHashMap<u32>,
    by_input: Table<Follower>,
    /// The number of previous inputs that Bevy's buffer is being grown to in this frame, or zero.
    growth: u32,
}

/// Bevy's buffer of previous inputs has room only for the meshes that have moved on the host. This and
/// [`update_table`] grow it to twice the number of inputs, so that the followers can have its second half.
pub fn reserve_previous_inputs(mut table: ResMut<FollowerTable>, inputs: Option<ResMut<Inputs>>, time: Res<HostTime>) {
    let _timer = time.start();
    table.growth = 0;
    if let Some(mut inputs) = inputs.filter(|inputs| !table.by_entity.is_empty() && !has_previous_inputs(inputs)) {
        let wanted = (2 * inputs.current_input_buffer.len() as u32 + 1).next_power_of_two();
        inputs.previous_input_buffer.reserve(wanted);
        table.growth = wanted;
    }
}

fn has_previous_inputs(inputs: &Inputs) -> bool {
    let needed = 2 * inputs.current_input_buffer.len() * size_of::<PreviousMeshInputUniform>();
    inputs.previous_input_buffer.buffer().is_some_and(|buffer| buffer.size() >= needed as u64)
}

/// Finds the inputs of the followers that are new, and of the meshes that Bevy has begun or ceased to draw.
pub fn update_table(
    mut table: ResMut<FollowerTable>,
    outbox: Res<Outbox>,
    meshes: Res<RenderMeshInstances>,
    drawn: Res<RenderGpuCulledEntities>,
    inputs: Option<ResMut<Inputs>>,
    time: Res<HostTime>,
) {
    let _timer = time.start();
    let table = &mut *table;
    if let Some(inputs) = inputs.filter(|_| table.growth > 0) {
        while inputs.previous_input_buffer.push(default()) + 1 < table.growth {}
    }
    for &(entity, follower) in &outbox.followers {
        match follower {
            Some(follower) => table.by_entity.insert(entity, follower),
            None => table.by_entity.remove(&entity),
        };
    }
    let changed_in_bevy = drawn.added.iter().chain(&drawn.removed).map(|entity| entity.id());
    let changed = outbox.followers.iter().map(|&(entity, _)| entity).chain(changed_in_bevy);
    // An input can pass from one mesh to another within a frame, so all are given up before any is taken.
    for entity in changed.clone() {
        if let Some(input) = table.inputs.remove(&entity) {
            table.by_input.set(input, Follower::default());
        }
    }
    for entity in changed {
        if let Some(&follower) = table.by_entity.get(&entity)
            && let Some(mesh) = meshes.render_mesh_queue_data(entity.into())
        {
            table.inputs.insert(entity, mesh.current_uniform_index.0);
            table.by_input.set(mesh.current_uniform_index.0, follower);
        }
    }
}

/// Overwrites the inputs, after Bevy has uploaded them and before it reads them.
pub fn place(
    mut context: RenderContext,
    mut table: ResMut<FollowerTable>,
    (outbox, inputs): (Res<Outbox>, Option<Res<Inputs>>),
    (queue, frame, time): (Res<RenderQueue>, Res<FrameCount>, Res<HostTime>),
    mut kernel: Local<Kernel>,
) {
    let _timer = time.start();
    let (Some(device), Some(poses), Some(inputs)) = (&outbox.device, &outbox.poses, inputs) else { return };
    let buffers = (inputs.current_input_buffer.buffer().buffer(), inputs.previous_input_buffer.buffer());
    let (Some(current_inputs), Some(previous_inputs)) = buffers else { return };
    if table.inputs.is_empty() {
        return;
    }
    let count = table.by_input.len().min(inputs.current_input_buffer.len() as u32);
    let params = upload(device, &[count, frame.0, has_previous_inputs(&inputs).into(), 0], BufferUsages::UNIFORM);
    let followers = table.by_input.upload(device, &queue);
    let buffers = [&params, &poses.current, &poses.previous, &followers, current_inputs, previous_inputs];
    kernel.run(device, context.command_encoder(), SOURCE, &buffers, count);
}

#[test]
fn the_shader_has_the_layout_of_bevys_inputs() {
    use std::mem::offset_of;
    let offsets = [offset_of!(MeshInputUniform, previous_input_index), offset_of!(MeshInputUniform, timestamp)];
    assert_eq!((offset_of!(MeshInputUniform, world_from_local), offsets), (0, [60, 84]));
    assert_eq!([size_of::<MeshInputUniform>(), size_of::<PreviousMeshInputUniform>()], [112, 48]);
}
