//! Builders of assemblies: ropes, bridges, cars and ragdolls. Each puts its bodies in a new group, and on an error
//! leaves the world as it was.

mod bridge;
mod car;
mod ragdoll;
mod rope;
mod skeleton;

pub use bridge::Bridge;
pub use car::{Car, CarControls, CarDesign, DrivenWheels, WheelState};
pub use ragdoll::{BoneState, Ragdoll};
pub use rope::Rope;
pub use skeleton::{Bone, Skeleton};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GroupId, JointId};
use crate::model::{Body, Joint, Shape};
use crate::shape::Geometry;
use crate::world::World;

/// The bodies and joints that a builder has made. [`World::remove_group`] removes all of them.
///
/// It can be serialised, as a [`Car`] and a [`Ragdoll`] can. The copy works with a world that has been restored from a
/// snapshot, in this process or another.
///
/// # Without a name
///
/// A named group stays until it is removed, even with no bodies. The group of [`World::add_unnamed_rope`] and its like
/// is removed when its last body is removed or leaves it, and each geometry that was made for it then goes with the
/// last shape that uses it. A body that a lifetime or a kill region has removed counts until
/// [its slot is free](crate::EventKind::Removed).
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Assembly {
    /// The group of its bodies.
    pub group: GroupId,
    /// Its bodies, in the order that the builder describes.
    pub bodies: Vec<BodyId>,
    /// Its joints, in the order that the builder describes.
    pub joints: Vec<JointId>,
}

/// What holds an end of a rope or a bridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The end hangs free.
    Free,
    /// The end is joined to the world.
    Pinned,
    /// The end is joined to this body, at the point where the end is.
    Attached(BodyId),
}

impl End {
    fn check(self, world: &World) -> Result<()> {
        if let Self::Attached(body) = self {
            let model = &world.model;
            let slot = model.bodies().slot_of(body)?;
            check::within(
                "the world of an attached body",
                model.world_of(slot),
                model.selected_world()..=model.selected_world(),
            )?;
        }
        Ok(())
    }

    /// The first body of the joint that holds this end. The outer `None` means that there is no joint, and the inner
    /// `None` stands for the world.
    fn holder(self) -> Option<Option<BodyId>> {
        match self {
            Self::Free => None,
            Self::Pinned => Some(None),
            Self::Attached(body) => Some(Some(body)),
        }
    }
}

/// The most links or planks in one assembly.
const MAX_PIECES: u32 = 100_000;

/// Adds bodies and joints to a world, and collects their ids in an `Assembly`.
struct Assembler<'a> {
    world: &'a mut World,
    assembly: Assembly,
    /// Whether `world` is the empty world of the dry run.
    is_dry_run: bool,
}

impl Assembler<'_> {
    /// Calls `work` twice: first in an empty world, as a dry run that finds any fault, and then in the world itself.
    fn build(
        world: &mut World,
        name: Option<&str>,
        mut work: impl FnMut(&mut Assembler<'_>) -> Result<()>,
    ) -> Result<Assembly> {
        let mut run = |world: &mut World, is_dry_run| {
            let group = match name {
                Some(name) => world.add_group(name)?,
                None => world.add_unnamed_group()?,
            };
            let assembly = Assembly { group, bodies: Vec::new(), joints: Vec::new() };
            let mut assembler = Assembler { world, assembly, is_dry_run };
            work(&mut assembler)?;
            Ok(assembler.assembly)
        };
        world.rehearse(|empty| run(empty, true))?;
        run(world, false)
    }

    /// Adds a geometry that will be removed with the group, and returns a shape of it.
    fn shape(&mut self, geometry: Geometry) -> Result<Shape> {
        let id = self.world.add_geometry(geometry)?;
        self.world.give_geometry(self.assembly.group, id)?;
        Ok(Shape::new(id))
    }

    fn add(&mut self, body: Body) -> Result<BodyId> {
        let id = self.world.add_body(body.group(self.assembly.group))?;
        self.assembly.bodies.push(id);
        Ok(id)
    }

    fn join(&mut self, joint: Joint) -> Result<()> {
        self.assembly.joints.push(self.world.add_joint(joint)?);
        Ok(())
    }

    /// Joins each body to the next, and the two ends to what holds them. `joint` is given the index of a gap, where 0
    /// is the gap before the first body. The caller has checked the ends.
    fn chain(&mut self, ends: [End; 2], joint: impl Fn(Option<BodyId>, BodyId, usize) -> Joint) -> Result<()> {
        // The dry run has no body to attach an end to, so the world stands in for that body.
        let ends = ends.map(|end| if self.is_dry_run && end != End::Free { End::Pinned } else { end });
        let bodies = self.assembly.bodies.clone();
        let last = bodies.len() - 1;
        if let Some(holder) = ends[0].holder() {
            self.join(joint(holder, bodies[0], 0))?;
        }
        for gap in 1..=last {
            self.join(joint(Some(bodies[gap - 1]), bodies[gap], gap))?;
        }
        if let Some(holder) = ends[1].holder() {
            self.join(joint(holder, bodies[last], last + 1))?;
        }
        Ok(())
    }
}
