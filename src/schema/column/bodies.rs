//! The state of bodies. Every column is indexed by a body's slot, apart from the lists.

use super::columns;
use crate::schema::{Body, BodyReport, Claims, Dynamics, Load, Motion, PreviousPose, Trend};

columns! {
    /// Each body's pose and flags. Drawing binds the store from before a growth until the contents have moved over.
    BODIES("bodies"): Body { table: Bodies, lifetime: Saved, storage: TextureOnSoftware; replaceable: true }
    MOTIONS("motions"): Motion { table: Bodies, lifetime: Saved, storage: TextureOnSoftware }
    DYNAMICS("dynamics"): Dynamics { table: Bodies, lifetime: Saved, storage: Texture }
    /// The force and torque that act for one tick. The solver zeroes them as it uses them.
    LOADS("loads"): Load { table: Bodies, lifetime: KeptOnResize, storage: TextureOnSoftware; cleared: true }
    /// The renderer finds islands to tint in a buffer of its own, which it binds in this column's place.
    CLAIMS("claims"): Claims { table: Bodies, lifetime: Saved, storage: Buffer; replaceable: true }

    /// The active list: the slots of the bodies that the tick works on.
    LISTED_BODIES("listed_bodies"): u32 {
        table: Bodies, lifetime: Rebuilt, storage: Buffer; double_buffer: KEPT_BODIES
    }
    /// The bodies that stay in the active list for the next tick.
    KEPT_BODIES("kept_bodies"): u32 { table: Bodies, lifetime: KeptOnResize, storage: Buffer }
    /// The list of bodies that goes back to the host.
    BODY_REPORTS("body_reports"): BodyReport { table: Bodies, lifetime: KeptOnResize, storage: Buffer }

    TRENDS("trends"): Trend { table: Bodies, lifetime: Saved, storage: Buffer, feature: Sleep }
    /// Each body's term of the sum that is the tick's hash.
    DIGESTS("digests"): u64 { table: Bodies, lifetime: Cached, storage: Buffer, feature: Hashes }
    /// The poses that frames interpolate from. It is replaceable for the same reason as `BODIES`.
    PREVIOUS_POSES("previous_poses"): PreviousPose {
        table: Bodies, lifetime: KeptOnResize, storage: Texture, feature: Drawing; replaceable: true
    }
}
