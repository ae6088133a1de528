//! The host's record of a world: what the user made, what has changed since the last tick was recorded,
//! and what the GPU last reported. Nothing here touches the GPU.

mod bodies;
mod body_definition;
mod changes;
mod fields;
mod filters;
mod geometries;
mod index;
mod joint_definition;
mod joint_layout;
mod joints;
mod lives;
mod mirror;
mod news;
mod playback;
mod shape_definition;
mod shapes;

pub use bodies::BodyRecord;
pub use body_definition::{Body, BodyType, Traits};
pub use changes::{Census, EditBatch, Uploads};
pub use fields::{Field, MOST_FIELDS, Region};
pub use filters::Group;
pub use index::{Entry, Index, bounds_of};
pub use joint_definition::{Joint, JointKind, Servo};
pub use lives::MOST_IN_FLIGHT;
pub use mirror::{Mirrored, Sight, Stamp};
pub use news::TickReport;
pub use shape_definition::Shape;

use crate::id::{Arena, new_world_tag};
use crate::math::Cells;
use crate::{BodyId, ShapeId};

pub struct Model {
    pub cells: Cells,
    pub length_unit: f32,
    pub particles: Arena<crate::ParticlesId, crate::particles::Set>,
    pub bodies: Arena<BodyId, BodyRecord>,
    pub shapes: Arena<ShapeId, shapes::ShapeRecord>,
    pub geometries: geometries::Geometries,
    pub joints: joints::Joints,
    pub mirror: mirror::Mirror,
    pub playback: playback::Playback,
    pub filters: filters::Filters,
    pub fields: fields::Fields,
    pub news: news::News,
    pub lives: lives::Lives,
    pub tick_seconds: f64,
    is_mirrored: bool,
    index: index::IndexCell,
    /// The tick that edits made now belong to.
    pub next_tick: u64,
    changes: changes::Changes,
    tally: changes::Tally,
}

impl Model {
    pub fn new(cells: Cells) -> Self {
        let world = new_world_tag();
        Self {
            cells,
            bodies: Arena::new(world),
            shapes: Arena::new(world),
            geometries: geometries::Geometries::new(world),
            joints: joints::Joints::new(world),
            particles: Arena::new(world),
            length_unit: 1.0,
            mirror: mirror::Mirror::default(),
            playback: playback::Playback::default(),
            filters: filters::Filters::new(world),
            fields: fields::Fields::new(world),
            news: news::News::default(),
            lives: lives::Lives::default(),
            tick_seconds: 1.0,
            is_mirrored: true,
            index: index::IndexCell::default(),
            next_tick: 1,
            changes: changes::Changes::default(),
            tally: changes::Tally::default(),
        }
    }
}
