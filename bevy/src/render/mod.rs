//! Drawing what stays on the GPU, with Bevy's own pipelines, materials and shadows.
//!
//! | module | job |
//! | --- | --- |
//! | `poses` | Has Talus write every body's pose for the frame. |
//! | `followers` | Overwrites the transforms that Bevy has uploaded for the meshes of `GpuOnly` bodies and of pieces. |
//! | `crowds` | Makes an instance of a crowd's mesh for each member in view. |
//! | `particles` | Makes the vertices of cloth and of fluids. |
//! | `own_draws` | Puts those instances and vertices in place of an entity's own, wherever Bevy draws it. |
//! | `pieces` | Spawns the meshes of a body that has broken. |
//! | `windows` | Keeps the ticks out of the way while a window's surface is configured. |
//!
//! The render world may draw one frame while the main world makes the next. So what the main world writes on the GPU
//! goes to a ring of buffers, and all else goes through an outbox, which extraction empties.

mod crowds;
mod followers;
mod kernel;
mod own_draws;
mod particles;
mod pieces;
mod poses;
mod table;
mod windows;

use bevy::core_pipeline::schedule::camera_driver;
use bevy::pbr::collect_meshes_for_gpu_building;
use bevy::prelude::*;
use bevy::render::render_resource::update_sparse_buffers;
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue};
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
pub use particles::ParticleMesh;
pub use pieces::BrokenPiece;
use talus_physics::wgpu;

use crate::plugin::Stage;
use crate::sync::SyncSystems;
use crate::{HostTime, PhysicsSystems, TalusWorld};

/// What the main world has for the render world. It is a resource of both.
#[derive(Resource, Default)]
struct Outbox {
    /// The device that the buffers belong to.
    device: Option<wgpu::Device>,
    poses: Option<poses::FramePoses>,
    /// The meshes that have begun or ceased to follow a body, or have a new place on it, in order.
    followers: Vec<(Entity, Option<followers::Follower>)>,
    member_changes: Vec<crowds::MemberChange>,
    crowds: Vec<crowds::DrawnCrowd>,
    surfaces: Vec<particles::Surface>,
}

pub fn device_of(app: &App) -> Option<(&wgpu::Device, &wgpu::Queue)> {
    let device = app.world().get_resource::<RenderDevice>()?;
    Some((device.wgpu_device(), app.world().get_resource::<RenderQueue>()?))
}

/// Has the new world note which slots change hands, if the app draws.
pub fn connect(app: &mut App) {
    if app.world().contains_resource::<Outbox>() {
        app.world_mut().resource_mut::<TalusWorld>().links.changed_slots = Some(Vec::new());
    }
}

pub fn add_to(app: &mut App) {
    particles::add_to(app);
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    windows::add_to(app);
    if !app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
        return;
    }
    app.register_type::<BrokenPiece>()
        .init_resource::<Outbox>()
        .add_systems(
            Stage(PhysicsSystems::Prepare),
            (followers::find, crowds::follow_members).in_set(SyncSystems::FollowUp),
        )
        .add_systems(Stage(PhysicsSystems::Writeback), pieces::follow_events.after(crate::events::raise))
        .add_systems(Stage(PhysicsSystems::Draw), (crowds::list, poses::write, particles::make_vertices).chain())
        .init_resource::<followers::Following>();

    let host_time = app.world().resource::<HostTime>().clone();
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .insert_resource(host_time)
        .init_resource::<Outbox>()
        .init_resource::<followers::FollowerTable>()
        .init_resource::<own_draws::OwnDraws>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            (
                followers::reserve_previous_inputs.before(collect_meshes_for_gpu_building),
                followers::update_table.after(collect_meshes_for_gpu_building),
            )
                .in_set(RenderSystems::PrepareMeshes),
        )
        .add_systems(
            Render,
            (own_draws::begin_frame, crowds::prepare, particles::prepare)
                .chain()
                .in_set(RenderSystems::PrepareBindGroups),
        )
        .add_systems(
            RenderGraph,
            followers::place.in_set(RenderGraphSystems::Begin).after(update_sparse_buffers).before(camera_driver),
        );
}

fn extract(
    mut main_world: ResMut<MainWorld>,
    mut outbox: ResMut<Outbox>,
    device: Res<RenderDevice>,
    time: Res<HostTime>,
) {
    let _timer = time.start();
    *outbox = std::mem::take(&mut *main_world.resource_mut::<Outbox>());
    outbox.device = main_world.get_resource::<TalusWorld>().map(|physics| physics.device().clone());
    // After Bevy has replaced a device that was lost, the world's buffers are of no use to it.
    if outbox.device.as_ref() != Some(device.wgpu_device()) {
        *outbox = Outbox::default();
    }
}
