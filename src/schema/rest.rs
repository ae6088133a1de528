//! The rest index, by which waking finds an island's items. `shaders/wake/candidates.wgsl` describes it.

use super::Subject;
use super::shared::{Atomic, shared_constants, shared_kind, shared_structs};

pub(super) const SUBJECT: Subject =
    Subject { file: "rest", structs: STRUCTS, constants: &[constants, RestingKind::wgsl] };

shared_constants! { constants:
    /// The low bits of an item, which hold its slot or index under its `RestingKind`.
    ITEM_INDEX_BITS = 30;
    /// The log of what has come to rest has an entry for this many body slots. So has the list of keys to look up.
    BODIES_PER_LOG_ENTRY = 4;
    /// The further entries that each of those two lists has.
    MIN_LOG_ENTRIES = 256;
    /// The items that one task of the wake stage covers.
    WAKE_TASK_LENGTH = 32;
    /// There is room for a task for this many items that the index has room for.
    ITEMS_PER_WAKE_TASK = 8 * WAKE_TASK_LENGTH;
    /// The further tasks that there is room for.
    MIN_WAKE_TASKS = 32;
}

shared_kind! {
    /// What an item of the rest index is. Shaders count on this order.
    enum RestingKind as RESTING {
        /// A sleeping body, by its slot.
        Body,
        /// A shape of a sleeping body, by its slot.
        Shape,
        /// A joint that is not active, by its slot.
        Joint,
        /// A dormant pair, by its index in the dormant list.
        Pair,
    }
}

shared_structs! { STRUCTS:
    /// The items that the rest index has under one key.
    struct RestSpan {
        /// The index of the first item, or `NONE` if the key has too many to be listed.
        start: u32,
        /// The number of items.
        size: Atomic,
    }

    /// An entry of one of the wake stage's short lists. It fills a texel, because the kernels that use those lists have
    /// no storage binding to spare.
    struct RestEntry {
        /// An item, a key, or the index of a task's first item.
        value: u32,
        /// In a task, the index after the last item of its key.
        end: u32,
        /// The rest of the texel.
        unused: [u32; 2],
    }
}
