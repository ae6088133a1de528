//! The host's record of a world: what the user has made, what has changed since the last tick was recorded, and what
//! the GPU last reported. Nothing here touches the GPU.
//!
//! | module | job |
//! | --- | --- |
//! | `definition`, `config`, `batch_features`, `event` | The public values that go into a world and come out of it. |
//! | `parts` | The record itself, in one part for each subject. A part keeps its own invariants. |
//! | `edit` | The changes that span several parts. |
//! | `upload` | The packing of a tick's pending changes and parameters for the GPU. |
//! | `report` | The decoding of a finished tick's report into the mirror and events. |
//! | `interpolation` | The poses to draw in a frame. |
//! | `shape_watch` | Which shapes have changed since a renderer last looked. |
//! | `query_tree` | The bounding volume hierarchy of the host's queries. |
//! | `journal` | The edits that a recording holds. |
//! | `checkpoint`, `restore` | Going back to an earlier tick, and rebuilding a model from a snapshot. |
//!
//! Code outside this module reads a part through its accessor, and edits only through the methods of [`Model`].
//! Bodies, shapes and joints are named by slot, as on the GPU. A method that takes a slot expects it to be in use.

mod batch_features;
mod checkpoint;
pub mod config;
mod definition;
mod edit;
pub mod event;
mod interpolation;
mod journal;
mod parts;
mod query_tree;
mod report;
mod restore;
mod shape_watch;
mod slot_set;
mod upload;

pub use batch_features::BatchFeatures;
pub(crate) use definition::with_body_scalars;
pub use definition::{
    Body, BodyProperties, BodyType, Breakable, Explosion, Field, Freedom, FreedomSettings, Interface, Joint, JointKind,
    MAX_CHANNELS, MixRule, OnHit, Region, Servo, Shape, Tire, Water, Wave,
};
pub use journal::{BodyCommand, Command, ParticleCommand, Push};
pub use parts::actors::AntiRollBar;
pub use parts::assembly_moves::AssemblyMove;
pub use parts::batch::Batch;
pub use parts::bodies::BodyRecord;
pub use parts::breakables::{BreakableParts, Breakables};
pub use parts::edit_queue::{CarrierPoint, EditQueue};
pub use parts::fields::MAX_FIELDS;
pub use parts::groups::Group;
pub use parts::joint_graph::{Edge, JointGraph};
pub use parts::joints::{JointMirror, JointRecord};
pub use parts::lifecycle::MAX_TICKS_IN_FLIGHT;
pub use query_tree::{Entry, QueryTree, bounds_of};
#[cfg(test)]
pub use report::KEPT_HASHES;
pub use report::{MirrorStatus, MirroredBody, TickReport, TouchingPair};
pub use restore::{RestoredBody, Restorer};
pub use shape_watch::ShapeWatch;
pub use upload::{EditBatch, FeatureCounts, PreviousParameters, Uploads};

use glam::Vec3;

use crate::base::arena::Arena;
use crate::base::check;
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::id::{Id, ParticlesId};
use crate::base::math::Cells;
use crate::particles::Set;
use config::WorldConfig;
pub use edit::body_runs::BodyRuns;
use edit::spawn::SpawnedMass;
use interpolation::Interpolation;
use journal::Journal;
use parts::actors::Actors;
use parts::assembly_moves::AssemblyMoves;
use parts::bodies::Bodies;
use parts::fields::Fields;
use parts::geometries::Geometries;
use parts::groups::Groups;
use parts::ignore_lists::IgnoreLists;
use parts::joints::Joints;
use parts::lifecycle::Lifecycle;
use parts::shapes::Shapes;
use query_tree::LazyQueryTree;
use report::{EventQueue, Mirror, Readings, ShapeLabels, Tombstones};
use slot_set::SlotSet;

pub struct Model {
    /// The grid that splits a position into a cell and an offset for the GPU, and the plane of a planar world.
    cells: Cells,
    config: WorldConfig,
    /// The length of a tick, which follows from the config's rate.
    tick_seconds: f64,
    /// The tick that an edit made now belongs to.
    next_tick: u64,
    /// The world of a batch that additions go to.
    selected_world: u32,
    previous_parameters: PreviousParameters,
    /// Whether the last recorded tick raised begin and end events, and so may have left a begin without its end.
    had_touch_events: bool,

    // What the world holds.
    bodies: Bodies,
    shapes: Shapes,
    geometries: Geometries,
    joints: Joints,
    groups: Groups,
    ignore_lists: IgnoreLists,
    fields: Fields,
    wet_bodies: report::WetBodies,
    particles: Arena<ParticlesId, Set>,
    batch: Batch,
    lifecycle: Lifecycle,
    breakables: Breakables,
    actors: Actors,

    // What the next tick does to bodies.
    edit_queue: EditQueue,
    assembly_moves: AssemblyMoves,
    last_spawned_mass: Option<SpawnedMass>,

    // What the GPU has reported, and what it takes to decode later reports.
    mirror: Mirror,
    readings: Readings,
    labels: ShapeLabels,
    tombstones: Tombstones,

    // What follows the user's timeline rather than the simulation's. A rollback does not take these back.
    event_queue: EventQueue,
    /// The bodies whose pose has changed since the user last asked.
    moved_bodies: SlotSet,
    interpolation: Interpolation,
    query_tree: LazyQueryTree,
    journal: Journal,
}

impl Model {
    /// An empty model, whose ids all carry `tag`, by which an id from another `World` is recognised.
    pub fn new(config: WorldConfig, mut cells: Cells, tag: u16) -> Result<Self> {
        config.validate()?;
        cells.plane.is_on = config.planar;
        Ok(Self {
            cells,
            config,
            tick_seconds: Clock::new(config.rate)?.tick_seconds(),
            next_tick: 1,
            selected_world: 0,
            previous_parameters: PreviousParameters::default(),
            had_touch_events: false,
            bodies: Bodies::new(tag, config.worlds),
            shapes: Shapes::new(tag, config.worlds),
            geometries: Geometries::new(tag),
            joints: Joints::new(tag, config.worlds),
            groups: Groups::new(tag),
            ignore_lists: IgnoreLists::default(),
            fields: Fields::new(tag, config.worlds),
            wet_bodies: Default::default(),
            particles: Arena::with_worlds(tag, config.worlds),
            batch: Batch::default(),
            lifecycle: Lifecycle::default(),
            breakables: Breakables::default(),
            actors: Actors::default(),
            edit_queue: EditQueue::default(),
            assembly_moves: AssemblyMoves::default(),
            last_spawned_mass: None,
            mirror: Mirror::default(),
            readings: Readings::default(),
            labels: ShapeLabels::default(),
            tombstones: Tombstones::default(),
            event_queue: EventQueue::default(),
            moved_bodies: SlotSet::default(),
            interpolation: Interpolation::default(),
            query_tree: LazyQueryTree::default(),
            journal: Journal::default(),
        })
    }

    pub fn set_config(&mut self, config: WorldConfig) -> Result<()> {
        config.validate()?;
        let fixed_for_life = |name| Err(check::invalid(name, format_args!("changed"), "as the world was made with"));
        if config.worlds != self.config.worlds {
            return fixed_for_life("worlds");
        }
        if config.batch_features != self.config.batch_features {
            return fixed_for_life("batch_features");
        }
        if config.planar != self.config.planar {
            return fixed_for_life("planar");
        }
        self.tick_seconds = Clock::new(config.rate)?.tick_seconds();
        let old = std::mem::replace(&mut self.config, config);
        if old.mirror != config.mirror {
            self.apply_mirror_setting();
        }
        Ok(())
    }

    /// Which world of a batch a slot belongs to. This holds for the slots of bodies, shapes, joints and particle sets.
    pub fn world_of(&self, slot: u32) -> u32 {
        slot % self.config.worlds
    }

    pub fn check_world(&self, world: u32) -> Result<u32> {
        parts::batch::check_world(world, self.config.worlds)
    }

    /// Selects the world that additions go to, and returns the one that was selected before.
    pub fn select_world(&mut self, world: u32) -> Result<u32> {
        self.check_world(world)?;
        Ok(std::mem::replace(&mut self.selected_world, world))
    }

    pub fn gravity_in(&self, world: u32) -> Vec3 {
        self.batch.gravities().get(&world).copied().unwrap_or(self.config.gravity)
    }

    /// The id of the thing that has the same place in another world as `id` has in its own.
    pub fn counterpart<I: Id, T: Clone>(&self, arena: &Arena<I, T>, id: I, world: u32) -> Result<I> {
        let slot = arena.slot_of(id)?;
        let other = slot - self.world_of(slot) + self.check_world(world)?;
        if arena.get(other).is_none() {
            let requirement = format!("that of a world with a counterpart of {id}");
            return Err(check::invalid("the world index", world, requirement));
        }
        Ok(arena.id_at(other))
    }
}

/// Read access to the fields above.
impl Model {
    pub fn cells(&self) -> Cells {
        self.cells
    }

    pub fn config(&self) -> &WorldConfig {
        &self.config
    }

    pub fn next_tick(&self) -> u64 {
        self.next_tick
    }

    pub fn selected_world(&self) -> u32 {
        self.selected_world
    }

    pub fn previous_parameters(&self) -> PreviousParameters {
        self.previous_parameters
    }

    pub fn had_touch_events(&self) -> bool {
        self.had_touch_events
    }

    pub fn bodies(&self) -> &Bodies {
        &self.bodies
    }

    pub fn shapes(&self) -> &Shapes {
        &self.shapes
    }

    pub fn geometries(&self) -> &Geometries {
        &self.geometries
    }

    pub fn joints(&self) -> &Joints {
        &self.joints
    }

    pub fn groups(&self) -> &Groups {
        &self.groups
    }

    pub fn ignore_lists(&self) -> &IgnoreLists {
        &self.ignore_lists
    }

    pub fn wet_bodies(&self) -> &report::WetBodies {
        &self.wet_bodies
    }

    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    pub fn particles(&self) -> &Arena<ParticlesId, Set> {
        &self.particles
    }

    pub fn batch(&self) -> &Batch {
        &self.batch
    }

    pub fn lifecycle(&self) -> &Lifecycle {
        &self.lifecycle
    }

    pub fn breakables(&self) -> &Breakables {
        &self.breakables
    }

    pub fn actors(&self) -> &Actors {
        &self.actors
    }

    pub fn edit_queue(&self) -> &EditQueue {
        &self.edit_queue
    }

    pub fn assembly_moves(&self) -> &AssemblyMoves {
        &self.assembly_moves
    }

    pub fn mirror(&self) -> &Mirror {
        &self.mirror
    }

    pub fn readings(&self) -> &Readings {
        &self.readings
    }

    pub fn labels(&self) -> &ShapeLabels {
        &self.labels
    }

    pub fn tombstones(&self) -> &Tombstones {
        &self.tombstones
    }

    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn event_queue(&self) -> &EventQueue {
        &self.event_queue
    }

    pub fn interpolation(&self) -> &Interpolation {
        &self.interpolation
    }
}
