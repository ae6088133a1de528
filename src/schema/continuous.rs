//! Continuous collision detection.

use super::Subject;
use super::shared::shared_kind;

pub(super) const SUBJECT: Subject = Subject { file: "tick", structs: &[], constants: &[ObstacleKind::wgsl] };

shared_kind! {
    /// What a round of sweeps clamps fast bodies against. The kernels get it as `launch.index`.
    enum ObstacleKind as OBSTACLE {
        /// Dynamic bodies, which only bullets are swept against.
        Dynamic,
        /// Kinematic bodies.
        Kinematic,
        /// Static bodies.
        Static,
    }
}
