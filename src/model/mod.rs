//! The host's record of a world: what the user made, what has changed since the last tick was recorded,
//! and what the GPU last reported. Nothing here touches the GPU.

mod bodies;
mod changes;
mod definitions;
mod geometries;
mod mirror;
mod playback;
mod shapes;

pub use bodies::BodyRecord;
pub use changes::{Census, EditBatch, Uploads};
pub use definitions::{Body, BodyType, Material, Shape, Traits};
pub use mirror::{Field, Mirrored};

use crate::id::{Arena, new_world_tag};
use crate::math::Cells;
use crate::{BodyId, ShapeId};

pub struct Model {
    pub cells: Cells,
    pub bodies: Arena<BodyId, BodyRecord>,
    pub shapes: Arena<ShapeId, shapes::ShapeRecord>,
    pub geometries: geometries::Geometries,
    pub mirror: mirror::Mirror,
    pub playback: playback::Playback,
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
            mirror: mirror::Mirror::default(),
            playback: playback::Playback::default(),
            next_tick: 1,
            changes: changes::Changes::default(),
            tally: changes::Tally::default(),
        }
    }
}
