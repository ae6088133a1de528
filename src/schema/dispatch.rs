//! The sizes of workgroups and dispatches, and what tells one dispatch of a kernel from another.

use super::Subject;
use super::shared::{shared_constants, shared_structs};

pub(super) const SUBJECT: Subject = Subject { file: "tick", structs: STRUCTS, constants: &[constants] };

shared_constants! { constants:
    /// The invocations in a workgroup, in every kernel of a tick that works through a list.
    GROUP_SIZE = 64;
    /// WebGPU's default limit on workgroups in one dimension.
    MAX_GROUPS = 65_535;
    /// An indirect dispatch of more workgroups than this is folded into rows of this many.
    ROW_GROUPS = 4096;
    /// The texels in a row of a texture-backed buffer.
    SHEET_WIDTH = 4096;

    /// The invocations in a workgroup of the scan.
    SCAN_LANES = 256;
    /// The values that one workgroup scans.
    SCAN_TILE = 8 * SCAN_LANES;
    /// The values that one digit of the radix sort can take.
    SORT_DIGITS = 256;
    /// The keys that one workgroup sorts.
    SORT_TILE = 8 * SORT_DIGITS;

    /// A dispatch that works through several colours or rounds in turn has `first + LAST_TURN * last` as its index.
    LAST_TURN = 16;
}

shared_structs! { STRUCTS:
    /// The two numbers that tell one dispatch of a kernel from another. Each kernel says what they mean to it.
    struct Launch {
        /// What the dispatch works on, such as a colour, a joint bucket or a queue.
        index: u32,
        /// How the dispatch works, such as which pass of the solver it is.
        mode: u32,
    }
}
