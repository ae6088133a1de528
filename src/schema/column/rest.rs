//! The rest index, and the lists that go with it. A rollback or a restore gives the index up, so none of it is saved.

use super::columns;
use crate::schema::{BODIES_PER_LOG_ENTRY, ITEMS_PER_WAKE_TASK, MIN_LOG_ENTRIES, MIN_WAKE_TASKS, RestEntry, RestSpan};

columns! {
    REST_SPANS("rest_spans"): RestSpan { table: RestKeys, lifetime: KeptOnResize, storage: Buffer }
    /// The items of all the spans. A pair can be in two.
    REST_ITEMS("rest_items"): u32 {
        table: RestItems, lifetime: KeptOnResize, storage: Buffer; length: |items| 2 * items
    }
    /// For each item, the stamp of the last tick that woke it by the index.
    WAKE_MARKS("wake_marks"): u32 { table: RestItems, lifetime: Scratch, storage: Buffer }
    /// The spans that are being woken, in pieces.
    WAKE_TASKS("wake_tasks"): RestEntry { table: RestItems, lifetime: Scratch, storage: Texture; length: task_count }

    /// The bodies, shapes and joints that have come to rest since the index was built.
    REST_LOG("rest_log"): RestEntry {
        table: Bodies, lifetime: KeptOnResize, storage: Texture, feature: RestIndex; length: log_length
    }
    /// The keys whose items are to wake.
    WAKE_KEYS("wake_keys"): RestEntry {
        table: Bodies, lifetime: KeptOnResize, storage: Texture, feature: RestIndex; length: log_length
    }
}

fn task_count(items: u64) -> u64 {
    items / u64::from(ITEMS_PER_WAKE_TASK) + u64::from(MIN_WAKE_TASKS)
}

fn log_length(bodies: u64) -> u64 {
    bodies / u64::from(BODIES_PER_LOG_ENTRY) + u64::from(MIN_LOG_ENTRIES)
}
