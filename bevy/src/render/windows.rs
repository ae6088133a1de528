//! Keeping the main world's submissions out of the way while Bevy configures a window's surface.
//!
//! wgpu refuses to configure a surface if anything is submitted meanwhile, and Bevy then quits. With pipelined
//! rendering, the render world configures one frame's surfaces while the main world submits the next frame's ticks. So
//! in a frame in which a window has changed, the main world waits for that to be over. No other frame waits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::ecs::schedule::MainThreadExecutor;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::view::prepare_windows;
use bevy::render::{Extract, Render, RenderApp};
use bevy::window::{PresentMode, RawHandleWrapper};

/// A window that is being dragged to a new size is likely to change again, and its surface may find out first.
const FRAMES_AFTER_A_CHANGE: u32 = 10;
/// The main world goes on after this long, since the render world may have stopped.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_micros(100);
/// What wgpu says of a configuration that a submission has got in the way of.
const REFUSAL: &str = "before reconfiguring the Surface";

/// Whether the render world may be about to configure a surface. It is a resource of both worlds.
#[derive(Resource, Clone, Default)]
struct MayConfigure(Arc<AtomicBool>);

/// The handler that the app had before the plugin put its own in front.
#[derive(Resource)]
struct NextHandler(RenderErrorHandler);

pub fn add_to(app: &mut App) {
    let may_configure = MayConfigure::default();
    app.insert_resource(may_configure.clone())
        .add_systems(First, wait_for_surfaces)
        .add_systems(Startup, excuse_refusals);
    let release = |may_configure: Res<MayConfigure>| may_configure.0.store(false, Ordering::Release);
    app.sub_app_mut(RenderApp)
        .insert_resource(may_configure)
        .add_systems(ExtractSchedule, find_changes)
        .add_systems(Render, release.after(prepare_windows));
}

/// This runs during extraction, when the main world is standing still.
fn find_changes(
    windows: Extract<Query<(Entity, &Window), With<RawHandleWrapper>>>,
    may_configure: Res<MayConfigure>,
    mut last: Local<Vec<(Entity, UVec2, PresentMode)>>,
    mut frames_left: Local<u32>,
) {
    let now: Vec<_> =
        windows.iter().map(|(entity, window)| (entity, window.physical_size(), window.present_mode)).collect();
    *frames_left = if now == *last { frames_left.saturating_sub(1) } else { FRAMES_AFTER_A_CHANGE };
    *last = now;
    may_configure.0.store(*frames_left > 0, Ordering::Release);
}

fn wait_for_surfaces(world: &mut World) {
    let start = Instant::now();
    while world.resource::<MayConfigure>().0.load(Ordering::Acquire) && start.elapsed() < LONGEST_WAIT {
        // On Apple's systems the render world configures its surfaces on this very thread.
        let ticker = world.get_resource::<MainThreadExecutor>().and_then(|executor| executor.0.ticker());
        if !ticker.is_some_and(|ticker| ticker.try_tick()) {
            bevy::platform::thread::sleep(POLL_INTERVAL);
        }
    }
}

/// A surface can also turn out to be outdated with no warning. Bevy then tries again in each frame, so there a refusal
/// is harmless, and must not end the app.
fn excuse_refusals(world: &mut World) {
    let next = world.remove_resource::<RenderErrorHandler>().unwrap_or_default();
    world.insert_resource(NextHandler(next));
    world.insert_resource(RenderErrorHandler(|error, main_world, render_world| {
        if error.description.contains(REFUSAL) {
            return RenderErrorPolicy::Ignore;
        }
        (main_world.resource::<NextHandler>().0.0)(error, main_world, render_world)
    }));
}
