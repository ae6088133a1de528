//! The sizes of workgroups and dispatches.

use super::Subject;
use super::shared::shared_constants;
use crate::gpu;

pub(super) const SUBJECT: Subject = Subject { file: "tick", structs: &[], constants: &[constants] };

shared_constants! { constants:
    /// The invocations in a workgroup, in every kernel of a tick that works through a list.
    GROUP_SIZE = gpu::GROUP_SIZE;
    /// An indirect dispatch of more workgroups than this is folded into rows of this many.
    ROW_GROUPS = 4096;

    /// The invocations in a workgroup of the scan.
    SCAN_INVOCATIONS = gpu::MAX_GROUP_SIZE;
    /// The values that one workgroup scans.
    SCAN_TILE = 8 * SCAN_INVOCATIONS;
    /// The values that one digit of the radix sort can take.
    SORT_DIGITS = 256;
    /// The keys that one workgroup sorts.
    SORT_TILE = 8 * SORT_DIGITS;

    /// A dispatch that works through several colours or rounds in turn has `first + LAST_TURN * last` as its index.
    LAST_TURN = 16;
}

/// Packs the first and the last turn of a dispatch into its `launch.index`.
pub fn turns(first: u32, last: u32) -> u32 {
    first + LAST_TURN * last
}
