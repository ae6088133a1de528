//! The state of the bodies that the GPU steers for a game, and what fields with masks need.

use super::columns;
use crate::schema::{Projectile, WalkerState};

columns! {
    /// It means something only while a body is stuck.
    PROJECTILES("projectiles"): Projectile { table: Bodies, lifetime: Saved, storage: Buffer, feature: Projectiles }
    WALKER_STATES("walker_states"): WalkerState { table: Bodies, lifetime: Saved, storage: Buffer, feature: Walkers }
    /// The collision categories of all of each active body's shapes.
    CATEGORIES("categories"): u32 { table: Bodies, lifetime: KeptOnResize, storage: Buffer, feature: MaskedFields }
}
