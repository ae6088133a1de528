use glam::{IVec3, Vec3};

use super::{JOINT_AXES, shared_structs};

shared_structs! { JOINT_LAYOUTS:
    /// What the host decides about a joint. Body a is `NONE` for the world.
    struct Joint {
        body_a: u32,
        body_b: u32,
        kind: u32,
        /// Its colour, plus `GEAR_BUCKETS` for a gear.
        lane: u32,
        /// The spring of what it locks, in radians a second; or 0 for a rigid one.
        frequency: f32,
        damping_ratio: f32,
        max_force: f32,
        ratio: f32,
        break_force: f32,
        break_torque: f32,
        /// The joints that a gear couples.
        partners: [u32; 2],
        /// The points that a pulley's rope runs over.
        cell_a: IVec3,
        /// How many of its freedoms the solver has to look at.
        joint_axes: u32,
        offset_a: Vec3,
        is_reported: u32,
        cell_b: IVec3,
        _cell_b: u32,
        offset_b: Vec3,
        _offset_b: u32,
    }

    /// What acts on one coordinate of a joint.
    struct JointAxis {
        lower: f32,
        upper: f32,
        flags: u32,
        /// Of its motor or servo.
        max_force: f32,
        frequency: f32,
        damping_ratio: f32,
        rest: f32,
        _rest: u32,
        /// Proportional, integral and derivative.
        gains: Vec3,
        _gains: u32,
    }

    /// A joint's frame in one of its bodies. Only one in the world has a cell.
    struct Anchor {
        point: Vec3,
        _point: u32,
        cell: IVec3,
        _cell: u32,
        rotation: [f32; 4],
    }

    /// What the GPU decides about a joint. Impulses are those of one substep.
    struct JointState {
        /// The impulses of its lock, apart from its reactions to those of the freedoms.
        linear: Vec3,
        flags: u32,
        angular: Vec3,
        body_a: u32,
        /// Its first three coordinates as the last tick ended. A gear has its error here.
        coordinates: Vec3,
        body_b: u32,
        /// For each of the first three freedoms, or as a spherical joint's rotation.
        targets: [f32; 4],
        /// All the linear impulse that it has applied in this substep: on a, then on b.
        applied: [[f32; 4]; 2],
        /// The impulse and couple on b, summed over the tick.
        force: Vec3,
        _force: u32,
        torque: Vec3,
        _torque: u32,
        /// For each freedom, the impulses of its spring, drive, lower limit and upper limit.
        holds: [[f32; 4]; JOINT_AXES as usize],
        /// Of the servos' errors.
        integrals: [f32; JOINT_AXES as usize],
        /// One while it is in the list of joints that the tick works on.
        is_listed: u32,
        /// What its first coordinate is reset to.
        start: f32,
        _end: u32,
    }

    /// What every kind of joint hands from pass to pass.
    struct Pull {
        /// As in [`JointState`].
        linear: Vec3,
        /// One if it is taking out a large error in this substep.
        is_recovering: u32,
        /// All the moment that it has applied to body a in this substep, and that body's speed cap.
        moment_a: Vec3,
        max_speed_a: f32,
        /// Likewise for body b.
        moment_b: Vec3,
        max_speed_b: f32,
    }

    /// A joint as its tick starts, in world axes. Rows are packed by lane.
    struct JointRow {
        /// From each centre of mass to its anchor.
        lever_a: Vec3,
        body_a: u32,
        lever_b: Vec3,
        body_b: u32,
        /// From anchor a to anchor b.
        gap: Vec3,
        /// The joint's slot, under the row's flags.
        tag: u32,
    }

    /// The rest of that, by slot, in a world that measures its joints.
    struct JointFrames {
        frame_a: [f32; 4],
        frame_b: [f32; 4],
        coordinates: Vec3,
        _coordinates: u32,
        targets: [f32; 4],
        /// From a pulley's point to its anchor on body a, and that body's cap on spin.
        rope_a: Vec3,
        max_spin_a: f32,
        /// Likewise for body b.
        rope_b: Vec3,
        max_spin_b: f32,
    }

    struct JointWrite {
        joint: Joint,
        joint_axes: [JointAxis; 3],
        anchors: [Anchor; 2],
        targets: [f32; 4],
        slot: u32,
        /// Whether it is fresh, and which anchors are given.
        flags: u32,
        _end: [u32; 2],
    }

    struct TargetWrite {
        targets: [f32; 4],
        slot: u32,
        _end: [u32; 3],
    }

    struct JointReport {
        force: Vec3,
        joint: u32,
        torque: Vec3,
        flags: u32,
        coordinates: Vec3,
        _end: u32,
    }

    /// A body or a joint of an assembly that is moved, with the pose that the assembly's leader is to have.
    struct AssemblyPart {
        rotation: [f32; 4],
        cell: IVec3,
        leader: u32,
        offset: Vec3,
        /// One if the assembly is to come to rest.
        stops: u32,
        /// A joint's two bodies, or a body twice.
        bodies: [u32; 2],
        /// `NONE` for a body.
        joint: u32,
        _end: u32,
    }

    /// A kinematic body whose target is a point of another body.
    struct Attachment {
        point: Vec3,
        body: u32,
        carrier: u32,
        _end: [u32; 3],
    }
}
