//! The plugin, and where its work falls in a frame.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use talus_physics::WorldConfig;

use crate::{Gravity, HostTime, PhysicsClock, TalusWorld, character, events, step, sync, writeback};

/// Runs a Talus world on Bevy's fixed clock, and keeps it in step with the entities.
///
/// The world is made on Bevy's own device. In an app with no renderer it opens a device of its own. If there is no
/// device to be had, the plugin logs that and ends the app.
#[derive(Clone, Debug)]
#[must_use]
pub struct TalusPlugin {
    config: WorldConfig,
    interpolates: bool,
}

impl Default for TalusPlugin {
    fn default() -> Self {
        Self { config: WorldConfig::default(), interpolates: true }
    }
}

impl TalusPlugin {
    /// Sets the world's configuration. Its rate gives way to `Time<Fixed>`, and its gravity to a [`Gravity`] that the
    /// app inserts.
    pub fn with_config(self, config: WorldConfig) -> Self {
        Self { config, ..self }
    }

    /// Sets whether a `Transform` moves smoothly, a few ticks behind the GPU. That is the default. Otherwise it is the
    /// pose of the last tick that has come back, which suits a server.
    pub fn with_interpolation(self, interpolates: bool) -> Self {
        Self { interpolates, ..self }
    }

    fn make_world(&self, app: &App) -> talus_physics::Result<talus_physics::World> {
        #[cfg(feature = "render")]
        if let Some((device, queue)) = crate::render::device_of(app) {
            return talus_physics::World::new(device, queue, self.config);
        }
        let _ = app;
        talus_physics::World::headless(self.config)
    }
}

/// The plugin's system sets, to order your own systems against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Takes changed components into the Talus world. It runs before `Step` and before `Draw`, and `Writeback` starts
    /// with the same work.
    Prepare,
    /// Submits a tick, in `FixedPostUpdate`.
    Step,
    /// Takes in the ticks that have finished, writes components, and raises events. It runs in `RunFixedMainLoop`,
    /// after the frame's fixed ticks and so before `Update`.
    Writeback,
    /// Hands the frame's poses to the renderer, in `PostUpdate`.
    Draw,
}

/// The schedule that holds the systems of one set. With that, `Prepare` is one instance of its systems wherever it
/// runs, and sees each change once.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stage(pub PhysicsSystems);

/// A system that runs some stages, with nothing in between.
fn run_stages<const N: usize>(sets: [PhysicsSystems; N]) -> impl FnMut(&mut World) {
    move |ecs| {
        if ecs.contains_resource::<TalusWorld>() {
            let _timer = ecs.resource::<HostTime>().start();
            for set in sets {
                ecs.run_schedule(Stage(set));
            }
        }
    }
}

impl Plugin for TalusPlugin {
    fn build(&self, app: &mut App) {
        use PhysicsSystems::{Draw, Prepare, Step, Writeback};
        for set in [Prepare, Step, Writeback, Draw] {
            let mut schedule = Schedule::new(Stage(set));
            schedule.set_executor(SingleThreadedExecutor::new());
            app.add_schedule(schedule);
        }
        let prepare_and = |set| (run_stages([Prepare]).in_set(Prepare), run_stages([set]).in_set(set)).chain();
        // A change that came between these two would be overwritten before it was seen.
        let write_back = run_stages([Prepare, Writeback]).in_set(Writeback);
        app.add_systems(FixedPostUpdate, prepare_and(Step))
            .add_systems(RunFixedMainLoop, write_back.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .add_systems(PostUpdate, prepare_and(Draw).before(TransformSystems::Propagate));

        if !app.world().contains_resource::<Gravity>() {
            app.insert_resource(Gravity(self.config.gravity));
        }
        app.init_resource::<PhysicsClock>()
            .init_resource::<HostTime>()
            .register_type::<Gravity>()
            .register_type::<PhysicsClock>()
            .insert_resource(writeback::Interpolates(self.interpolates))
            .add_plugins((sync::plugin, events::plugin))
            .add_systems(Stage(Step), (step::decide, character::step, step::submit).chain())
            .add_systems(
                Stage(Writeback),
                (step::take_in, writeback::bodies, character::write_back, events::raise).chain(),
            );
        #[cfg(feature = "mesh")]
        app.add_plugins(crate::mesh_colliders::plugin);
    }

    fn finish(&self, app: &mut App) {
        #[cfg(feature = "render")]
        crate::render::add_to(app);
        let _ = app;
    }

    // The renderer's device arrives in `finish`, which may run before this plugin's or after it.
    fn cleanup(&self, app: &mut App) {
        match self.make_world(app) {
            Ok(world) => {
                app.insert_resource(TalusWorld::new(world));
                #[cfg(feature = "render")]
                crate::render::connect(app);
            }
            Err(error) => {
                error!("Talus cannot start: {error}");
                app.world_mut().write_message(AppExit::error());
            }
        }
    }
}
