//! What water fields keep for each body.

use super::columns;
use crate::schema::{Immersion, WaterReport};

columns! {
    IMMERSIONS("immersions"): Immersion { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Water }
    /// The `Immersion::identity` that was last reported for each body, or zero if none has been.
    /// It only spares reports, so no result depends on it.
    REPORTED_WATERS("reported_waters"): u32 { table: Bodies, lifetime: KeptOnResize, storage: Buffer, feature: Water }
    /// The list that goes back to the host.
    WATER_REPORTS("water_reports"): WaterReport {
        table: Bodies, lifetime: KeptOnResize, storage: Buffer, feature: Water
    }
}
