//! Joints: their kinds, their settings, and what the solver keeps for each.
//!
//! A joint has equality rows, which allow no motion, and joint axes, each with a spring, a drive and limits. An axis
//! either slides, and is then in m and N, or turns, and is then in rad and N m.

use glam::{IVec3, Vec3};

use super::shared::{Array, Word, shared_constants, shared_flags, shared_kind, shared_structs};
use super::stored::{stored_flags, stored_record};
use super::{Subject, UNCOLORED};

pub(super) const SUBJECT: Subject = Subject {
    file: "joint",
    structs: STRUCTS,
    constants: &[constants, JointKind::wgsl, JointFlags::wgsl, JointOptions::wgsl, AxisFlags::wgsl],
};

shared_constants! { constants:
    /// The most axes that a joint has. A general joint has one for each freedom.
    JOINT_AXES = 6;
    /// The axes whose settings every joint has room for. A spherical joint has five, of which the last three are alike.
    STORED_AXES = 3;
    /// The first bucket of gears. Other joints come before, with a bucket for each colour and one for the Jacobi set.
    GEAR_BUCKETS = UNCOLORED + 1;
    /// The number of joint buckets. Gears have as many as the other joints.
    JOINT_BUCKETS = 2 * GEAR_BUCKETS;
}

shared_kind! {
    /// What a joint constrains.
    enum JointKind as JOINT {
        /// The slot is empty.
        None,
        /// A ball and socket.
        Spherical: [locks_point],
        /// A spring that pulls a point of a body to a target.
        Mouse: [locks_point],
        /// A hinge.
        Revolute: [locks_point],
        /// A joint that allows no motion.
        Weld: [locks_point],
        /// A slider.
        Prismatic: [slides],
        /// A wheel with suspension and steering.
        Wheel: [slides],
        /// A rod, a spring or a rope between two anchors.
        Distance: [is_rope],
        /// A rope that runs over two fixed points.
        Pulley: [is_rope],
        /// A coupling of the first coordinates of two other joints. Gears have kernels of their own.
        Gear,
        /// A joint whose six freedoms are each an equality row or an axis.
        General,
    }
    properties {
        /// Whether the equality rows hold the two anchors together in all three directions.
        locks_point,
        /// Whether the equality rows hold anchor b on the line through anchor a along the joint's z.
        slides,
        /// Whether the joint's one coordinate is a length.
        is_rope,
    }
}

shared_flags! {
    /// A joint's state.
    struct JointFlags as JOINT {
        /// The slot holds a joint.
        IN_USE,
        /// The joint has borne too much, and no longer acts.
        BROKEN,
        /// The joint's impulses had to be cut down in this substep's biased pass.
        STRAINED,
        /// The joint has given all the impulse that it can bear in this tick.
        YIELDED,
        /// The joint bears more than one sweep a pass would hold.
        OVERLOADED,
        /// A zone solves the joint in this tick.
        IN_ZONE,
        /// The joint was taken to be overloaded when it was new, and is again after a reset.
        STARTS_OVERLOADED,
    }
}

shared_flags! {
    /// What the host says of a joint as a whole.
    struct JointOptions as JOINT {
        /// The equality rows are a spring.
        SOFT,
        /// That spring is given by its stiffness and its damping.
        HAS_CONSTANTS,
        /// The motor of one of a general joint's freedoms has a speed other than zero.
        RUNS_A_FREEDOM,
    }
}

shared_flags! {
    /// What acts on a joint axis.
    struct AxisFlags as AXIS {
        /// Limits bound the coordinate.
        LIMITED,
        /// A spring pulls the coordinate to its rest value.
        SPRUNG,
        /// A motor drives the axis at a target speed.
        MOTOR,
        /// A servo drives the coordinate to a target.
        SERVO,
        /// The drive can only lessen the coordinate, as a winch shortens a rope.
        PULL_ONLY,
        /// The spring is given by its stiffness and its damping.
        HAS_CONSTANTS,
    }
}

shared_structs! { STRUCTS:
    /// The settings of a joint that the host decides and kernels only read.
    struct Joint {
        /// The slot of body a, or `NONE` for the world.
        body_a: u32,
        /// The slot of body b.
        body_b: u32,
        /// What the joint constrains.
        kind: Word<JointKind>,
        /// The joint's bucket: its colour, plus `GEAR_BUCKETS` for a gear.
        bucket: u32,
        /// The spring of a soft joint's equality rows: its angular frequency and its damping ratio, or its constants.
        spring: [f32; 2],
        /// The greatest force of that spring, in N.
        max_force: f32,
        /// The factor on the second rope of a pulley, or on the second joint's coordinate in a gear.
        ratio: f32,
        /// The force above which the joint breaks, in N.
        break_force: f32,
        /// The torque above which the joint breaks, in N m.
        break_torque: f32,
        /// The slots of the two joints that a gear couples.
        partners: [u32; 2],
        /// The cell of the fixed point that a pulley's rope runs over on its way to body a.
        cell_a: IVec3,
        /// How many of the joint's axes the solver has to look at.
        axis_count: u32,
        /// The offset of the fixed point of body a from its cell, in m.
        offset_a: Vec3,
        /// One if the joint is reported in every tick that solves it.
        is_reported: u32,
        /// The cell of the fixed point that a pulley's rope runs over on its way to body b.
        cell_b: IVec3,
        /// A bit for each freedom that a general joint locks, with the translations first.
        locks: u32,
        /// The offset of the fixed point of body b from its cell, in m.
        offset_b: Vec3,
        /// The joint's options.
        options: JointOptions,
    }

    /// The spring, the drive and the limits of one coordinate of a joint.
    struct JointAxis {
        /// The lower limit, in m or rad.
        lower: f32,
        /// The upper limit, in m or rad.
        upper: f32,
        /// What acts on the axis.
        flags: AxisFlags,
        /// The greatest force of the motor or servo, in N or N m.
        max_force: f32,
        /// The spring's angular frequency in rad/s and its damping ratio, or its stiffness and its damping.
        spring: [f32; 2],
        /// The coordinate at which the spring is relaxed, in m or rad.
        rest: f32,
        /// The target of a general joint's drive. Any other joint has its targets in its state.
        goal: f32,
        /// The servo's proportional, integral and derivative gains: the force per unit of the error, of its integral
        /// over time, and of its rate.
        gains: Vec3,
        .._end,
    }

    /// A joint's frame in one of its bodies, or in the world.
    struct Anchor {
        /// The frame's origin, in m: in the body's frame, or from `cell` in the world.
        point: Vec3,
        .._point,
        /// The cell of an anchor in the world. An anchor in a body has zero.
        cell: IVec3,
        .._cell,
        /// The rotation from the joint's frame to the body's, or to world axes.
        rotation: [f32; 4],
    }

    /// The state of a joint that kernels change. Its impulses are those of one substep, unless a field says otherwise.
    struct JointState {
        /// The accumulated impulses of the linear equality rows, in N s, apart from their reactions to the axes'
        /// impulses.
        linear: Vec3,
        /// Whether the joint exists and has broken.
        flags: JointFlags,
        /// The accumulated impulses of the angular equality rows, in N m s, also apart from their reactions.
        angular: Vec3,
        /// A copy of `Joint::body_a`.
        body_a: u32,
        /// The first three coordinates as the last tick ended, in m or rad. A general joint has its three
        /// angles here, and a gear its error.
        coordinates: Vec3,
        /// A copy of `Joint::body_b`.
        body_b: u32,
        /// The targets of the first three axes' drives, or a spherical joint's target rotation. A motor's is a speed.
        targets: [f32; 4],
        /// The whole linear impulse that the joint has applied to body a in this substep, in N s.
        applied_a: Vec3,
        /// One while the joint is in the active list, which holds the joints that the tick works on.
        is_listed: u32,
        /// The whole linear impulse that the joint has applied to body b in this substep, in N s.
        applied_b: Vec3,
        /// The value that a reset gives the coordinate that counts whole turns, in m or rad.
        start: f32,
        /// The accumulated impulses of each axis's spring, drive, lower limit and upper limit, in N s or N m s.
        axis_impulses: [[f32; 4]; JOINT_AXES as usize],
        /// The impulse on body b summed over the tick, in N s and world axes.
        force: Vec3,
        /// The angular impulse on body b about its anchor, summed over the tick, in N m s and world axes. As a vector
        /// it would need padding, and the size of this struct sets how many joints a device has room for.
        torque: Vec3 as Array<f32, 3>,
        /// The integral of each servo's error over time, in m s or rad s.
        integrals: [f32; JOINT_AXES as usize],
    }

    /// What every kind of joint but a gear hands from one pass of the solver to the next.
    struct JointImpulses {
        /// The tick's working copy of `JointState::linear`, in N s.
        linear: Vec3,
        /// One if the joint is taking out a large error in this substep.
        is_recovering: u32,
        /// The whole angular impulse that the joint has applied to body a in this substep, in N m s.
        moment_a: Vec3,
        /// The cap on body a's speed, in m/s.
        max_speed_a: f32,
        /// The whole angular impulse that the joint has applied to body b in this substep, in N m s.
        moment_b: Vec3,
        /// The cap on body b's speed, in m/s.
        max_speed_b: f32,
    }

    /// A joint as the tick starts, in world axes. The rows of one bucket lie together. A gear's row holds parts of its
    /// Jacobian in place of the levers.
    struct JointRow {
        /// The vector from body a's centre of mass to its anchor, in m.
        lever_a: Vec3,
        /// The slot of body a, or `NONE` for the world.
        body_a: u32,
        /// The vector from body b's centre of mass to its anchor, in m.
        lever_b: Vec3,
        /// The slot of body b.
        body_b: u32,
        /// The vector from anchor a to anchor b, in m.
        gap: Vec3,
        /// The joint's slot, under the `RowFlags`.
        tag: u32,
    }

    /// The rest of a joint as the tick starts, in world axes, which a world of plain balls and sockets does without. It
    /// is stored by the joint's slot. A gear has parts of its Jacobian in place of the frames and the ropes.
    struct JointFrames {
        /// The rotation of anchor a's frame.
        frame_a: [f32; 4],
        /// The rotation of anchor b's frame.
        frame_b: [f32; 4],
        /// A copy of `JointState::coordinates`.
        coordinates: Vec3,
        .._coordinates,
        /// A copy of `JointState::targets`.
        targets: [f32; 4],
        /// The vector from a pulley's fixed point to its anchor on body a, in m.
        rope_a: Vec3,
        /// The cap on body a's angular speed, in rad/s.
        max_spin_a: f32,
        /// The vector from a pulley's fixed point to its anchor on body b, in m.
        rope_b: Vec3,
        /// The cap on body b's angular speed, in rad/s.
        max_spin_b: f32,
    }

    /// A joint at the end of a tick.
    struct JointReport {
        /// The mean force on body b over the tick, in N and world axes.
        force: Vec3,
        /// The joint's slot.
        joint: u32,
        /// The mean torque on body b over the tick, in N m and world axes.
        torque: Vec3,
        /// `BROKEN` if the joint broke in this tick, and otherwise none.
        flags: JointFlags,
        /// As `JointState::coordinates`.
        coordinates: Vec3,
        .._coordinates,
        /// A general joint's three translations, in m.
        translations: Vec3,
        .._end,
    }
}

stored_flags! {
    JointFlags {
        "in_use" => IN_USE,
        "broken" => BROKEN,
        "overloaded" => OVERLOADED,
        "starts_overloaded" => STARTS_OVERLOADED,
    }
    transient { STRAINED, YIELDED, IN_ZONE }
}

stored_record! {
    Anchor {
        "point" => point: Vec3,
        "cell" => cell: IVec3,
        "rotation" => rotation: [f32; 4],
    }
    derived { _point, _cell }
}

// A file keeps a report with its joint, which has the slot and says whether it is broken.
stored_record! {
    JointReport {
        "force" => force: Vec3,
        "torque" => torque: Vec3,
        "coordinates" => coordinates: Vec3,
        "translations" => translations: Vec3 = Vec3::ZERO,
    }
    derived { joint, flags, _coordinates, _end }
}
