//! Contacts between shapes, from the pair that the broad phase finds to the row that the solver works on.

use glam::Vec3;

use super::Subject;
use super::shared::{shared_constants, shared_flags, shared_structs};
use super::stored::stored_flags;

pub(super) const SUBJECT: Subject = Subject {
    file: "contact",
    structs: STRUCTS,
    constants: &[constants, PairFlags::wgsl, ManifoldFlags::wgsl, RowFlags::wgsl],
};

/// The low bits of `Pair::link` that hold a manifold's slot.
const MANIFOLD_SLOT_BITS: u32 = 24;
/// The low bits of `Manifold::flags` that hold the number of points.
const POINT_COUNT_BITS: u32 = 3;
/// The low bits of a row's `tag` that hold a slot.
const ROW_SLOT_BITS: u32 = 26;

shared_constants! { constants:
    /// The mask of the manifold's slot in `Pair::link`, and also the slot that stands for no manifold.
    NO_MANIFOLD = (1 << MANIFOLD_SLOT_BITS) - 1;
    /// The mask of the number of points in `Manifold::flags`.
    MANIFOLD_POINTS = (1 << POINT_COUNT_BITS) - 1;
    /// The mask of the slot in a row's `tag`.
    ROW_SLOT = (1 << ROW_SLOT_BITS) - 1;
    /// The bit over the slot in a contact row's `body_b` that says that a zone solves the row.
    ROW_IN_ZONE = 1 << ROW_SLOT_BITS;
}

shared_flags! {
    /// A pair's state. These flags share `Pair::link` with the slot of its manifold, which takes the lower bits.
    struct PairFlags as PAIR {
        /// The pair's sensor is its second shape.
        SENSOR_SECOND = MANIFOLD_SLOT_BITS,
        /// The narrow phase has found the shapes apart, so their manifolds are to be freed.
        PARTED,
        /// This tick is the pair's last.
        DEAD,
        /// One of the shapes has its contacts' begins and ends reported.
        EVENTS,
        /// One of the shapes is a sensor.
        SENSOR,
        /// The narrow phase has found the other shape inside the sensor.
        INSIDE,
        /// The begin of the contact has been reported, and its end has not.
        TOUCHING,
        /// The host has the pair among its streamed contacts.
        STREAMED,
    }
}

shared_flags! {
    /// A manifold's state. These flags share `Manifold::flags` with the number of points, which takes the lower bits.
    struct ManifoldFlags as MANIFOLD {
        /// Body a is dynamic.
        A_DYNAMIC = POINT_COUNT_BITS,
        /// Body b is dynamic.
        B_DYNAMIC,
        /// Body a has the pair's second shape.
        FLIPPED,
        /// One of the shapes has its contacts streamed.
        STREAMED,
        /// Only one of the bodies is dynamic, and it is at risk of tunnelling through the other.
        MAY_TUNNEL,
        /// The shapes have an overlap that no load has made, because they were put into each other.
        EMBEDDED,
        /// The shapes may be closing faster than `Manifold::hit_speed` in this tick.
        MAY_HIT,
        /// The shapes have pushed on each other in this tick.
        PUSHED,
        /// They did so after closing faster than `Manifold::hit_speed`.
        HIT,
        /// A moving kinematic body or a conveyor keeps the dynamic body from sleeping.
        DRIVEN,
        /// A light body bears a heavy load here, which one sweep a pass would not hold up.
        OVERLOADED,
        /// The contact is level, and bears enough to make a stack of such contacts buckle or sink.
        STACKED,
        /// Such a stack needs more sweeps.
        HIGH,
        /// It needs more still.
        TOWERING,
        /// A zone solves the contact in this tick.
        IN_ZONE,
    }
    unions {
        /// The flags of a stack. Each is set only with those before it.
        OF_STACK = STACKED | HIGH | TOWERING,
    }
}

shared_flags! {
    /// The state of a contact's or a joint's row. These flags share the row's `tag` with a slot, which takes the lower
    /// bits. A joint's row uses only the first two.
    struct RowFlags as ROW {
        /// Body a is dynamic.
        A_DYNAMIC = ROW_SLOT_BITS,
        /// Body b is dynamic.
        B_DYNAMIC,
        /// A moving kinematic body or a conveyor keeps the dynamic body from sleeping.
        DRIVEN,
        /// The contact is carried round by body a as that turns.
        A_CARRIES,
        /// The contact is carried round by body b as that turns.
        B_CARRIES,
        /// Pseudo-velocities push the overlap out, in place of the contact's spring.
        EMBEDDED,
    }
}

shared_structs! { STRUCTS:
    /// Two shapes whose fat boxes overlap.
    struct Pair {
        /// The slot of the first shape: see `ShapeKind::rank`.
        a: u32,
        /// The slot of the second shape.
        b: u32,
        /// The slot of the pair's first manifold or `NO_MANIFOLD`, under the `PairFlags`.
        link: u32,
        /// How far the shapes can move past each other before the narrow phase has to look at them again, in m.
        slack: f32,
    }

    /// How the shapes of a pair meet.
    struct Approach {
        /// The unit normal from the first shape to the second, in world axes.
        normal: Vec3,
        /// The fraction of the tick that goes by before the shapes meet.
        time: f32,
    }

    /// A contact between two bodies: a plane that is fixed in body a, and up to four points that are fixed in body b.
    ///
    /// The impulses are those on body b in one substep, and warm start the next tick. The words that the
    /// colouring and the events read of every manifold come first, so that they lie together.
    struct Manifold {
        /// The slot of the body that has the plane.
        body_a: u32,
        /// The slot of the body that has the points.
        body_b: u32,
        /// The solver colour, or `UNCOLORED`.
        color: u32,
        /// The number of points, under the `ManifoldFlags`. A free manifold has zero.
        flags: u32,
        /// The slot of the pair's next manifold, or `NO_MANIFOLD`. Only a pair with a concave shape has several.
        next: u32,
        /// The index of the manifold's row, once this tick has solved it.
        row: u32,
        /// The number of the concave shape's deepest triangle, or `NONE`.
        triangle: u32,
        /// The low bits of the number of the manifold's first tick, which only drawing reads.
        first_tick: u32,
        /// The plane's unit normal, which points toward body b, in body a's frame.
        normal: Vec3,
        /// The plane's distance from body a's origin along the normal, in m.
        height: f32,
        /// The x of each point, in m and body b's frame.
        xs: [f32; 4],
        /// The y of each point, in m and body b's frame.
        ys: [f32; 4],
        /// The z of each point, in m and body b's frame.
        zs: [f32; 4],
        /// The impulse along the normal at each point, in N s.
        normal_impulses: [f32; 4],
        /// The impulse of friction, in N s and world axes.
        friction_impulse: Vec3,
        /// The angular impulse of friction about the normal, in N m s.
        twist_impulse: f32,
        /// The angular impulse of rolling resistance, in N m s and world axes.
        rolling_impulse: Vec3,
        /// The fraction of the tick that goes by before the shapes meet.
        time: f32,
        /// How far inside the surface of b's shape the points are, in m. They lie on its core.
        radius: f32,
        /// The pair's coefficient of friction.
        friction: f32,
        /// The pair's coefficient of restitution, or its contact spring: see `rebound_of_spring`.
        rebound: f32,
        /// The pair's coefficient of rolling resistance, or for a tyre its creep, negated: see `tires/grip`.
        rolling_resistance: f32,
        /// The velocity at which conveyors move b's surface past a's, in m/s and body a's frame.
        surface_velocity: Vec3,
        /// The closing speed above which an impact is reported as a hit, in m/s.
        hit_speed: f32,
    }

    /// What the solver reads of a manifold, in world axes. `shaders/constraint/row.wgsl` packs and unpacks it.
    struct PackedRow {
        /// The vector from body a's centre of mass to the middle of the contact patch, in m.
        arm_a: Vec3,
        /// The slot of body a, or its place if it is a member of the row's group, under the `RowFlags`.
        tag: u32,
        /// The vector from body b's centre of mass to the middle of the contact patch, in m.
        arm_b: Vec3,
        /// The slot or the place of body b, under `ROW_IN_ZONE`.
        body_b: u32,
        /// Each point's distance from the middle along the first tangent, in 16-bit steps.
        us: [u32; 2],
        /// Each point's distance from the middle along the second tangent, in the same steps.
        vs: [u32; 2],
        /// Each point's separation as the tick starts, in 16-bit steps of their own.
        separations: [u32; 2],
        /// The unit normal from body a to body b, in the octahedral encoding.
        normal: u32,
        /// From the low bits up: the coefficient of friction in 16 bits, and the exponents of the two steps.
        scales: u32,
    }

    /// The impulses that the solver accumulates for a row in one substep. They act on body b, in the contact's frame.
    struct Impulses {
        /// The impulse along the normal at each point, in N s.
        normal: [f32; 4],
        /// The impulse of friction along each tangent, in N s.
        friction: [f32; 2],
        /// The angular impulse of friction about the normal, in N m s.
        twist: f32,
        /// The normal impulse summed over the points and over the tick, in N s.
        total: f32,
    }

    /// The part of a row that only a world with restitution, rolling resistance, conveyors, contact springs or streamed
    /// contacts has.
    struct ContactExtras {
        /// The angular impulse of rolling resistance about each tangent in one substep, in N m s.
        rolling: [f32; 2],
        /// The impulse of friction along each tangent, summed over the tick, in N s.
        friction_total: [f32; 2],
        /// The velocity at which conveyors move b's surface past a's along each tangent, in m/s.
        surface_velocity: [f32; 2],
        /// The greatest torque of rolling resistance per unit of normal force, in m. For a tyre it is minus the speed
        /// at which it would creep under all the force that it can bear, in m/s.
        rolling_lever: f32,
        /// The manifold's rebound, or zero if that is a spring too stiff to be solved as one.
        rebound: f32,
    }
}

/// Packs a contact spring's stiffness and damping into a *rebound*. A contact rebounds either by restitution or by its
/// spring, so one number holds either, and is negative for a spring. `shaders/common/contact_spring.wgsl` has the
/// format.
pub fn rebound_of_spring([stiffness, damping]: [f32; 2]) -> f32 {
    let high_half = ((-stiffness).to_bits() + 0x8000) & 0xffff_0000;
    let low_half = (damping.abs().to_bits() + 0x4000) >> 15;
    f32::from_bits(high_half | low_half)
}

/// Returns the stiffness and the damping in a rebound, or `None` if it is a coefficient of restitution.
pub fn spring_of_rebound(rebound: f32) -> Option<[f32; 2]> {
    let bits = rebound.to_bits();
    (rebound < 0.0).then(|| [bits & 0x7fff_0000, (bits & 0xffff) << 15].map(f32::from_bits))
}

impl Pair {
    /// The slot of the pair's first manifold, or `NO_MANIFOLD`.
    pub fn manifold(&self) -> u32 {
        self.link & NO_MANIFOLD
    }

    pub fn flags(&self) -> PairFlags {
        PairFlags::from_bits_truncate(self.link)
    }
}

impl Manifold {
    pub fn point_count(&self) -> u32 {
        self.flags & MANIFOLD_POINTS
    }

    pub fn flags(&self) -> ManifoldFlags {
        ManifoldFlags::from_bits_truncate(self.flags)
    }
}

stored_flags! {
    PairFlags {
        "events" => EVENTS,
        "sensor" => SENSOR,
        "sensor_is_second" => SENSOR_SECOND,
        "inside" => INSIDE,
        "touching" => TOUCHING,
        "streamed" => STREAMED,
    }
    transient { PARTED, DEAD }
}

stored_flags! {
    ManifoldFlags {
        "a_is_dynamic" => A_DYNAMIC,
        "b_is_dynamic" => B_DYNAMIC,
        "flipped" => FLIPPED,
        "streamed" => STREAMED,
        "perilous" => MAY_TUNNEL,
        "embedded" => EMBEDDED,
        "overloaded" => OVERLOADED,
        "stacked" => STACKED,
        "high" => HIGH,
        "towering" => TOWERING,
    }
    transient { MAY_HIT, PUSHED, HIT, DRIVEN, IN_ZONE }
}
