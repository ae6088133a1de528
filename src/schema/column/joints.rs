//! Joints, and the solver's scratch for them.

use super::columns;
use crate::schema::{
    Anchor, Constraint, Joint, JointAxis, JointFrames, JointImpulses, JointReport, JointRow, JointState,
};

columns! {
    JOINTS("joints"): Joint { table: Joints, lifetime: Rebuilt, storage: Texture }
    JOINT_AXES("joint_axes"): [JointAxis; 3] { table: Joints, lifetime: Rebuilt, storage: Texture }
    /// The last three axes of each general joint.
    ROTATION_AXES("rotation_axes"): [JointAxis; 3] {
        table: Joints, lifetime: Rebuilt, storage: Texture, feature: GeneralJoints
    }
    /// Each joint's frame on body a, and on body b.
    ANCHORS("anchors"): [Anchor; 2] { table: Joints, lifetime: Saved, storage: Texture }
    /// This is replaceable for the same reason as `BODIES`.
    JOINT_STATES("joint_states"): JointState {
        table: Joints, lifetime: Saved, storage: TextureOnSoftware; replaceable: true
    }

    /// The active list: the slots of the joints that the tick works on.
    LISTED_JOINTS("listed_joints"): u32 {
        table: Joints, lifetime: Rebuilt, storage: Buffer; double_buffer: KEPT_JOINTS
    }
    /// The joints that are solved in this tick, which stay in the active list for the next.
    KEPT_JOINTS("kept_joints"): u32 { table: Joints, lifetime: KeptOnResize, storage: Buffer }
    /// The list of joints that goes back to the host.
    JOINT_REPORTS("joint_reports"): JointReport { table: Joints, lifetime: KeptOnResize, storage: Buffer }

    /// The row of each joint in the active list, if the joint belongs to a group.
    JOINT_CONSTRAINTS("joint_constraints"): Constraint {
        table: Joints, lifetime: Scratch, storage: Buffer, feature: Groups
    }
    JOINT_ROWS("joint_rows"): JointRow { table: Joints, lifetime: Scratch, storage: Texture; length: row_count }
    JOINT_FRAMES("joint_frames"): JointFrames { table: Joints, lifetime: Scratch, storage: Texture }
    /// The accumulated impulses of each row.
    PULLS("pulls"): JointImpulses { table: Joints, lifetime: Scratch, storage: TextureOnSoftware; length: row_count }
    /// The index of the row of each joint in `kept_joints`.
    JOINT_PLACES("joint_places"): u32 { table: Joints, lifetime: Scratch, storage: Buffer }
}

/// The host lays out a row for every joint, in case it is loose. The rows of the groups come after those.
fn row_count(joints: u64) -> u64 {
    2 * joints
}
