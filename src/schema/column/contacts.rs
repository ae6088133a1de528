//! Pairs, the narrow phase's work lists, and manifolds.

use super::columns;
use crate::schema::{Manifold, Pair, SubtreeTask, TRIANGLE_CLASSES, TriangleContact};

/// Waking appends to one list of pairs, and uses the other, which is idle, as scratch.
const WAKING_ROLES: &[&str] = &["woken_pairs", "undisturbed_pairs"];

columns! {
    /// The active pairs. Once a tick has filtered them into `kept_pairs`, the narrow phase keeps its `axes` here.
    PAIRS("pairs"): Pair {
        table: Pairs, lifetime: Saved, storage: TextureOnSoftware;
        double_buffer: KEPT_PAIRS, aliases: &["axes"], roles: WAKING_ROLES
    }
    /// The pairs that stay active for the next tick.
    KEPT_PAIRS("kept_pairs"): Pair {
        table: Pairs, lifetime: KeptOnResize, storage: TextureOnSoftware; roles: WAKING_ROLES
    }
    /// The pairs with nothing awake in them. One that has woken can leave a hole, which is marked as dead.
    DORMANT_PAIRS("dormant_pairs"): Pair {
        table: Pairs, lifetime: Saved, storage: TextureOnSoftware, feature: Sleepers
    }

    /// The pairs that wait for each kernel of the narrow phase, as indices into `kept_pairs`.
    QUEUES("queues"): u32 { table: Queues, lifetime: KeptOnResize, storage: Buffer }
    SUBTREE_TASKS("subtree_tasks"): SubtreeTask { table: SubtreeTasks, lifetime: KeptOnResize, storage: Buffer }
    TRIANGLE_CONTACTS("triangle_contacts"): TriangleContact {
        table: TriangleContacts, lifetime: KeptOnResize, storage: TextureOnSoftware
    }
    /// The triangle contacts, listed by the class of their convex shape. Two classes share a segment of the list.
    CLASSED_TRIANGLES("classed_triangles"): [u32; TRIANGLE_CLASSES as usize / 2] {
        table: TriangleContacts, lifetime: Scratch, storage: Buffer
    }

    /// The pool of manifolds. A pair holds the slot of its first. It is replaceable for the same reason as `BODIES`.
    MANIFOLDS("manifolds"): Manifold { table: Manifolds, lifetime: Saved, storage: TextureOnSoftware; replaceable: true }
    /// The slots of the pool that can be used again.
    FREE_MANIFOLDS("free_manifolds"): u32 { table: Manifolds, lifetime: Cached, storage: Buffer }
}
