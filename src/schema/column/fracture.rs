//! The state of breakable bodies, and the scratch of the test for breaking.

use super::columns;
use crate::schema::{Blow, BondLoad, Dynamics, Fragment, Piece, PieceLoad, Relief, Shape, StressNode, StressTest};

columns! {
    PIECES("pieces"): Piece { table: Bodies, lifetime: Saved, storage: Buffer, feature: Fracture }
    /// The pieces and wholes that have changed since the last test. A slot that gets a new body may be listed twice.
    PENDING_PIECES("pending_pieces"): u32 {
        table: Bodies, lifetime: Rebuilt, storage: Buffer, feature: Fracture; length: |bodies| 2 * bodies
    }
    /// A copy of the `Dynamics` of each carrier whose mass the GPU has set. No kernel can both read and write those.
    FRAGMENT_DYNAMICS("fragment_dynamics"): Dynamics {
        table: Bodies, lifetime: Rebuilt, storage: Texture, feature: Fracture
    }
    /// The shapes that are being moved to another carrier, which take the same detour.
    MOUNTED_SHAPES("mounted_shapes"): Shape { table: Bodies, lifetime: Scratch, storage: Texture, feature: Fracture }
    PIECE_LOADS("piece_loads"): PieceLoad {
        table: Bodies, lifetime: KeptOnResize, storage: Buffer, feature: Fracture; cleared: true
    }
    /// The carriers that bear a load or have changed.
    LOADED_CARRIERS("loaded_carriers"): u32 { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Fracture }
    STRESS_TESTS("stress_tests"): StressTest { table: Bodies, lifetime: Scratch, storage: Texture, feature: Fracture }
    BLOWS("blows"): Blow { table: Manifolds, lifetime: Scratch, storage: Texture, feature: Fracture }
    STRESS_NODES("stress_nodes"): StressNode { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Fracture }
    BOND_LOADS("bond_loads"): BondLoad { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Fracture }
    FRAGMENTS("fragments"): Fragment { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Fracture }
    RELIEFS("reliefs"): Relief { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Fracture }
}
