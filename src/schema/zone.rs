//! Zones, which are the parts of a world that get more of the solver's effort, and the mechanisms within them.

use glam::Vec3;

use super::Subject;
use super::shared::{Atomic, shared_constants, shared_flags, shared_structs};

pub(super) const SUBJECT: Subject =
    Subject { file: "zone", structs: STRUCTS, constants: &[constants, ZoneMarks::wgsl] };

shared_constants! { constants:
    /// The most sweeps that a body may ask for.
    MAX_SOLVER_ITERATIONS = 64;
    /// A joint that has been found overloaded stays so if one of its bodies is this many times as heavy as the other.
    LOPSIDED_RATIO = 16;
    /// The rows of one node of a mechanism.
    NODE_ROWS = 3;
    /// The texels that each joint of a mechanism has in the workspace.
    JOINT_TEXELS = 12;
    /// The same for each link.
    LINK_TEXELS = 6;
    /// The same for each node.
    NODE_TEXELS = 35;
    /// The same for each block off the diagonal.
    BLOCK_TEXELS = 3;
}

shared_flags! {
    /// What the kernels that find the zones note about a body.
    struct ZoneMarks as MARK {
        /// The body is a link of a mechanism.
        LINK,
        /// The body is dynamic and awake, and has been counted into its zone.
        MEASURED,
        /// The body is the root of a zone, which has been given its room.
        ALLOTTED,
        /// The body is the first link of a mechanism that has an overloaded joint.
        OVERLOADED,
        /// The body is the first link of a mechanism whose cost has been counted.
        COUNTED,
        /// The body is the first link of a mechanism that has been listed.
        LISTED,
        /// The body asks for more sweeps.
        REQUESTS,
    }
}

shared_structs! { STRUCTS:
    /// The words through which a tick finds its zones. A *need* is the factor by which contacts have to be stiffer.
    /// Floats are kept as their bits, which sort as positive values do.
    struct ZoneClaims {
        /// The body's `ZoneMarks`.
        marks: Atomic,
        /// The greatest need of the body's own contacts.
        need: Atomic,
        /// At an island's root, the number of its bodies, or any number that is too many for it to be taken whole.
        island_size: Atomic,
        /// At an island's root, the greatest need of its bodies.
        island_need: Atomic,
        /// At an island's root, the most sweeps that one of its bodies asks for.
        island_request: Atomic,
        /// The body's parent in the union-find of the zones, as in `Claims::parent`.
        parent: Atomic,
        /// At a zone's root, what a sweep costs, in contact rows.
        cost: Atomic,
        /// At a zone's root, the greatest need of its bodies.
        zone_need: Atomic,
        /// At a zone's root, the most sweeps that one of its bodies' islands asks for.
        zone_request: Atomic,
        /// At a zone's root, the mass of its heaviest body, in kg.
        heaviest: Atomic,
        /// The mass whose weight the body's overloaded joints pull or press with, in kg. A zone's root has the greatest
        /// of its bodies'.
        joint_load: Atomic,
        /// At a zone's root, the numbers of its bodies, its contacts and its mechanisms.
        sizes: [Atomic; 3],
        /// At a zone's root, the next free place in each of those three lists.
        places: [Atomic; 3],
        /// The greatest normal impulse of the body's contacts in the last sweep, in N s.
        load: Atomic,
    }

    /// What one workgroup sweeps. Each range is the index of the first entry of a list, and the index after the last.
    struct Zone {
        /// The range in `zone_bodies`. It is empty if the zone has no contacts.
        bodies: [u32; 2],
        /// The range in `zone_contacts`.
        contacts: [u32; 2],
        /// The range in `zone_mechanisms`.
        mechanisms: [u32; 2],
        /// How often a pass goes over the zone's constraints.
        sweeps: u32,
        /// How often a sweep may solve each mechanism, to find out which limits and caps are in force.
        attempts: u32,
        /// The factor by which the zone's contacts are stiffer than others.
        stiffening: f32,
        /// The mass of the zone's heaviest body, in kg.
        heaviest: f32,
        /// The rest of the texel.
        unused: [u32; 2],
    }

    /// A dynamic body of a zone that has contacts.
    struct ZoneBody {
        /// The slot of the body.
        slot: u32,
        /// The most that `Burden::inflation` may be.
        max_inflation: f32,
        /// The rest of the texel.
        unused: [u32; 2],
    }

    /// A contact of a zone. Those of one colour lie together.
    struct ZoneContact {
        /// The slots of the two bodies. A body that is not dynamic is `NONE`.
        bodies: [u32; 2],
        /// The index of the contact's row.
        row: u32,
        /// `COLORS_WITH_JACOBI` times the index after the last contact of this colour, plus the colour.
        color_end: u32,
    }

    /// How a body of a zone is made to seem as heavy as what it bears: see `shaders/solve/burden.wgsl`.
    struct Burden {
        /// The linear velocity that the impulses so far have yet to give the body, in m/s.
        lag_linear: Vec3,
        /// The factor on the body's mass and inertia.
        inflation: f32,
        /// The angular velocity that they have yet to give it, in rad/s.
        lag_angular: Vec3,
        /// The x of the linear velocity that the body began the substep with, in m/s.
        start_x: f32,
        /// The linear velocity when the lag was last brought up to date, in m/s.
        linear: Vec3,
        /// The y of the linear velocity that the body began the substep with, in m/s.
        start_y: f32,
        /// The angular velocity when the lag was last brought up to date, in rad/s.
        angular: Vec3,
        /// The z of the linear velocity that the body began the substep with, in m/s.
        start_z: f32,
    }

    /// Sixteen bytes whose meaning depends on where they lie, as in the mechanisms' plan and their workspace.
    struct Texel {
        /// The four words.
        words: [u32; 4],
    }
}
