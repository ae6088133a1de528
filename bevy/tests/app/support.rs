//! Apps, and ways to run them.

use std::fmt::Write;
use std::sync::{Mutex, Once, OnceLock};
use std::time::Duration;

use bevy::log::tracing::{self, field::Field};
use bevy::log::tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use bevy::log::tracing_subscriber::registry;
pub use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::time::TimeUpdateStrategy;
pub use bevy_talus::prelude::*;
pub use bevy_talus::talus::wgpu;
use bevy_talus::talus::{self, WorldConfig};

pub const G: f32 = 10.0;
pub const TICK: Duration = Duration::from_micros(15_625);
pub const DT: f32 = 1.0 / 64.0;

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct ErrorLog;

impl<S: tracing::Subscriber> Layer<S> for ErrorLog {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == tracing::Level::ERROR {
            let mut line = String::new();
            event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| write!(line, "{value:?}").unwrap());
            eprintln!("{line}");
            ERRORS.lock().unwrap().push(line);
        }
    }
}

pub fn catch_errors() {
    static LOG: Once = Once::new();
    LOG.call_once(|| tracing::subscriber::set_global_default(registry().with(ErrorLog)).unwrap());
}

/// The errors that any app has logged with this text in them.
pub fn errors_with(text: &str) -> Vec<String> {
    ERRORS.lock().unwrap().iter().filter(|line| line.contains(text)).cloned().collect()
}

/// Gives an app a gravity of `G` and one tick a frame, and runs its first frame, which has no tick.
pub fn start(mut app: App) -> App {
    catch_errors();
    app.insert_resource(Gravity(Vec3::NEG_Y * G)).insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    app.finish();
    app.cleanup();
    app.update();
    app
}

/// An app that does not draw. They share a device, whose idle world keeps the compiled kernels from one to the next.
pub fn unstarted(plugin: TalusPlugin) -> App {
    static IDLE_WORLD: OnceLock<talus::World> = OnceLock::new();
    let idle_world = IDLE_WORLD.get_or_init(|| talus::World::headless(WorldConfig::default()).unwrap());
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, plugin))
        .insert_resource(RenderDevice::from(idle_world.device().clone()))
        .insert_resource(RenderQueue::new(idle_world.queue().clone()));
    app
}

pub fn app() -> App {
    start(unstarted(TalusPlugin::default()))
}

/// An app with a floor, whose top is at a height of zero.
pub fn grounded() -> (App, Entity) {
    let mut app = app();
    let floor = app.spawn((RigidBody::Static, Collider::cuboid(100.0, 1.0, 100.0), at(0.0, -0.5, 0.0)));
    (app, floor)
}

pub fn weightless() -> App {
    let mut app = app();
    app.insert_resource(Gravity(Vec3::ZERO));
    app
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

pub fn cube() -> impl Bundle {
    (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0))
}

pub trait Driving {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn get<C: Component + Clone>(&self, entity: Entity) -> C;
    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_>;
    fn physics(&mut self) -> Mut<'_, TalusWorld>;
    /// Runs frames. The GPU finishes each before the next, and the plugin finds that out by itself.
    fn frames(&mut self, count: u32);

    /// Runs frames, and then pauses until the components show the last tick.
    fn run_and_settle(&mut self, count: u32);

    fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }
}

impl Driving for App {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).unwrap().clone()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    fn physics(&mut self) -> Mut<'_, TalusWorld> {
        self.world_mut().resource_mut()
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.update();
            self.physics().device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
    }

    fn run_and_settle(&mut self, count: u32) {
        let last_tick = self.physics().recorded_tick() + u64::from(count);
        // The plugin drops ticks while the GPU is far behind, which it is after a stall.
        while self.physics().recorded_tick() < last_tick {
            self.frames(1);
        }
        self.world_mut().resource_mut::<PhysicsClock>().pause();
        let recorded = self.physics().recorded_tick();
        self.physics().wait(recorded).unwrap();
        self.frames(2);
        self.world_mut().resource_mut::<PhysicsClock>().resume();
    }
}

#[track_caller]
pub fn assert_close(value: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(value.distance(expected.into()) <= tolerance, "{value} is not within {tolerance} of {expected:?}");
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// Records a shader's workgroups, with the resources bound in their order.
pub fn dispatch<const N: usize>(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    source: &str,
    resources: [wgpu::BindingResource<'_>; N],
    [x, y]: [u32; 2],
) {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: default(),
        cache: None,
    });
    let entries =
        &Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
    let layout = &pipeline.get_bind_group_layout(0);
    let mut pass = encoder.begin_compute_pass(&default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }), &[]);
    pass.dispatch_workgroups(x, y, 1);
}
