//! The switches by which a kernel's features are compiled in or out. A shader tests the boolean constant of the same
//! name, and the host picks a variant with [`Kernel::switched`](crate::gpu::Kernel::switched).
//!
//! Two variants of a kernel may round differently. Only what a world holds may therefore choose between them, and never
//! what the host observes of the world. A batch acts as if it had gyroscopic bodies and every feature that it has
//! declared, so that what one of its worlds holds does not change the rounding in another.

use crate::gpu::Switch;

/// Defines a constant for each switch, and `NAMES`, which lists them in order.
macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants only number the constants")]
        enum Index { $($name),* }

        $($(#[$doc])* pub const $name: Switch = Switch::new(Index::$name as usize);)*

        pub const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}

switches! {
    /// Some shape is a cylinder or a cone.
    CURVED,
    /// Some shape is a mesh or a height field.
    CONCAVE,
    /// Some body feels gyroscopic torque.
    TUMBLES,
    /// Contacts use the column `extras`, for rolling resistance, conveyors, contact springs or restitution.
    CONTACT_EXTRAS,
    /// Some joint is more than a plain, unbreakable ball and socket.
    JOINT_EXTRAS,
    /// Some joint is a general one. This needs `JOINT_EXTRAS` too.
    GENERAL_JOINTS,
    /// The pool of particles may have a fabric.
    FABRIC,
    /// The pool of particles may have a fluid.
    FLUID,
    /// The pool's sets meet each other. This needs `FABRIC` and `FLUID` too.
    MEETS,
    /// Particles push on bodies between the substeps.
    PARTICLE_COUPLING,
    /// The solver's first kernel does not begin the first substep too, and reads each world's own gravity. A world
    /// needs this if it has particles, whose step comes between the two, or a gravity for each world.
    SEPARATE_START,
    /// The kernel applies the warm start, where otherwise it would iterate.
    WARM_START,
    /// One workgroup takes several colours or rounds in one dispatch: see `shaders/common/in_turn.wgsl`.
    IN_TURN,
    /// The kernel can solve the constraints that have no colour.
    JACOBI,
    /// Some of the tick's constraints may be solved in groups: see `shaders/layout/clusters.wgsl`.
    GROUPED,
    /// The kernel takes its bodies through every substep.
    WHOLE_TICK,
    /// The kernel sweeps the zones: see `shaders/solve/zones.wgsl`.
    ZONED,
    /// A pass of the events' sort reads the spare and writes the list, and not the other way round.
    FROM_SPARE,
}
