//! The scratch of the zones and their mechanisms. It takes no room until a tick has an overload.

use super::columns;
use crate::schema::{Burden, Texel, Zone, ZoneBody, ZoneClaims, ZoneContact};

columns! {
    ZONE_CLAIMS("zone_claims"): ZoneClaims { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Zones }
    ZONES("zones"): Zone { table: Bodies, lifetime: Scratch, storage: Texture, feature: Zones }
    ZONE_BODIES("zone_bodies"): ZoneBody { table: Bodies, lifetime: Scratch, storage: Texture, feature: Zones }
    BURDENS("burdens"): Burden { table: Bodies, lifetime: Scratch, storage: TextureOnSoftware, feature: Zones }

    /// The index of the `Constraint` of each contact of each zone, in any order within the zone.
    UNSORTED_CONTACTS("unsorted_contacts"): u32 {
        table: Manifolds, lifetime: Scratch, storage: Buffer, feature: Zones
    }
    ZONE_CONTACTS("zone_contacts"): ZoneContact {
        table: Manifolds, lifetime: Scratch, storage: Texture, feature: Zones
    }

    /// The plan's entry for one joint of each mechanism of each zone.
    ZONE_MECHANISMS("zone_mechanisms"): Texel {
        table: Joints, lifetime: Scratch, storage: Texture, feature: Zones
    }
    /// The mechanisms' Jacobians, impulses and factors: see `shaders/joints/mechanism/workspace.wgsl`.
    WORKSPACE("workspace"): Texel { table: Workspace, lifetime: Scratch, storage: TextureOnSoftware }
}
