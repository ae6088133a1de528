//! The host's record of what a world holds, in one part for each subject.
//!
//! A part owns its data, keeps its own invariants, and remembers what it has yet to upload. Its fields are private, and
//! it lends its records out only for reading. A part that is built on an arena dereferences to that arena, so
//! `bodies[slot]` and `bodies.slot_of(id)` work. Changes that span several parts are in `model::edit`.

pub mod actors;
pub mod assembly_moves;
pub mod batch;
pub mod bodies;
pub mod breakables;
pub mod edit_queue;
pub mod fields;
pub mod geometries;
pub mod groups;
pub mod ignore_lists;
pub mod joint_graph;
pub mod joints;
pub mod lifecycle;
mod pending_shapes;
mod range_allocator;
pub mod shapes;

/// Whether something joins a running count or leaves it.
#[derive(Clone, Copy)]
enum CountChange {
    Add,
    Remove,
}

impl CountChange {
    /// Changes `count` by one if `applies` is true.
    fn apply(self, count: &mut u32, applies: bool) {
        match self {
            Self::Add if applies => *count += 1,
            Self::Remove if applies => *count -= 1,
            _ => {}
        }
    }
}
