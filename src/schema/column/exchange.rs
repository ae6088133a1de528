//! What the user's compute passes bind, and what the learning interface needs.

use wgpu::BufferUsages as Usages;

use super::columns;
use crate::schema::{Start, TalusBody, TalusForce, TalusTick};

columns! {
    PUBLIC_TICK("public_tick"): TalusTick {
        table: Control, lifetime: Scratch, storage: Buffer; usage: Usages::UNIFORM, lent: true
    }
    PUBLIC_BODIES("public_bodies"): TalusBody {
        table: Bodies, lifetime: Scratch, storage: Buffer, feature: UserPasses; lent: true
    }
    /// The forces that the passes add to. A tick that goes into a `Recording`, or is replayed from one, binds a copy of
    /// its own in their place.
    PUBLIC_FORCES("public_forces"): TalusForce {
        table: Bodies, lifetime: Scratch, storage: Buffer, feature: UserPasses; lent: true, replaceable: true
    }

    /// The state that a reset puts each body back to.
    STARTS("starts"): Start { table: Bodies, lifetime: Saved, storage: Texture, feature: Resets }
    /// The number of the last observation in which a contact pressed on each body.
    PRESSED("pressed"): u32 { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Observations }
}
