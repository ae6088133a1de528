//! What the user's passes wrote in a tick, in the form that a recording stores.

use glam::Vec3;

use crate::schema::TalusForce;

/// The forces, actions and resets that a tick took in, once its passes had run.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct PassOutputs {
    /// The slot of each body that was pushed, with its force and its torque.
    pub(super) forces: Vec<(u32, [Vec3; 2])>,
    /// The actions of every world.
    pub(super) actions: Vec<f32>,
    /// The worlds that were reset.
    pub(super) resets: Vec<u32>,
    /// Whether the passes could have reset worlds and left none to be reset, not even those that the host had ordered.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    resets_nothing: bool,
}

impl PassOutputs {
    /// Decodes the last three of [`Exchange::attachments`](super::Exchange::attachments).
    pub fn decode([forces, actions, resets]: [&[u32]; 3]) -> Self {
        let mut outputs = Self { actions: bytemuck::cast_slice(actions).to_vec(), ..Self::default() };
        for (slot, load) in bytemuck::cast_slice::<_, TalusForce>(forces).iter().enumerate() {
            if load.force != Vec3::ZERO || load.torque != Vec3::ZERO {
                outputs.forces.push((slot as u32, [load.force, load.torque]));
            }
        }
        for (world, &flag) in resets.iter().enumerate() {
            if flag != 0 {
                outputs.resets.push(world as u32);
            }
        }
        outputs.resets_nothing = !resets.is_empty() && outputs.resets.is_empty();
        outputs
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
