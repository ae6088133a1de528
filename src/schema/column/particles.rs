//! The coupling of particles to bodies. The particles themselves are in the arrays of their pools.

use super::columns;
use crate::schema::{CouplingImpulse, Wetting};

columns! {
    COUPLING_IMPULSES("coupling_impulses"): CouplingImpulse {
        table: Bodies, lifetime: Scratch, storage: Buffer, feature: Particles
    }
    /// It is all zero between two substeps.
    WETTINGS("wettings"): Wetting { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Particles }
    /// The list of the bodies that particles may push.
    COUPLED_BODIES("coupled_bodies"): u32 { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Particles }
}
