//! The state of joints. Their settings come from the model.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::columns::{ColumnReader, ColumnWriter};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::TableId;
use crate::model::Model;
use crate::schema::tables::Table;
use crate::schema::{Anchor, Counter, JointFlags, JointState, JointWrite, NONE, column, some};

/// What the GPU has of one joint slot. `JointState` describes the fields.
#[derive(Serialize, Deserialize)]
pub struct StoredJointState {
    #[serde(rename = "marks")]
    flags: JointFlags,
    /// Whether the joint is in the next tick's active list.
    is_active: bool,
    /// The slots of the two bodies. There is none for the world, or in an empty slot.
    bodies: [Option<u32>; 2],
    anchors: [Anchor; 2],
    coordinates: Vec3,
    targets: [f32; 4],
    linear_impulse: Vec3,
    angular_impulse: Vec3,
    /// The accumulated impulses of each joint axis: those of its spring, its drive and its two limits.
    #[serde(rename = "freedom_impulses")]
    axis_impulses: [[f32; 4]; 5],
    servo_integrals: [f32; 5],
    /// The same for the sixth axis, which only a general joint has.
    #[serde(default)]
    sixth_impulses: [f32; 4],
    #[serde(default)]
    sixth_integral: f32,
    /// The value that a reset gives the joint's first coordinate.
    #[serde(default)]
    start: f32,
}

impl StoredJointState {
    fn new(state: &JointState, anchors: [Anchor; 2]) -> Self {
        let JointState {
            linear,
            flags,
            angular,
            body_a,
            coordinates,
            body_b,
            targets,
            axis_impulses,
            integrals,
            is_listed,
            start,
            // These are sums over one substep or one tick.
            applied_a: _,
            applied_b: _,
            force: _,
            torque: _,
        } = *state;
        let [axis_impulses @ .., sixth_impulses] = axis_impulses;
        let [servo_integrals @ .., sixth_integral] = integrals;
        Self {
            flags: flags.without_transient(),
            is_active: is_listed == 1,
            bodies: if flags.is_empty() { [None, None] } else { [some(body_a), some(body_b)] },
            anchors,
            coordinates,
            targets,
            linear_impulse: linear,
            angular_impulse: angular,
            axis_impulses,
            servo_integrals,
            sixth_impulses,
            sixth_integral,
            start,
        }
    }

    fn joint_state(&self) -> JointState {
        let [body_a, body_b] = self.bodies.map(|body| body.unwrap_or(NONE));
        JointState {
            flags: self.flags,
            is_listed: self.is_active.into(),
            body_a,
            body_b,
            coordinates: self.coordinates,
            targets: self.targets,
            linear: self.linear_impulse,
            angular: self.angular_impulse,
            axis_impulses: with_sixth(self.axis_impulses, self.sixth_impulses),
            integrals: with_sixth(self.servo_integrals, self.sixth_integral),
            start: self.start,
            ..JointState::default()
        }
    }
}

fn with_sixth<T: Copy>(five: [T; 5], sixth: T) -> [T; 6] {
    std::array::from_fn(|axis| five.get(axis).copied().unwrap_or(sixth))
}

pub async fn read(reader: &mut ColumnReader<'_>, model: &Model) -> Result<Vec<StoredJointState>> {
    let count = model.feature_counts().joint_slots;
    let states = reader.read(column::JOINT_STATES, count).await?;
    let anchors = reader.read(column::ANCHORS, count).await?;
    Ok(states.iter().zip(anchors).map(|(state, anchors)| StoredJointState::new(state, anchors)).collect())
}

/// The number of elements that `write` needs in each table.
pub fn room(model: &Model) -> Vec<(TableId, u64)> {
    let slots = model.feature_counts().joint_slots;
    vec![(Table::Joints.into(), slots.into()), (column::ROTATION_AXES.into(), slots_with_rotation_axes(model).into())]
}

fn slots_with_rotation_axes(model: &Model) -> u32 {
    let counts = model.feature_counts();
    if counts.has_general_joints { counts.joint_slots } else { 0 }
}

pub fn write(writer: &mut ColumnWriter<'_>, model: &Model, states: &[StoredJointState]) -> Result<()> {
    let uploads: Vec<JointWrite> = (0..states.len() as u32).map(|slot| model.gpu_joint(slot)).collect();
    writer.write(column::JOINTS, uploads.iter().map(|upload| upload.joint))?;
    writer.write(column::JOINT_AXES, uploads.iter().map(|upload| upload.joint_axes))?;
    let rotations = (0..slots_with_rotation_axes(model)).map(|slot| model.gpu_rotation_axes(slot).unwrap_or_default());
    writer.write(column::ROTATION_AXES, rotations.map(|upload| upload.axes))?;
    writer.write(column::ANCHORS, states.iter().map(|state| state.anchors))?;
    writer.write(column::JOINT_STATES, states.iter().map(StoredJointState::joint_state))?;
    writer.write_active_list(column::LISTED_JOINTS, Counter::ListedJoints, states.iter().map(|state| state.is_active))
}

pub fn has_overloads(states: &[StoredJointState]) -> bool {
    states.iter().any(|state| state.flags.contains(JointFlags::OVERLOADED))
}

pub fn check(model: &Model, states: &[StoredJointState]) -> Result<()> {
    let body_slots = model.feature_counts().body_slots;
    for state in states {
        for body in state.bodies.into_iter().flatten() {
            check::slot("a constraint's body", body, body_slots)?;
        }
    }
    Ok(())
}
