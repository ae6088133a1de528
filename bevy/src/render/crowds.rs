//! Drawing a crowd's mesh once for each member.

use bevy::camera::primitives::{Aabb, Frustum};
use bevy::camera::visibility::NoCpuCulling;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use bevy::render::renderer::RenderQueue;
use bevy::render::view::ExtractedView;
use talus_physics::wgpu::{self, BufferUsages};
use talus_physics::{BodyId, EventKind};

use super::Outbox;
use super::followers::rows;
use super::kernel::{Kernel, binding_limit, make_room, upload};
use super::own_draws::{Instance, Meshes, OwnDraw, OwnDraws, StoredMesh};
use super::table::Table;
use crate::sync::Visited;
use crate::{Crowd, HostTime, TalusEvent, TalusWorld};

const SOURCE: &str = concat!(include_str!("poses.wgsl"), include_str!("crowds.wgsl"));

pub enum MemberChange {
    /// A body's slot has become that of a crowd's member, or of something else.
    Slot(u32, Option<Entity>),
    /// A crowd has gone.
    Disbanded(Entity),
}

pub struct DrawnCrowd {
    entity: Entity,
    scale: Vec3,
    /// The box round its mesh, once Bevy has found that.
    bounds: Option<Aabb>,
}

/// Tells the render world which slots have changed hands.
pub fn follow_members(
    mut commands: Commands,
    mut physics: ResMut<TalusWorld>,
    mut outbox: ResMut<Outbox>,
    mut events: MessageReader<TalusEvent>,
    visited: Res<Visited>,
    mut known: Local<EntityHashSet>,
) {
    let links = &mut physics.links;
    if known.is_empty() && links.crowds.is_empty() {
        links.changed_slots = Some(Vec::new());
        return events.clear();
    }
    for event in events.read() {
        if let EventKind::Removed(body) = event.kind {
            outbox.member_changes.push(MemberChange::Slot(body.id.index(), None));
        }
    }
    for &entity in &visited.0 {
        if links.crowds.contains_key(&entity) && known.insert(entity) {
            // Bevy has to draw the entity by itself, and wherever the entity is.
            commands.entity(entity).insert((NoAutomaticBatching, NoCpuCulling));
        } else if !links.crowds.contains_key(&entity) && known.remove(&entity) {
            outbox.member_changes.push(MemberChange::Disbanded(entity));
        }
    }
    let change = |(id, entity): (BodyId, Entity)| MemberChange::Slot(id.index(), known.get(&entity).copied());
    outbox.member_changes.extend(links.changed_slots.replace(Vec::new()).into_iter().flatten().map(change));
}

pub fn list(crowds: Query<(Entity, Option<&Aabb>), With<Crowd>>, physics: Res<TalusWorld>, mut outbox: ResMut<Outbox>) {
    outbox.crowds.clear();
    for (entity, bounds) in &crowds {
        let scale = physics.links.crowds.get(&entity).map_or(Vec3::ONE, |link| link.scale());
        outbox.crowds.push(DrawnCrowd { entity, scale, bounds: bounds.copied() });
    }
}

/// The slots of one crowd's members, in no order.
#[derive(Default)]
struct Members {
    slots: Vec<u32>,
    table: Table<u32>,
    instances: Option<wgpu::Buffer>,
}

/// The crowds, in the render world.
#[derive(Default)]
pub struct Rosters {
    crowds: EntityHashMap<Members>,
    /// The crowd that each member's slot is in, and where in its list.
    places: HashMap<u32, (Entity, u32)>,
}

impl Rosters {
    fn apply(&mut self, change: &MemberChange) {
        match *change {
            MemberChange::Slot(slot, crowd) => {
                self.take_out(slot);
                if let Some(crowd) = crowd {
                    let members = self.crowds.entry(crowd).or_default();
                    let place = members.slots.len() as u32;
                    members.slots.push(slot);
                    members.table.set(place, slot);
                    self.places.insert(slot, (crowd, place));
                }
            }
            MemberChange::Disbanded(crowd) => {
                for slot in self.crowds.remove(&crowd).into_iter().flat_map(|members| members.slots) {
                    self.places.remove(&slot);
                }
            }
        }
    }

    /// Takes a slot out of whichever crowd has it. The crowd's last member takes its place.
    fn take_out(&mut self, slot: u32) {
        let Some((crowd, place)) = self.places.remove(&slot) else { return };
        let Some(members) = self.crowds.get_mut(&crowd) else { return };
        members.slots.swap_remove(place as usize);
        if let Some(&moved) = members.slots.get(place as usize) {
            members.table.set(place, moved);
            self.places.insert(moved, (crowd, place));
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Params {
    shared_instance: Instance,
    bounds: [f32; 4],
    members: u32,
    views: u32,
    padding: [u32; 2],
}

impl DrawnCrowd {
    /// The centre and the radius of a ball round the scaled mesh.
    fn ball(&self) -> [f32; 4] {
        let Some(Aabb { center, half_extents }) = self.bounds else { return [0.0, 0.0, 0.0, f32::MAX] };
        (Vec3::from(center) * self.scale).extend((Vec3::from(half_extents) * self.scale).length()).to_array()
    }
}

/// Makes this frame's instances of every crowd.
pub fn prepare(
    mut draws: ResMut<OwnDraws>,
    (outbox, queue, time): (Res<Outbox>, Res<RenderQueue>, Res<HostTime>),
    meshes: Meshes,
    frusta: Query<&Frustum, With<ExtractedView>>,
    mut rosters: Local<Rosters>,
    mut kernel: Local<Kernel>,
) {
    let _timer = time.start();
    for change in &outbox.member_changes {
        rosters.apply(change);
    }
    draws.extend(outbox.crowds.iter().map(|crowd| (crowd.entity, None)));
    let (Some(device), Some(poses)) = (&outbox.device, &outbox.poses) else { return };
    if outbox.crowds.is_empty() || frusta.is_empty() {
        return;
    }
    // The near plane of a sun's shadow map is infinitely far away, and a shader may not take that as it should.
    let plane = |frustum: &Frustum, side: usize| frustum.half_spaces[side].normal_d().min(Vec4::splat(1e30)).to_array();
    let views: Vec<[_; 5]> = frusta.iter().map(|frustum| std::array::from_fn(|side| plane(frustum, side))).collect();
    let view_buffer = upload(device, &views, BufferUsages::STORAGE);

    let mut encoder = device.create_command_encoder(&Default::default());
    for crowd in &outbox.crowds {
        let entity = crowd.entity;
        let Some(members) = rosters.crowds.get_mut(&entity) else { continue };
        let (Some(mut instance), Some(mesh)) = (meshes.instance_of(entity), meshes.stored_mesh(entity)) else {
            continue;
        };
        let most = binding_limit(device) as usize / size_of::<Instance>();
        if members.slots.len() > most {
            error_once!("Talus draws only {most} members of the crowd of entity {entity}: split it into several");
        }
        let count = members.slots.len().min(most);
        make_room(device, &mut members.instances, (count * size_of::<Instance>()) as u64, BufferUsages::empty());
        let Some(instances) = &members.instances else { continue };

        instance.world_from_local = rows(Affine3A::from_scale(crowd.scale));
        let (bounds, views) = (crowd.ball(), views.len() as u32);
        let params = Params { shared_instance: instance, bounds, members: count as u32, views, padding: [0; 2] };
        let params = upload(device, &[params], BufferUsages::UNIFORM);
        let StoredMesh { vertices, indices, arguments } = mesh;
        let arguments = upload(device, &arguments, BufferUsages::STORAGE | BufferUsages::INDIRECT);
        let slots = members.table.upload(device, &queue);
        let buffers = [&params, &poses.current, &poses.previous, &slots, &view_buffer, instances, &arguments];
        kernel.run(device, &mut encoder, SOURCE, &buffers, count as u32);
        let draw = |instances| OwnDraw { instances, vertices, indices, arguments: arguments.into() };
        draws.insert(entity, meshes.bind_group(entity, instances).map(draw));
    }
    queue.submit([encoder.finish()]);
}
