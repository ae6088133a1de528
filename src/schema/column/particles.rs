//! The coupling of particles to bodies. The particles themselves are in arrays that each set owns.

use super::columns;
use crate::schema::CouplingImpulse;

columns! {
    COUPLING_IMPULSES("coupling_impulses"): CouplingImpulse {
        table: Bodies, lifetime: Scratch, storage: Buffer, feature: Particles
    }
    /// The list of the bodies that particles may push.
    COUPLED_BODIES("coupled_bodies"): u32 { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Particles }
}
