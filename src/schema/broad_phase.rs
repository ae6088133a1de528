//! The broad phase: each shape's proxy, and the tree over the proxies.

use glam::Vec3;

use super::shared::{Atomic, Word, shared_constants, shared_flags, shared_structs};
use super::stored::stored_flags;
use super::{BodyFlags, ShapeFlags, ShapeKind, Subject, WORLD_BITS};

pub(super) const SUBJECT: Subject =
    Subject { file: "shape", structs: STRUCTS, constants: &[constants, ProxyFlags::wgsl, NodeFlags::wgsl] };

shared_constants! { constants:
    /// The greatest height of a tree, whose nodes have four children each.
    MAX_TREE_HEIGHT = 16;
    /// One level of the refit fits this many heights of the tree.
    HEIGHTS_PER_REFIT = 2;
    /// The most nodes that one invocation visits.
    WALK_BUDGET = 1024;
    /// The leaves that one invocation of a wide search covers. It has to be a power of 4.
    WIDE_LEAVES = 256;
    /// Visits to nodes are counted in units of this many, so that the counter cannot wrap.
    VISIT_UNIT = 16;
}

shared_flags! {
    /// A proxy's state. The bits under these hold copies of its shape's `ShapeFlags`.
    struct ProxyFlags as PROXY {
        /// The shape's body is dynamic.
        DYNAMIC = ShapeFlags::END_BIT,
        /// The shape's body is kinematic.
        KINEMATIC,
        /// The shape is in the active list, which holds the shapes that the tick works on.
        LISTED,
        /// The proxy has a leaf in the tree, which a slot keeps for good.
        HAS_LEAF,
        /// The fat box changed in this tick.
        MOVED,
        /// The shape was uploaded in this tick, so its manifolds are out of date.
        EDITED,
        /// The shape is paired afresh in this tick, and any pairs that its slot had are dropped.
        FRESH,
        /// The shape turns so fast in this tick that none of its pairs' slack holds.
        SPINS,
        /// A part of the shape's height field has changed in this tick.
        RESHAPED,
    }
}

impl ProxyFlags {
    /// The flags that a proxy copies from its shape.
    pub fn of_shape(flags: ShapeFlags) -> Self {
        Self::from_bits_retain((flags & (ShapeFlags::SENSOR | ShapeFlags::EVENTS)).bits())
    }
}

shared_flags! {
    /// What lies under a node. These flags share `Node::contents` with two world numbers, which take the lower bits.
    struct NodeFlags as NODE {
        /// Some leaf belongs to a dynamic body.
        DYNAMIC = 2 * WORLD_BITS,
        /// Some leaf belongs to a kinematic body.
        KINEMATIC,
        /// Some leaf belongs to a static body.
        STATIC,
        /// The leaves may belong to several bodies. A node without this flag has the shapes of one body alone.
        MIXED,
    }
}

const _: () = assert!(
    NodeFlags::KINEMATIC.bits() == NodeFlags::DYNAMIC.bits() << 1
        && NodeFlags::STATIC.bits() == NodeFlags::DYNAMIC.bits() << 2,
    "continuous collision finds the flag of its round by shifting that of the first"
);

shared_structs! { STRUCTS:
    /// A shape in the broad phase. Its fat boxes are in m and world space.
    struct Proxy {
        /// The lower corner of the fat box in this tick.
        lower: Vec3,
        /// The slot of the shape's body.
        body: u32,
        /// The upper corner of the fat box in this tick.
        upper: Vec3,
        /// The proxy's state.
        flags: ProxyFlags,
        /// The lower corner of the fat box in the tick before.
        old_lower: Vec3,
        /// The index of the proxy's leaf in the tree.
        leaf: u32,
        /// The upper corner of the fat box in the tick before.
        old_upper: Vec3,
        /// A copy of `Shape::kind`.
        kind: Word<ShapeKind>,
        /// A copy of `Shape::category`.
        category: u32,
        /// A copy of `Shape::mask`.
        mask: u32,
        /// A copy of `Shape::group`.
        group: u32,
        /// A copy of `Shape::ignored`.
        ignored: u32,
    }

    /// What the update of a pair needs to know of a shape that can move, in world axes.
    struct ShapeMotion {
        /// The body's centre of mass, in m and world space.
        center_of_mass: Vec3,
        /// The stamp of the tick that wrote this. In any other tick the shape is at rest.
        stamp: u32,
        /// A copy of `Motion::delta_position`, as the last tick left it.
        delta_position: Vec3,
        /// A copy of `Body::flags`.
        body_flags: BodyFlags,
        /// A copy of `Motion::delta_angle`, as the last tick left it.
        delta_angle: Vec3,
        /// A copy of `Shape::kind`.
        kind: Word<ShapeKind>,
        /// A copy of `Motion::linear`.
        linear: Vec3,
        .._end,
    }

    /// The mark of an inner node, and an entry in the list of the nodes of that height which have to be refitted.
    struct DirtyNode {
        /// One if the node is in that list. It is zero between ticks.
        is_dirty: Atomic,
        /// The index of a node of this height.
        listed: u32,
    }

    /// A node of the tree.
    struct Node {
        /// The lower corner of the box round everything under the node, in m and world space.
        lower: Vec3,
        /// The slot of a leaf's shape, or `NONE` above the leaves.
        shape: u32,
        /// The upper corner of the box.
        upper: Vec3,
        /// What lies under the node, from the low bits up: the highest world, the complement of the lowest world, and
        /// the `NodeFlags`. Each world takes `WORLD_BITS`.
        contents: u32,
    }
}

// A file holds these flags only for the changes to shapes that are queued. A restore works out a proxy's own flags.
stored_flags! {
    ProxyFlags {
        "fresh" => FRESH,
        "edited" => EDITED,
        "reshaped" => RESHAPED,
    }
    transient { DYNAMIC, KINEMATIC, LISTED, HAS_LEAF, MOVED, SPINS }
}
