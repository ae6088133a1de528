//! The time that the plugin's own systems take in a frame, for a thousand bodies that stay on the GPU and for a hundred
//! thousand. The bodies are drawn, and all of them are awake and in contact with the floor.
//!
//! A software driver holds up a submission until the one before has run, which a GPU's does not. That would count the
//! whole simulation as the plugin's. So this program waits for the device after each of the plugin's submissions,
//! outside the plugin's systems, and does not pipeline the rendering.

use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_talus::HostTime;
use bevy_talus::prelude::*;
use bevy_talus::talus::{Capacity, WorldConfig, wgpu};

const WARM_UP_FRAMES: usize = 12;
const TIMED_FRAMES: usize = 31;

fn wait_for_the_device(physics: Res<TalusWorld>) -> Result {
    physics.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}

fn scene(bodies: u32, is_crowd: bool) -> Result<App> {
    let mut app = App::new();
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::audio::AudioPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    app.add_plugins((plugins, TalusPlugin::default().with_config(WorldConfig::default().with_sleep(false))));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.add_systems(FixedLast, wait_for_the_device).add_systems(Last, wait_for_the_device);
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    world.resource_mut::<TalusWorld>().reserve(Capacity::for_heap(bodies))?;
    let target = world.add_asset(Image::new_target_texture(128, 128, TextureFormat::Rgba8UnormSrgb, None));
    let eye = Transform::from_xyz(0.0, 20.0, 0.0).looking_at(Vec3::new(20.0, 0.0, 20.0), Vec3::Y);
    world.spawn((Camera3d::default(), RenderTarget::from(target), Msaa::Off, eye));
    world.spawn((Collider::cuboid(2000.0, 1.0, 2000.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    let cube = (
        Collider::cuboid(1.0, 1.0, 1.0),
        Mesh3d(world.add_asset(Cuboid::from_length(1.0))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(StandardMaterial::default())),
    );
    let side = bodies.isqrt();
    let positions = (0..bodies).map(|index| Vec3::new((2 * (index % side)) as f32, 0.5, (2 * (index / side)) as f32));
    if is_crowd {
        world.spawn((Crowd::new(positions), cube));
    } else {
        let body = |position| (RigidBody::Dynamic, GpuOnly, cube.clone(), Transform::from_translation(position));
        world.spawn_batch(positions.map(body));
    }
    Ok(app)
}

/// The plugin's time in one frame, which has one tick.
fn time_a_frame(app: &mut App) -> Duration {
    let before = app.world().resource::<HostTime>().total();
    app.update();
    let physics = app.world().resource::<TalusWorld>();
    physics.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device lasts");
    app.world().resource::<HostTime>().total() - before
}

fn main() -> Result {
    for (name, is_crowd) in [("an entity each", false), ("one crowd", true)] {
        let mut apps = [scene(1000, is_crowd)?, scene(100_000, is_crowd)?];
        // The two take turns, so that they share whatever else the machine is doing.
        let frames = Vec::from_iter((0..WARM_UP_FRAMES + TIMED_FRAMES).map(|_| apps.each_mut().map(time_a_frame)));
        let [few, many] = [0, 1].map(|app| {
            let mut times: Vec<_> = frames[WARM_UP_FRAMES..].iter().map(|frame| frame[app]).collect();
            times.sort_unstable();
            times[TIMED_FRAMES / 2]
        });
        let ratio = many.div_duration_f64(few);
        println!("{name}: a median of {few:.2?} for 1,000 bodies and {many:.2?} for 100,000, a ratio of {ratio:.2}");
    }
    Ok(())
}
