//! What the user's compute passes bind, and what the learning interface needs.

use wgpu::BufferUsages as Usages;

use super::columns;
use crate::schema::{Start, TalusBody, TalusContact, TalusEvents, TalusForce, TalusHit, TalusTick};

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

    PUBLIC_EVENTS("public_events"): TalusEvents {
        table: Control, lifetime: Scratch, storage: Buffer; usage: Usages::UNIFORM, lent: true
    }
    HIT_DISPATCH("hit_dispatch"): [u32; 4] {
        table: Control, lifetime: Scratch, storage: Buffer; usage: Usages::INDIRECT, lent: true
    }
    CONTACT_DISPATCH("contact_dispatch"): [u32; 4] {
        table: Control, lifetime: Scratch, storage: Buffer; usage: Usages::INDIRECT, lent: true
    }
    // These two are no wider than the lists that they are made from, and so have room for all of those.
    PUBLIC_HITS("public_hits"): TalusHit {
        table: Manifolds, lifetime: Scratch, storage: Buffer, feature: PublicHits, noun: "hits in a tick"; lent: true
    }
    PUBLIC_CONTACTS("public_contacts"): TalusContact {
        table: Manifolds, lifetime: Scratch, storage: Buffer, feature: PublicContacts, noun: "streamed manifolds";
        lent: true
    }

    /// The state that a reset puts each body back to.
    STARTS("starts"): Start { table: Bodies, lifetime: Saved, storage: Texture, feature: Resets }
    /// The number of the last observation in which a contact pressed on each body.
    PRESSED("pressed"): u32 { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Observations }
}
