//! The host's record of a world: what the user made, what has changed since the last tick was recorded,
//! and what the GPU last reported. Nothing here touches the GPU.

mod access;
pub mod assembly_moves;
pub mod batch;
mod bodies;
mod body_definition;
pub mod changes;
pub mod config;
pub mod event;
mod event_queue;
mod fields;
mod filters;
pub mod geometries;
mod index;
mod interface;
mod joint_definition;
mod joint_layout;
pub mod joints;
mod journal;
mod lifecycle;
mod mirror;
mod playback;
mod rewinding;
mod room;
mod shape_definition;
pub mod shape_list;
pub mod shapes;
mod touch_log;

pub use bodies::BodyRecord;
pub use body_definition::{Body, BodyType, Traits};
pub use changes::{EditBatch, FeatureCounts, Uploads};
#[cfg(test)]
pub use event_queue::KEPT_HASHES;
pub use event_queue::TickReport;
pub use fields::{Field, MOST_FIELDS, Region};
pub use filters::Group;
pub use index::{Entry, Index, bounds_of};
pub use interface::{Interface, LONGEST_LOOP};
pub use joint_definition::{Joint, JointKind, Servo};
pub use journal::{BodyCommand, Command, ParticleCommand, Push};
pub use lifecycle::MOST_IN_FLIGHT;
pub use mirror::{MirrorStatus, Mirrored, WriteVersion};
pub use shape_definition::Shape;
pub use touch_log::TouchingPair;

use crate::base::arena::Arena;
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::id::{BodyId, ShapeId};
use crate::base::math::Cells;
use crate::model::config::{PreviousParameters, WorldConfig};
use crate::schema::Tick;

pub struct Model {
    pub cells: Cells,
    pub config: WorldConfig,
    /// Of the last recorded tick.
    pub previous_parameters: PreviousParameters,
    /// The edits of the next tick, while a recording is being made.
    pub journal: Option<Vec<Command>>,
    /// The world that things are added to, and the one that the journal last named.
    pub selected: u32,
    pub journal_world: u32,
    pub batch: batch::Batch,
    pub moved: mirror::Moved,
    pub particles: Arena<crate::base::id::ParticlesId, crate::particles::Set>,
    pub bodies: Arena<BodyId, BodyRecord>,
    pub shapes: Arena<ShapeId, shapes::ShapeRecord>,
    pub geometries: geometries::Geometries,
    pub joints: joints::Joints,
    pub mirror: mirror::Mirror,
    pub playback: playback::Playback,
    pub filters: filters::Filters,
    pub fields: fields::Fields,
    pub event_queue: event_queue::EventQueue,
    pub lifecycle: lifecycle::Lifecycle,
    pub tick_seconds: f64,
    /// New whenever a tick changes a shape.
    pub shapes_version: u64,
    index: index::IndexCell,
    /// The tick that edits made now belong to.
    pub next_tick: u64,
    pub changes: changes::Changes,
    pub tally: changes::Tally,
}

impl Model {
    pub fn new(config: WorldConfig, mut cells: Cells, tag: u16) -> Result<Self> {
        config.validate()?;
        cells.plane.is_on = config.planar;
        Ok(Self {
            cells,
            config,
            previous_parameters: PreviousParameters::default(),
            journal: None,
            selected: 0,
            journal_world: 0,
            batch: Default::default(),
            moved: mirror::Moved::default(),
            bodies: Arena::with_worlds(tag, config.worlds),
            shapes: Arena::with_worlds(tag, config.worlds),
            geometries: geometries::Geometries::new(tag),
            joints: joints::Joints::new(tag, config.worlds),
            particles: Arena::with_worlds(tag, config.worlds),
            mirror: mirror::Mirror::default(),
            playback: playback::Playback::default(),
            filters: filters::Filters::new(tag),
            fields: fields::Fields::new(tag, config.worlds),
            event_queue: event_queue::EventQueue::default(),
            lifecycle: lifecycle::Lifecycle::default(),
            tick_seconds: Clock::new(config.rate)?.tick_seconds(),
            index: index::IndexCell::default(),
            next_tick: 1,
            shapes_version: crate::base::id::new_version(),
            changes: changes::Changes::default(),
            tally: changes::Tally::default(),
        })
    }

    pub fn set_config(&mut self, config: WorldConfig) -> Result<()> {
        config.validate()?;
        for (name, new, old) in
            [("worlds", config.worlds, self.config.worlds), ("planar", config.planar.into(), self.config.planar.into())]
        {
            if new != old {
                return Err(crate::base::check::invalid(name, format_args!("changed"), "as the world was made with"));
            }
        }
        self.tick_seconds = Clock::new(config.rate)?.tick_seconds();
        if std::mem::replace(&mut self.config, config).mirror != config.mirror {
            self.review_mirror();
        }
        Ok(())
    }

    /// The physical half of the next tick's parameters.
    pub fn next_params(&self) -> Tick {
        let is_hashed = u32::from(self.config.hashes || self.journal.is_some());
        self.previous_parameters.followed_by(Tick { is_hashed, ..self.config.physics(self.tick_seconds as f32) })
    }
}
