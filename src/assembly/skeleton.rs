//! The bones that a ragdoll is built from.

use glam::{Quat, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::math::Pose;

const MAX_BONES: usize = 1024;

/// The kind of joint between a bone and its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Articulation {
    Ball { cone: f32 },
    Hinge { axis: Vec3 },
}

/// A bone of a [`Skeleton`]: a capsule, joined to its parent at its head. Its points and axes are given in the
/// model's space, in the bind pose.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Bone {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    pub(super) head: Vec3,
    pub(super) tail: Vec3,
    pub(super) radius: f32,
    pub(super) rotation: Quat,
    pub(super) articulation: Articulation,
    pub(super) limits: [f32; 2],
}

impl Bone {
    /// A bone that can swing by 0.6 rad and twist by 0.4 rad. `parent` is the index of an earlier bone.
    pub fn new(name: &str, parent: Option<usize>, head: impl Into<Vec3>, tail: impl Into<Vec3>, radius: f32) -> Self {
        Self {
            name: name.into(),
            parent,
            head: head.into(),
            tail: tail.into(),
            radius,
            rotation: Quat::IDENTITY,
            articulation: Articulation::Ball { cone: 0.6 },
            limits: [-0.4, 0.4],
        }
    }

    /// Sets the rotation of its frame in the bind pose, so that its poses are those that your animation uses.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Lets it swing by `cone` from where it points in the bind pose, and twist by `twist` each way.
    pub fn ball(self, cone: f32, twist: f32) -> Self {
        Self { articulation: Articulation::Ball { cone }, limits: [-twist, twist], ..self }
    }

    /// Lets it turn about an axis alone, within limits that count from the bind pose.
    pub fn hinge(self, axis: impl Into<Vec3>, lower: f32, upper: f32) -> Self {
        Self { articulation: Articulation::Hinge { axis: axis.into() }, limits: [lower, upper], ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of its parent.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// Its frame in the bind pose.
    pub fn bind_pose(&self) -> Pose {
        Pose::new(self.head, self.rotation.normalize())
    }
}

/// The bones of a ragdoll, each after its parent.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Skeleton {
    pub(super) bones: Vec<Bone>,
}

impl Skeleton {
    /// A skeleton of these bones. [`World::add_ragdoll`](crate::World::add_ragdoll) checks them.
    pub fn new(bones: impl IntoIterator<Item = Bone>) -> Self {
        Self { bones: bones.into_iter().collect() }
    }

    /// Eleven bones of a person of this height, who stands at the origin with y up, faces along z, and holds
    /// both arms out.
    pub fn humanoid(height: f32) -> Self {
        let unit = height / 1.8;
        let bone = |name: &str, parent, head: [f32; 2], tail: [f32; 2], radius: f32| {
            let [head, tail] = [head, tail].map(|[x, y]| unit * Vec3::new(x, y, 0.0));
            Bone::new(name, parent, head, tail, unit * radius)
        };
        let mut bones = vec![
            bone("pelvis", None, [0.0, 0.85], [0.0, 1.15], 0.14),
            bone("chest", Some(0), [0.0, 1.15], [0.0, 1.52], 0.15).ball(0.5, 0.5),
            bone("head", Some(1), [0.0, 1.53], [0.0, 1.8], 0.1).ball(0.7, 1.0),
        ];
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let first = bones.len();
            let name = |part: &str| format!("{side}_{part}");
            bones.extend([
                bone(&name("upper_arm"), Some(1), [0.17 * x, 1.44], [0.47 * x, 1.44], 0.055).ball(1.5, 0.8),
                bone(&name("forearm"), Some(first), [0.47 * x, 1.44], [0.84 * x, 1.44], 0.048).hinge(
                    [0.0, -x, 0.0],
                    0.0,
                    2.3,
                ),
                bone(&name("thigh"), Some(0), [0.1 * x, 0.93], [0.1 * x, 0.5], 0.08).ball(1.1, 0.4),
                bone(&name("shin"), Some(first + 2), [0.1 * x, 0.5], [0.1 * x, 0.0], 0.06).hinge(Vec3::X, 0.0, 2.2),
            ]);
        }
        Self { bones }
    }

    /// Its bones.
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// The pose of each bone's frame when the model stands at `model` in its bind pose.
    pub fn bind_poses(&self, model: Pose) -> Vec<Pose> {
        let placed =
            |bone: &Bone| Pose::new(model.transform_point(bone.head), model.rotation * bone.bind_pose().rotation);
        self.bones.iter().map(placed).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        check::within("the number of bones", self.bones.len(), 1..=MAX_BONES)?;
        for (index, bone) in self.bones.iter().enumerate() {
            if bone.parent.is_some_and(|parent| parent >= index) {
                return Err(check::invalid(
                    "a bone's parent",
                    (&bone.name, bone.parent),
                    "the index of an earlier bone",
                ));
            }
            check::direction("a bone's length", bone.tail - bone.head)?;
            check::rotation(bone.rotation)?;
            if let Articulation::Hinge { axis } = bone.articulation {
                check::direction("axis", axis)?;
            }
        }
        Ok(())
    }
}
