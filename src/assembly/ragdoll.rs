//! A ragdoll: a capsule for each bone of a skeleton, with limited joints that can be limp or follow a pose.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::skeleton::Articulation;
use super::{Assembler, Assembly, Bone, Skeleton};
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::model::{Body, Joint, Servo};
use crate::shape::{Geometry, MassOverride};
use crate::world::{BodyRef, World};

/// The friction of a limp joint, as the deceleration that it gives its limb, in rad/s². Without it a hand would swing
/// for minutes.
const FRICTION: f32 = 2.0;
/// The natural frequency of the critically damped servos with which a ragdoll follows a pose.
const FOLLOWING_HERTZ: f32 = 8.0;
/// The density of a bone, in kg/m³, which is the default of a shape.
const DENSITY: f64 = 1000.0;
/// The inertia that is added to a bone about every axis, as a fraction of the sum of its three moments.
const EXTRA_INERTIA: f32 = 0.15;
/// The rolling resistance of a bone, which stops a limb from rolling on the ground.
const ROLLING_RESISTANCE: f32 = 0.05;

/// Where a bone starts, and how it is moving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BoneState {
    /// The pose of the bone's frame in the world.
    pub pose: Pose,
    /// The velocity of the bone's head.
    pub velocity: Vec3,
    /// The bone's angular velocity, about world axes.
    pub angular_velocity: Vec3,
}

impl BoneState {
    /// The state of a bone that is moving.
    pub fn new(pose: Pose, velocity: impl Into<Vec3>, angular_velocity: impl Into<Vec3>) -> Self {
        Self { pose, velocity: velocity.into(), angular_velocity: angular_velocity.into() }
    }
}

/// The state of a bone that is at rest.
impl From<Pose> for BoneState {
    fn from(pose: Pose) -> Self {
        Self { pose, ..Self::default() }
    }
}

/// A joint of a ragdoll.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Link {
    bones: [usize; 2],
    /// The joint's frame in each of the two bones.
    frames: [Pose; 2],
    is_hinge: bool,
    /// A generous estimate of the moment of inertia, about this joint, of all the bones that hang from it.
    inertia: f32,
}

/// A ragdoll in a world, from [`World::add_ragdoll`].
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "StoredRagdoll")]
pub struct Ragdoll {
    assembly: Assembly,
    links: Vec<Link>,
}

/// A ragdoll as it was read, before it has been checked.
#[derive(serde::Deserialize)]
struct StoredRagdoll {
    assembly: Assembly,
    links: Vec<Link>,
}

impl TryFrom<StoredRagdoll> for Ragdoll {
    type Error = Error;

    fn try_from(StoredRagdoll { assembly, links }: StoredRagdoll) -> Result<Self> {
        check::within("the number of a ragdoll's joints", assembly.joints.len(), links.len()..=links.len())?;
        let bones = check::within("the number of a ragdoll's bodies", assembly.bodies.len(), 1..=usize::MAX)?;
        for link in &links {
            for (bone, frame) in link.bones.into_iter().zip(link.frames) {
                check::within("a link's bone", bone, 0..=bones - 1)?;
                if !frame.rotation.is_normalized() {
                    return Err(check::invalid("a link's rotation", frame.rotation.to_array(), "a unit quaternion"));
                }
            }
            check::not_negative("a link's inertia", link.inertia)?;
        }
        Ok(Self { assembly, links })
    }
}

impl Link {
    fn new(skeleton: &Skeleton, parent: usize, child: usize, masses: &[f32]) -> Self {
        let bones = &skeleton.bones;
        let bone = &bones[child];
        let (axis, is_hinge) = match bone.articulation {
            Articulation::Hinge { axis } => (axis, true),
            Articulation::Ball { .. } => (bone.tail - bone.head, false),
        };
        let rotation = Quat::from_rotation_arc(Vec3::Z, axis.normalize());
        let frame_in = |owner: &Bone| {
            let inverse = owner.bind_pose().rotation.inverse();
            Pose::new(inverse * (bone.head - owner.head), inverse * rotation)
        };
        let hangs_from_child =
            |&index: &usize| std::iter::successors(Some(index), |&at| bones[at].parent).any(|at| at == child);
        let inertia_of = |index: usize| masses[index] * bones[index].tail.distance_squared(bone.head) / 2.0;
        let inertia = (child..bones.len()).filter(hangs_from_child).map(inertia_of).sum();
        Self { bones: [parent, child], frames: [frame_in(&bones[parent]), frame_in(bone)], is_hinge, inertia }
    }

    fn joint(&self, bone: &Bone, bodies: &[BodyId]) -> Joint {
        let [a, b] = self.bones.map(|index| bodies[index]);
        let joint = match bone.articulation {
            Articulation::Hinge { .. } => Joint::revolute(a, b, Vec3::ZERO, Vec3::Z),
            Articulation::Ball { cone } => Joint::spherical(a, b, Vec3::ZERO).cone(cone),
        };
        self.limp(joint.local_frames(self.frames[0], self.frames[1]).limits(bone.limits[0], bone.limits[1]))
    }

    /// Gives the joint friction, as a servo that has only a large derivative term and a low cap on its torque.
    fn limp(&self, joint: Joint) -> Joint {
        joint.servo(Servo::new(0.0, 1000.0 * self.inertia, FRICTION * self.inertia))
    }

    fn following(&self, joint: Joint, poses: &[Pose], max_torque: f32) -> Joint {
        let [a, b] = [0, 1].map(|side| poses[self.bones[side]].rotation.normalize() * self.frames[side].rotation);
        let relative = a.inverse() * b;
        let rate = TAU * FOLLOWING_HERTZ;
        let joint = joint.servo(Servo::new(self.inertia * rate * rate, 2.0 * self.inertia * rate, max_torque));
        if self.is_hinge {
            joint.target(2.0 * (relative.z * relative.w.signum()).atan2(relative.w.abs()))
        } else {
            joint.target_rotation(relative)
        }
    }
}

impl World {
    /// Adds a limp ragdoll as a group, given a starting state for each bone. It has a body for each bone, in order, and
    /// the body's frame is the bone's. It has a joint for each bone that has a parent.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// let skeleton = Skeleton::humanoid(1.8);
    /// let ragdoll = world.add_ragdoll("guard", &skeleton, skeleton.bind_poses(Pose::default()))?;
    /// world.step()?;
    /// assert_eq!(ragdoll.poses(&world)?.len(), skeleton.bones().len());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_ragdoll(
        &mut self,
        name: &str,
        skeleton: &Skeleton,
        states: impl IntoIterator<Item = impl Into<BoneState>>,
    ) -> Result<Ragdoll> {
        self.assemble_ragdoll(Some(name), skeleton, states)
    }

    /// Does as [`add_ragdoll`](Self::add_ragdoll) [without a name](Assembly#without-a-name), so that nothing is left
    /// of the ragdoll once its bodies are gone.
    pub fn add_unnamed_ragdoll(
        &mut self,
        skeleton: &Skeleton,
        states: impl IntoIterator<Item = impl Into<BoneState>>,
    ) -> Result<Ragdoll> {
        self.assemble_ragdoll(None, skeleton, states)
    }

    pub(crate) fn assemble_ragdoll(
        &mut self,
        name: Option<&str>,
        skeleton: &Skeleton,
        states: impl IntoIterator<Item = impl Into<BoneState>>,
    ) -> Result<Ragdoll> {
        skeleton.check()?;
        let states: Vec<BoneState> = states.into_iter().take(skeleton.bones.len() + 1).map(Into::into).collect();
        check::within("the number of bone states", states.len(), skeleton.bones.len()..=skeleton.bones.len())?;
        let mut links = Vec::new();
        let assembly = Assembler::build(self, name, |assembler| {
            let masses = skeleton
                .bones
                .iter()
                .zip(&states)
                .map(|(bone, &state)| assembler.add_bone(bone, state))
                .collect::<Result<Vec<_>>>()?;
            links.clear();
            for (child, bone) in skeleton.bones.iter().enumerate() {
                if let Some(parent) = bone.parent {
                    let link = Link::new(skeleton, parent, child, &masses);
                    assembler.join(link.joint(bone, &assembler.assembly.bodies))?;
                    links.push(link);
                }
            }
            Ok(())
        })?;
        Ok(Ragdoll { assembly, links })
    }
}

impl Assembler<'_> {
    /// Adds a bone's body, and returns its mass.
    fn add_bone(&mut self, bone: &Bone, BoneState { pose, velocity, angular_velocity }: BoneState) -> Result<f32> {
        let tail = bone.bind_pose().rotation.inverse() * (bone.tail - bone.head);
        let inset = tail.clamp_length_max(2.0 * bone.radius.max(0.0)) / 2.0;
        let geometry = Geometry::capsule(inset, tail - inset, bone.radius);
        let mass = geometry.cook()?.mass.scaled(DENSITY).properties();
        let shape = self.shape(geometry)?.rolling_resistance(ROLLING_RESISTANCE);
        // A limb has so little inertia about its own axis that the solver could not hold its twist against the other
        // bodies, so inertia is added about every axis.
        let extra_inertia = EXTRA_INERTIA * (mass.inertia.x_axis.x + mass.inertia.y_axis.y + mass.inertia.z_axis.z);
        let inertia = MassOverride::default().with_inertia(mass.inertia + glam::Mat3::IDENTITY * extra_inertia);
        let velocity = velocity + angular_velocity.cross(check::rotation(pose.rotation)? * mass.center);
        let body = Body::dynamic().at(pose.position).rotation(pose.rotation).mass_override(inertia).gyroscopic(false);
        self.add(body.velocity(velocity).angular_velocity(angular_velocity).with(shape))?;
        Ok(mass.mass)
    }
}

impl Ragdoll {
    /// Its group, bodies and joints.
    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }

    fn read(&self, world: &World, pose_of: impl Fn(BodyRef<'_>) -> Result<Pose>) -> Result<Vec<Pose>> {
        self.assembly.bodies.iter().map(|&id| pose_of(world.body(id)?)).collect()
    }

    /// The pose of each bone's frame in the world, as the mirror has it.
    pub fn poses(&self, world: &World) -> Result<Vec<Pose>> {
        self.read(world, |body| body.pose())
    }

    /// The pose of each bone's frame, interpolated for drawing in this frame.
    pub fn interpolated_poses(&self, world: &World) -> Result<Vec<Pose>> {
        self.read(world, |body| body.interpolated_pose())
    }

    /// Drives each joint, with at most `max_torque`, toward the relative rotation that its two bones have in `poses`.
    /// The poses may be in any space, since only those relative rotations count.
    pub fn follow(&self, world: &mut World, poses: &[Pose], max_torque: f32) -> Result<()> {
        check::within("the number of poses", poses.len(), self.assembly.bodies.len()..=self.assembly.bodies.len())?;
        check::not_negative("max_torque", max_torque)?;
        for pose in poses {
            check::rotation(pose.rotation)?;
        }
        self.change(world, |link, joint| link.following(joint, poses, max_torque))
    }

    /// Stops following a pose.
    pub fn relax(&self, world: &mut World) -> Result<()> {
        self.change(world, Link::limp)
    }

    /// Replaces the definition of each joint. A limb that has come off is left alone.
    fn change(&self, world: &mut World, change: impl Fn(&Link, Joint) -> Joint) -> Result<()> {
        // This refuses a ragdoll that has been removed, or that is in another world.
        _ = world.group_members(self.assembly.group)?;
        let mut definitions = Vec::new();
        for (link, &id) in self.links.iter().zip(&self.assembly.joints) {
            if let Ok(joint) = world.joint_mut(id) {
                definitions.push((id, change(link, joint.get().definition())));
            }
        }
        world.set_joint_definitions(&definitions)
    }
}
