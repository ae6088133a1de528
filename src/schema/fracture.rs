//! Breakable bodies: the state of their pieces, and the scratch of the test for breaking.
//!
//! A breakable body takes a slot for the *whole*, and one for each piece. Pieces that still hang together form a
//! *fragment*, which one body, its *carrier*, simulates. That is the whole, or else the fragment's first piece.

use glam::Vec3;

use super::Subject;
use super::shared::{Atomic, shared_constants, shared_flags, shared_structs};
use super::stored::{stored_flags, stored_record};

pub(super) const SUBJECT: Subject = Subject {
    file: "fracture",
    structs: STRUCTS,
    constants: &[constants, PieceFlags::wgsl, Verdict::wgsl, ReliefFlags::wgsl],
};

shared_constants! { constants:
    /// The most pieces in a fracture. An invocation has a bit of one word for each of its pieces.
    MAX_FRACTURE_PIECES = 1024;
    /// The most bonds of one piece. The bit after those in `Piece::cuts` is for its anchor.
    MAX_BONDS = 127;
    /// The records of the geometry pool with which a fracture's pattern starts.
    PATTERN_HEADER_RECORDS = 1;
    /// The records that a pattern has for each piece, apart from its bonds and faces.
    RECORDS_PER_PIECE = 6;
    /// The records with which a breakable body's own list starts.
    BREAKABLE_HEADER_RECORDS = 2;
    /// The records that such a list has for each piece.
    BREAKABLE_PIECE_RECORDS = 2;
    /// How many times in a tick the most stressed bonds give, and the load is shared out afresh.
    BREAKING_ROUNDS = 4;
    /// For how many ticks a piece that has been knocked out passes through the others that it grazes.
    GRAZING_TICKS = 4;
}

/// The safe force of a carrier that has no bond to break. Shaders call it `FAR`.
pub const UNBREAKABLE: f32 = 1e18;

shared_flags! {
    /// The state of a piece or a whole.
    struct PieceFlags as PIECE {
        /// The pieces' shapes collide, and the whole's outline no longer does.
        MOUNTED,
        /// The slot is in the pending list, so its carrier is tested in this tick or the next.
        PENDING,
        /// Its shape has yet to follow a change of carrier.
        REMOUNTS,
        /// It is to be cut loose and removed.
        DOOMED,
        /// Its fragment has to be divided even if no bond gives.
        FALLS_APART,
        /// The host's bound on its safe force does not hold, as when a bond has given, so each test finds another.
        DAMAGED,
    }
}

shared_flags! {
    /// What a tick has found out about a carrier.
    struct Verdict as VERDICT {
        /// It has to be tested, whatever its contacts bear.
        FORCED,
        /// It is being tested.
        TESTED,
        /// It has to be divided, even if no bond gives.
        FALLS_APART,
        /// Some bond is past its strength.
        OVERSTRESSED,
        /// What has struck it is much weaker, and gives way first.
        SPARED,
        /// Some bond has given.
        CUT,
        /// A round has found no more bonds past their strength.
        SETTLED,
        /// Hard blows have passed between it and another body that has come apart.
        TANGLED,
        /// It has a joint, or touches something that cannot yield, so its momentum is not its own.
        TIED,
        /// It has come apart.
        DIVIDED,
    }
}

shared_flags! {
    /// How a body takes part in giving back the impulses that bonds could not take.
    struct ReliefFlags as RELIEF {
        /// A blow has passed through it, to or from another body.
        LINKED,
        /// A blow has passed between its group and something that cannot yield.
        GROUNDED,
    }
}

shared_structs! { STRUCTS:
    /// A piece or a whole.
    struct Piece {
        /// A bit for each of the piece's bonds that has given.
        cuts: [u32; 4],
        /// The piece's centre, in m and its carrier's frame. A whole has the centre of mass that it was made with.
        position: Vec3,
        /// The slot of its carrier, which is its own for a whole.
        carrier: u32,
        /// The first record of its breakable body's list in the geometry pool.
        list: u32,
        /// Its index in that list, or `NONE` for a whole.
        number: u32,
        /// Its state.
        flags: PieceFlags,
        /// The number of the tick in which it became a carrier.
        freed_in: u32,
        /// For a carrier, a force that none of its bonds can give under, in N.
        safe_force: f32,
        /// The least that its contacts have borne since it was last tested, as a multiple of `safe_force`.
        tested_load: f32,
        /// The greatest stress that the test found, as a fraction of the strength.
        tested_stress: f32,
        /// The number of the last tick in which its contacts bore a load.
        loaded_in: u32,
    }

    /// A new piece or whole.
    struct PieceWrite {
        /// The slot's new contents.
        piece: Piece,
        /// The body's slot.
        slot: u32,
        .._end,
    }

    /// What acts on a piece and on a carrier in one tick. Sums are in fixed point, so their order does not matter.
    struct PieceLoad {
        /// The impulse of blasts and of edits on the piece, in N s and world axes.
        push: Vec3,
        /// The stamp of the last tick that listed the carrier as a candidate for testing.
        stamp: Atomic,
        /// The impulse of the contacts on the piece, in the fracture's frame.
        impulse: [Atomic; 3],
        /// Their moment about the piece's centre.
        moment: [Atomic; 3],
        /// The sum of each such impulse times the speed that it took from the other body.
        give: Atomic,
        /// The bits of the greatest of those speeds, in m/s.
        lost_speed: Atomic,
        /// The sum of the sizes of the carrier's contact impulses.
        total: Atomic,
        /// The bits of the largest of those, in N s.
        largest: Atomic,
        /// The carrier's `Verdict`.
        verdict: Atomic,
        /// The index of the carrier's `StressTest`.
        test: u32,
        /// The carrier's greatest stress, as a fraction of the strength.
        stress: f32,
        /// The bits of the greatest speed with which the carrier was struck or one of its pieces pushed, in m/s.
        speed_at_stake: Atomic,
        /// The stamp of the last tick in which a joint held on to the piece.
        joined_in: Atomic,
        .._end,
    }

    /// A carrier that is being tested. The test works in the fracture's frame, as that lay when the tick began.
    struct StressTest {
        /// The rotation from that frame to world axes.
        rotation: [f32; 4],
        /// The carrier's centre of mass, in m.
        center: Vec3,
        /// The carrier's slot.
        carrier: u32,
        /// The velocity that gravity adds in a tick, in m/s.
        fall: Vec3,
        /// The first record of the breakable body's list.
        list: u32,
        /// The carrier's origin, in m.
        origin: Vec3,
        /// The largest impulse of any of its contacts, in N s, which scales the sums of its pieces.
        largest: f32,
        /// The velocity that its centre has gained in the tick, in m/s.
        gained: Vec3,
        .._gained,
        /// The angular velocity that it has gained, in rad/s.
        gained_spin: Vec3,
        .._gained_spin,
    }

    /// What a contact did to a carrier that is being tested, in world axes.
    struct Blow {
        /// The x of each point, in m from the centre of mass of body a.
        xs: [f32; 4],
        /// The y of each point.
        ys: [f32; 4],
        /// The z of each point.
        zs: [f32; 4],
        /// The fraction of the impulse that each point took.
        shares: [f32; 4],
        /// The impulse on body b over the tick, in N s.
        impulse: Vec3,
        /// The index of the contact's row.
        row: u32,
        /// What to add to a point to measure it from the centre of mass of body b, in m.
        to_b: Vec3,
        .._to_b,
        /// The slots of the two bodies.
        bodies: [u32; 2],
        /// The index of each one's `StressTest`, or `NONE`.
        tests: [u32; 2],
        /// The number of the piece that each was struck on, or `NONE` on an outline.
        numbers: [u32; 2],
        /// The speed along the impulse that each one lost in the tick, in m/s.
        lost_speeds: [f32; 2],
    }

    /// A piece's unknowns in the conjugate gradient method: see `shaders/fracture/stress.wgsl`.
    struct StressNode {
        /// The solution.
        potential: Vec3,
        /// The sum of the weights of the piece's bonds.
        weight: f32,
        /// What the solution leaves unbalanced.
        residual: Vec3,
        /// One if the piece's own load is more than all its bonds can bear.
        is_torn: u32,
        /// The direction of the search.
        direction: Vec3,
        .._direction,
        /// The matrix times that direction.
        product: Vec3,
        .._product,
    }

    /// What a piece's bonds do to it in one tick, in the fracture's frame.
    struct BondLoad {
        /// The impulse of the bonds that have given in this tick, in N s.
        impulse: Vec3,
        .._impulse,
        /// Their moment about the piece's centre, in N m s.
        moment: Vec3,
        .._moment,
        /// The potential of the forces in the other bonds, in Pa s.
        potential: Vec3,
        .._potential,
    }

    /// The fragment that a piece ends up in. Apart from `root`, `tested_in` and `test`, only the record of the
    /// fragment's first piece is filled in. Vectors are in the fracture's frame.
    struct Fragment {
        /// The fragment's centre of mass, in m.
        center: Vec3,
        /// The inverse of its mass, in 1/kg.
        inverse_mass: f32,
        /// The velocity that its loads give that centre, in m/s.
        linear: Vec3,
        /// The fraction of its contacts' impulses that it gives back.
        relief: f32,
        /// The angular velocity that they give it, in rad/s.
        angular: Vec3,
        /// The slot of its carrier.
        carrier: u32,
        /// The slot of its first piece, or `NONE` if it is anchored.
        root: u32,
        /// The stamp of the tick that wrote this.
        tested_in: u32,
        /// The index of the `StressTest` that did.
        test: u32,
        /// The number of its pieces.
        size: u32,
    }

    /// A body's part in giving impulses back: see `shaders/fracture/relief.wgsl`. The sums are at a group's root.
    struct Relief {
        /// The velocity that every body of the group gains, in m/s.
        remainder: Vec3,
        /// The bits of the fraction by which each goes back toward the velocity that it began the tick with.
        fraction: Atomic,
        /// The `ReliefFlags`.
        flags: Atomic,
        /// The two words of the group's mass, as a multiple of the root's.
        mass: [Atomic; 2],
        /// The slot of the last body that was found to come apart under the group's blows, or `NONE`.
        last_breaking: Atomic,
        /// The bits of the greatest speed at stake in the breaks that give the group impulses back, in m/s.
        speed_at_stake: Atomic,
        .._end,
    }
}

stored_flags! {
    PieceFlags {
        "mounted" => MOUNTED,
        "pending" => PENDING,
        "remounts" => REMOUNTS,
        "doomed" => DOOMED,
        "falls_apart" => FALLS_APART,
        "damaged" => DAMAGED,
    }
}

stored_record! {
    Piece {
        "cuts" => cuts: [u32; 4],
        "position" => position: Vec3,
        "carrier" => carrier: u32,
        "flags" => flags: PieceFlags,
        "freed_in" => freed_in: u32,
        "safe_force" => safe_force: f32,
        "tested_load" => tested_load: f32,
        "tested_stress" => tested_stress: f32,
        "loaded_in" => loaded_in: u32,
    }
    derived { list, number }
}
