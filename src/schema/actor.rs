//! Bodies that the GPU steers for a game: projectiles, walkers, and cars' anti-roll bars.

use glam::Vec3;

use super::Subject;
use super::shared::{Atomic, shared_constants, shared_flags, shared_structs};
use super::stored::{stored_flags, stored_record};

pub(super) const SUBJECT: Subject =
    Subject { file: "gameplay", structs: STRUCTS, constants: &[constants, WalkerFlags::wgsl] };

shared_constants! { constants:
    /// The low bits of `Projectile::strike`, which hold a shape's slot.
    STRIKE_SHAPE_BITS = 26;
    /// The values that the bits above those can have, apart from zero.
    STRIKE_TIMES = 63;
}

shared_flags! {
    /// What a walker is to do in this tick alone.
    struct WalkerFlags as WALKER {
        /// It leaves its floor at its vertical speed, if it has one.
        JUMPS,
        /// It takes its vertical speed, wherever it is.
        SETS_VERTICAL,
        /// This is its first tick, so the state in its slot is not its own.
        IS_NEW,
    }
}

shared_structs! { STRUCTS:
    /// An entry in the list of projectiles.
    struct ProjectileEntry {
        /// The body's slot.
        body: u32,
        /// One if it sticks, and zero if it is removed.
        sticks: u32,
    }

    /// A projectile's state.
    struct Projectile {
        /// While it is stuck, the rotation from its frame to that of the body that it is stuck in.
        rotation: [f32; 4],
        /// Its origin from the inner centre of the shape that it is stuck in, in m and that body's axes.
        position: Vec3,
        /// The slot of the shape that it is stuck in.
        shape: u32,
        /// The slot of the first shape that it strikes in this tick, under a number that is greater the earlier that
        /// is. It is zero if there is none, and between ticks.
        strike: Atomic,
        /// The complement of the bits of the fraction of the tick that goes by before that strike.
        time: Atomic,
        /// The highest slot of its own shapes that make that strike.
        striker: Atomic,
        .._end,
    }

    /// The settings and the orders of a character with a mass. Vectors are in world axes.
    struct Walker {
        /// The rotation that it turns toward.
        heading: [f32; 4],
        /// The velocity at which it wants to go over its floor, in m/s.
        velocity: Vec3,
        /// The slot of its body, whose origin is at its feet.
        body: u32,
        /// The unit direction that is up.
        up: Vec3,
        /// The radius of its capsule, in m.
        radius: f32,
        /// The force of gravity on it, in N.
        weight: Vec3,
        /// The coefficient of friction at which its weight gives it all its strength.
        traction: f32,
        /// The greatest force with which it pushes, in N.
        strength: f32,
        /// The highest step that it walks up, in m.
        step_height: f32,
        /// The cosine of the steepest slope that it stands on.
        min_floor_cosine: f32,
        /// How far it follows ground that falls away, in m.
        snap_distance: f32,
        /// The fastest that it turns, in rad/s.
        turn_speed: f32,
        /// The speed along `up` that its flags refer to, in m/s.
        vertical_speed: f32,
        /// The categories that it meets.
        mask: u32,
        /// What it is to do in this tick alone.
        flags: WalkerFlags,
    }

    /// A walker's state. The last four fields are zero or unused between ticks.
    struct WalkerState {
        /// The velocity of the last floor that it stood on, which it keeps in the air, in m/s.
        floor_velocity: Vec3,
        /// One if it stands on something.
        is_grounded: u32,
        /// One more than the highest slot of a body that is its floor in this tick, or zero.
        floor: Atomic,
        /// The bits of how far its foot is in its floor, in m.
        depth: Atomic,
        /// One if something is close over its head.
        has_ceiling: Atomic,
        /// How far it is to be moved up, in m.
        lift: f32,
    }

    /// A spring between the suspensions of an axle's two wheels.
    struct AntiRollBar {
        /// The slot of the left wheel's joint.
        left: u32,
        /// The slot of the right wheel's joint.
        right: u32,
        /// The force on each wheel for each metre by which their heights differ, in N/m.
        stiffness: f32,
    }
}

stored_flags! {
    WalkerFlags {
        "jumps" => JUMPS,
        "sets_vertical" => SETS_VERTICAL,
        "is_new" => IS_NEW,
    }
}

stored_record! {
    Projectile {
        "rotation" => rotation: [f32; 4],
        "position" => position: Vec3,
        "shape" => shape: u32,
    }
    derived { strike, time, striker, _end }
}

stored_record! {
    Walker {
        "heading" => heading: [f32; 4],
        "velocity" => velocity: Vec3,
        "up" => up: Vec3,
        "radius" => radius: f32,
        "strength" => strength: f32,
        "step_height" => step_height: f32,
        "min_floor_cosine" => min_floor_cosine: f32,
        "snap_distance" => snap_distance: f32,
        "turn_speed" => turn_speed: f32,
        "vertical_speed" => vertical_speed: f32,
        "mask" => mask: u32,
        "flags" => flags: WalkerFlags,
    }
    derived { body, weight, traction }
}

stored_record! {
    WalkerState {
        "floor_velocity" => floor_velocity: Vec3,
        "is_grounded" => is_grounded: u32,
    }
    derived { floor, depth, has_ceiling, lift }
}
