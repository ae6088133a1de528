//! The tables that columns belong to, and the features that optional columns exist for.
//!
//! The optional columns of one table and one feature form a *follower*: a table of their own. While the feature is in
//! use, it grows with the table that they are declared in. Until then it has room for a single element.

use super::column::{self, Declaration};
use crate::base::error::Result;
use crate::base::id::MAX_SLOTS;
use crate::gpu::{Columns, Gpu, TableId, TableSpec};
use crate::schema;

/// What a column has an element for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Table {
    /// A world has one element of each of these columns, so this table never grows.
    Control,
    Bodies,
    Shapes,
    PoolRecords,
    Joints,
    Pairs,
    Manifolds,
    /// The narrow phase's queues. Each segment in use holds two queues, and is as long as the table of pairs.
    Queues,
    /// The subtrees of concave shapes that one tick's pairs can reach.
    SubtreeTasks,
    /// The triangles of concave shapes that one tick's pairs can reach.
    TriangleContacts,
    /// The room that a tick's touches are sorted in, which is as much as its report has for them.
    SpareTouches,
    /// The same for its hits.
    SpareHits,
    /// The keys of the rest index.
    RestKeys,
    /// The bodies, shapes, joints and dormant pairs that the rest index covers.
    RestItems,
    /// The texels in which mechanisms are solved.
    Workspace,
}

/// Something that a world may use, and that needs columns of its own. `stages::features` says when each is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// Some pairs report when they begin and end touching.
    TouchEvents,
    /// Some shapes report impacts.
    Hits,
    /// Only the strongest hits of a tick are reported.
    RankedHits,
    StreamedContacts,
    /// Contacts have restitution, rolling resistance, a surface velocity or a spring, or their forces are streamed.
    ContactExtras,
    /// Some bodies may be asleep as the tick starts.
    Sleepers,
    Particles,
    Hashes,
    /// Transforms are interpolated for drawing.
    Drawing,
    /// The user's own compute passes run in the tick.
    UserPasses,
    /// The user's passes after the tick read its hits.
    PublicHits,
    /// They read its streamed contacts.
    PublicContacts,
    /// Worlds can be reset to a saved start.
    Resets,
    Observations,
    /// Bodies may fall asleep in the tick.
    Sleep,
    /// Small islands and tiles are solved in groups.
    Groups,
    /// The rest index is kept up to date.
    RestIndex,
    GeneralJoints,
    /// The tick may have zones.
    Zones,
    /// Some bodies can break.
    Fracture,
    Projectiles,
    /// Some characters have a mass.
    Walkers,
    /// Some field acts only on certain categories.
    MaskedFields,
    /// The world has a water field.
    Water,
}

impl Table {
    /// Returns what errors call the table's elements.
    fn noun(self) -> &'static str {
        match self {
            Self::Control => "worlds",
            Self::Bodies => "bodies",
            Self::Shapes => "shapes",
            Self::PoolRecords => "records of hulls, meshes and height fields",
            Self::Joints => "joints",
            Self::Pairs => "pairs of nearby shapes",
            Self::Manifolds => "contact manifolds",
            Self::Queues => "queued pairs",
            Self::SubtreeTasks => "parts of meshes and height fields near moving shapes",
            Self::TriangleContacts => "triangles near moving shapes",
            Self::SpareTouches => "pairs with events",
            Self::SpareHits => "hits in a tick",
            Self::RestKeys | Self::RestItems => "things at rest",
            Self::Workspace => "texels in which to solve overloaded joints",
        }
    }

    /// Returns the most elements that the shaders can index, whatever the device.
    fn ceiling(self) -> u32 {
        match self {
            Self::Control => 1,
            Self::Bodies | Self::Shapes => MAX_SLOTS,
            Self::Joints => 1 << 24,
            Self::Manifolds => schema::NO_MANIFOLD,
            Self::PoolRecords | Self::Pairs | Self::SubtreeTasks | Self::TriangleContacts => 1 << 28,
            Self::SpareTouches | Self::SpareHits | Self::RestKeys | Self::RestItems => 1 << 28,
            Self::Workspace => 1 << 28,
            Self::Queues => 1 << 30,
        }
    }

    /// Returns the id of this table, or of its follower for a feature.
    pub const fn id(self, feature: Option<Feature>) -> TableId {
        let feature = match feature {
            Some(feature) => Some(feature as u32),
            None => None,
        };
        TableId { table: self as u32, feature }
    }
}

impl From<Table> for TableId {
    fn from(table: Table) -> Self {
        table.id(None)
    }
}

/// Allocates all of a world's columns, at the least capacity.
pub fn allocate(gpu: &Gpu) -> Result<Columns> {
    let mut tables: Vec<TableSpec> = Vec::new();
    for &Declaration { spec, table, feature, noun } in column::declarations() {
        let id = table.id(feature);
        match tables.iter_mut().find(|known| known.id == id) {
            Some(known) => known.columns.push(spec),
            None => {
                let noun = noun.unwrap_or(table.noun());
                tables.push(TableSpec { id, noun, ceiling: table.ceiling(), columns: vec![spec] });
            }
        }
    }
    let mut columns = Columns::new(gpu, tables)?;
    // A tick cannot do without these two, so they must be able to keep up with the tables that they follow.
    columns.bound_by(Table::Pairs, Table::Queues, schema::QUEUE_SEGMENTS);
    columns.bound_by(Table::Manifolds, column::EXTRAS, 1);
    Ok(columns)
}
