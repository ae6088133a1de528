//! Rigid bodies: their flags, and the records that the GPU keeps for each.

use glam::{IVec3, Vec3};

use super::Subject;
use super::shared::{Array, shared_constants, shared_flags, shared_structs};
use super::stored::{stored_flags, stored_record};
use crate::base::math::Axes;

pub(super) const SUBJECT: Subject =
    Subject { file: "body", structs: STRUCTS, constants: &[constants, BodyFlags::wgsl, Locks::wgsl] };

shared_constants! { constants:
    /// How far from the origin a body can be, in cells.
    MAX_CELL = crate::base::math::MAX_CELL;
}

shared_flags! {
    /// A body's type, options and state. A body that is neither dynamic nor kinematic is static, or its slot is empty.
    ///
    /// The bits of `FROZEN` and `ASLEEP` are pinned because they go into a tick's hash. Add new flags at the end.
    struct BodyFlags as BODY {
        /// Forces and constraints move the body.
        DYNAMIC,
        /// The body moves at the velocity that it is given, and nothing pushes it.
        KINEMATIC,
        /// The body is in the active list, which holds the bodies that the tick works on.
        LISTED,
        /// An edit has set the body's pose in this tick.
        TELEPORTED,
        /// The body's velocity leads to a target pose, and is cleared at the end of the tick.
        HAS_TARGET,
        /// The body's state stopped being finite or left the world, so it stands still until its position is set.
        FROZEN = 5,
        /// The body's freezing has been reported.
        KNOWN_FROZEN,
        /// The body sleeps with its island.
        ASLEEP = 7,
        /// The body is held still in this tick, and is ready to sleep at its end.
        READY_TO_SLEEP,
        /// The body's island is to sleep at the end of this tick, whether or not its other bodies are ready.
        SLEEP_REQUESTED,
        /// The body keeps itself and its island awake.
        NEVER_SLEEPS,
        /// The body is left out of reports, unless it has one of the flags in `Tick::announced`.
        HIDDEN,
        /// The body acts as a static one with no shapes, but keeps its velocity.
        DISABLED,
        /// The body's lifetime is over, so this tick kills it.
        EXPIRED,
        /// The GPU has killed the body, which ignores edits until the host uses its slot again.
        DEAD,
        /// The body woke in this tick.
        WOKE,
        /// The body fell asleep in this tick.
        SLEPT,
        /// The body was killed in this tick.
        KILLED,
        /// The body froze in this tick.
        FROZE,
        /// Continuous collision also stops the body at other dynamic bodies.
        BULLET,
        /// The body's shapes have to be paired afresh, because one of its joints broke or its world was reset.
        RELEASED,
        /// The slot holds a body.
        EXISTS,
        /// The body was teleported in the last tick in which it was in the active list.
        JUMPED,
        /// The body has a `Start` to be reset to.
        HAS_START,
        /// The body is the whole of a breakable body.
        WHOLE,
        /// The body is a piece of one.
        PIECE,
        /// Another body carries this piece. `Body::island` is that body's slot, and the position is in its frame.
        CARRIED,
        /// The GPU has set the mass of this whole or piece, to that of the fragment which it carries.
        OWN_MASS,
        /// The piece came away from its carrier in this tick.
        FRACTURED,
        /// The piece came loose in this tick, in a fragment that is small enough to expire.
        DEBRIS,
        /// The projectile has stuck in a shape. It follows that shape, and has no proxies.
        STUCK,
        /// Particles touched the body when it last fell asleep.
        ON_PARTICLES,
    }
    unions {
        /// What can happen to a body in a tick that the host makes an event of.
        EVENTS = WOKE | SLEPT | KILLED | FROZE | FRACTURED | DEBRIS,
        /// What has been asked of the next tick that is simulated. A tick that is skipped leaves these set.
        REQUESTS = HAS_TARGET | READY_TO_SLEEP | SLEEP_REQUESTED,
        /// The flags that the end of a tick clears.
        OF_ONE_TICK = EVENTS | REQUESTS | TELEPORTED | RELEASED,
    }
}

shared_flags! {
    /// The world axes that a body cannot move along, or turn about.
    struct Locks as LOCK {
        /// It cannot move along x.
        X,
        /// It cannot move along y.
        Y,
        /// It cannot move along z.
        Z,
        /// It cannot turn about x.
        RX,
        /// It cannot turn about y.
        RY,
        /// It cannot turn about z.
        RZ,
    }
}

impl Locks {
    pub fn new(translation: Axes, rotation: Axes) -> Self {
        let among = |axes: Axes, [x, y, z]: [Self; 3]| {
            x.when(axes.contains(Axes::X)) | y.when(axes.contains(Axes::Y)) | z.when(axes.contains(Axes::Z))
        };
        among(translation, [Self::X, Self::Y, Self::Z]) | among(rotation, [Self::RX, Self::RY, Self::RZ])
    }
}

shared_structs! { STRUCTS:
    /// A body's pose and state.
    struct Body {
        /// The cell of the body's origin.
        cell: IVec3,
        /// The body's type, options and state.
        flags: BodyFlags,
        /// The offset of the body's origin from its cell, in m.
        offset: Vec3,
        /// While the body sleeps, the slot of its island's root body. While it is carried, that of its carrier.
        island: u32,
        /// The rotation from the body's frame to world axes.
        rotation: [f32; 4],
        /// The vector from the origin to the centre of mass, in m and world axes.
        arm: Vec3,
        /// The time for which the body has been slower than its sleep threshold, in s.
        rest_time: f32,
    }

    /// How a body's centre of mass moves, in world axes. No buffer of the bodies may have more than 72 bytes an
    /// element, or a device with WebGPU's default limits would have room for fewer bodies than it has had.
    struct Motion {
        /// The linear velocity, in m/s.
        linear: Vec3,
        .._linear,
        /// The angular velocity, in rad/s.
        angular: Vec3,
        .._angular,
        /// The displacement since the solver last started on the body, in m.
        delta_position: Vec3,
        /// The velocity that pushes the body out of overlaps, as three signed bytes under its `PseudoVelocityFlags`.
        /// The bytes are fractions of `Tick::push_speed`.
        pseudo_velocity: u32,
        /// The sum of the substeps' rotation vectors since the solver last started on the body, in rad.
        delta_angle: Vec3,
        /// The fastest that a squeezed body may go in this tick, in m/s. Only a positive value is in force.
        speed_limit: f32,
    }

    /// The properties of a body that the host decides and kernels only read. A new property of a body belongs here.
    struct Dynamics {
        /// The centre of mass, in m and the body's frame.
        center: Vec3,
        /// The inverse of the mass, in 1/kg.
        inverse_mass: f32,
        /// The rotation from the principal axes of inertia to the body's frame.
        principal_axes: [f32; 4],
        /// The inverses of the principal moments of inertia, in 1/(kg m²).
        inverse_moments: Vec3,
        /// The locked world axes.
        locks: Locks,
        /// The force that acts on the centre of mass in every tick, in N and world axes.
        force: Vec3,
        /// The factor on gravity.
        gravity_scale: f32,
        /// The torque that acts in every tick, in N m and world axes.
        torque: Vec3,
        /// One if the body feels gyroscopic torque.
        gyroscopic: u32,
        /// The rate at which the linear velocity decays, in 1/s.
        linear_damping: f32,
        /// The rate at which the angular velocity decays, in 1/s.
        angular_damping: f32,
        /// The body's own cap on its speed, in m/s.
        max_speed: f32,
        /// The body's own cap on its angular speed, in rad/s.
        max_spin: f32,
        /// The distance from the centre of mass to the body's furthest point, in m.
        reach: f32,
        /// The speed under which the body may sleep, in m/s. A negative value stands for the world's.
        sleep_speed: f32,
        /// One if the world's cap on angular speed is multiplied by the number of substeps for this body.
        spins_fast: u32,
        /// The sweeps that the body asks for its island in each pass, or zero.
        solver_iterations: u32,
    }

    /// Tells whether a slow body's velocity is still moving away from what it was. It is all zero for any other body.
    struct Trend {
        /// The body's linear velocity soon after it became slow, in m/s.
        linear: Vec3,
        /// The furthest that the velocity of any of the body's points has been from its velocity then, in m/s.
        largest_change: f32,
        /// The body's angular velocity soon after it became slow, in rad/s.
        angular: Vec3,
        /// The time for which the body had been slow when `largest_change` last grew, in s.
        changed_at: f32,
    }

    /// What acts on a body for one tick, in world axes.
    struct Load {
        /// The force on the centre of mass, in N.
        force: Vec3,
        .._force,
        /// The torque about the centre of mass, in N m.
        torque: Vec3,
        .._torque,
    }

    /// A body at the end of a tick. The host reads many of these back, so WGSL has arrays here, which need no padding.
    struct BodyReport {
        /// The body's slot.
        body: u32,
        /// The body's flags, before those of one tick are cleared.
        flags: BodyFlags,
        /// The cell of the body's origin.
        cell: IVec3 as Array<i32, 3>,
        /// The offset of the body's origin from its cell, in m.
        offset: Vec3 as Array<f32, 3>,
        /// The rotation from the body's frame to world axes.
        rotation: [f32; 4] as Array<f32, 4>,
        /// The linear velocity of the centre of mass, in m/s, or with `OWN_MASS` that of the origin. A piece that is
        /// carried has the low and the high half of its carrier's slot here instead.
        linear: Vec3 as Array<f32, 3>,
        /// The angular velocity, in rad/s.
        angular: Vec3 as Array<f32, 3>,
    }
}

impl BodyReport {
    /// The slot of the body that carries this one, if it is a piece that is carried.
    pub fn carrier(&self) -> Option<u32> {
        self.flags.contains(BodyFlags::CARRIED).then_some(self.linear.x as u32 | (self.linear.y as u32) << 16)
    }
}

// A file holds the flags that outlast a tick, and those that a queued edit can carry.
stored_flags! {
    BodyFlags {
        "exists" => EXISTS,
        "dynamic" => DYNAMIC,
        "kinematic" => KINEMATIC,
        "disabled" => DISABLED,
        "asleep" => ASLEEP,
        "aimed" => HAS_TARGET,
        "drowsy" => READY_TO_SLEEP,
        "ordered_to_sleep" => SLEEP_REQUESTED,
        "never_sleeps" => NEVER_SLEEPS,
        "hidden" => HIDDEN,
        "bullet" => BULLET,
        "frozen" => FROZEN,
        "known_frozen" => KNOWN_FROZEN,
        "dead" => DEAD,
        "released" => RELEASED,
        "jumped" => JUMPED,
        "has_start" => HAS_START,
        "whole" => WHOLE,
        "piece" => PIECE,
        "carried" => CARRIED,
        "own_mass" => OWN_MASS,
        "stuck" => STUCK,
        "on_particles" => ON_PARTICLES,
    }
    transient { LISTED, TELEPORTED, EXPIRED, WOKE, SLEPT, KILLED, FROZE, FRACTURED, DEBRIS }
}

stored_record! {
    Dynamics {
        "center" => center: Vec3,
        "inverse_mass" => inverse_mass: f32,
        "principal_axes" => principal_axes: [f32; 4],
        "inverse_moments" => inverse_moments: Vec3,
        "locks" => locks: Locks,
        "force" => force: Vec3,
        "torque" => torque: Vec3,
        "gravity_scale" => gravity_scale: f32,
        "gyroscopic" => gyroscopic: u32,
        "linear_damping" => linear_damping: f32,
        "angular_damping" => angular_damping: f32,
        "max_speed" => max_speed: f32,
        "max_spin" => max_spin: f32,
        "reach" => reach: f32,
        "sleep_speed" => sleep_speed: f32,
        "spins_fast" => spins_fast: u32,
        "solver_iterations" => solver_iterations: u32 = 0,
    }
}

stored_record! {
    Trend {
        "linear" => linear: Vec3,
        "angular" => angular: Vec3,
        "largest_change" => largest_change: f32,
        "changed_at" => changed_at: f32,
    }
}

stored_flags! {
    Locks {
        "x" => X,
        "y" => Y,
        "z" => Z,
        "rx" => RX,
        "ry" => RY,
        "rz" => RZ,
    }
}
