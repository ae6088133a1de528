//! What the host uploads to change joints, and to move the bodies that joints hold together.

use glam::{IVec3, Vec3};

use super::shared::{shared_flags, shared_structs};
use super::stored::stored_flags;
use super::{Anchor, Joint, JointAxis, Subject};

pub(super) const SUBJECT: Subject = Subject { file: "joint", structs: STRUCTS, constants: &[JointWriteFlags::wgsl] };

shared_flags! {
    /// What a `JointWrite` replaces besides the joint's settings.
    struct JointWriteFlags as JOINT {
        /// The slot has a new joint, or none, so its state starts afresh.
        FRESH,
        /// The write carries anchor a.
        ANCHORED_A,
        /// The write carries anchor b.
        ANCHORED_B,
        /// The joint is new, and is taken to be overloaded before it has borne anything.
        SUSPECT,
    }
}

shared_structs! { STRUCTS:
    /// The last three axes of an uploaded general joint.
    struct RotationWrite {
        /// The settings of the axes.
        axes: [JointAxis; 3],
        /// The slot to write.
        slot: u32,
        .._end,
    }

    /// An uploaded joint.
    struct JointWrite {
        /// The joint's settings.
        joint: Joint,
        /// The settings of the joint's first three axes.
        joint_axes: [JointAxis; 3],
        /// The anchors of bodies a and b, each of which counts only if the flags say so.
        anchors: [Anchor; 2],
        /// The new `JointState::targets`.
        targets: [f32; 4],
        /// The slot to write.
        slot: u32,
        /// What the write replaces.
        flags: JointWriteFlags,
        .._end,
    }

    /// The uploaded targets of a joint that is otherwise unchanged.
    struct TargetWrite {
        /// The new `JointState::targets`.
        targets: [f32; 4],
        /// The joint's slot.
        slot: u32,
        .._end,
    }

    /// A body or a joint of an assembly that is moved, with the pose that the assembly's leader is to have.
    struct AssemblyPart {
        /// The leader's new rotation.
        rotation: [f32; 4],
        /// The cell of the leader's new origin.
        cell: IVec3,
        /// The slot of the body that the move was asked of.
        leader: u32,
        /// The offset of the leader's new origin from its cell, in m.
        offset: Vec3,
        /// One if the assembly is to come to rest.
        stops: u32,
        /// The slots of a joint's two bodies, or a body's slot twice.
        bodies: [u32; 2],
        /// The joint's slot, or `NONE` for a body.
        joint: u32,
        .._end,
    }

    /// A kinematic body whose target is a point of another body.
    struct Attachment {
        /// The point to follow, in m and the carrier's frame.
        point: Vec3,
        /// The slot of the kinematic body.
        body: u32,
        /// The slot of the body that has the point.
        carrier: u32,
        .._end,
    }
}

stored_flags! {
    JointWriteFlags {
        "fresh" => FRESH,
        "anchor_a" => ANCHORED_A,
        "anchor_b" => ANCHORED_B,
    }
    transient { SUSPECT }
}
