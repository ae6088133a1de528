//! Builders of jointed things. Each makes a group, and on an error leaves nothing behind.

mod bridge;
mod car;
mod ragdoll;
mod rope;
mod skeleton;

pub use bridge::Bridge;
pub use car::{Car, CarDesign};
pub use ragdoll::{BoneState, Ragdoll};
pub use rope::Rope;
pub use skeleton::{Bone, Skeleton};

use crate::{Body, BodyId, Geometry, GroupId, Joint, JointId, Result, Shape, World};

/// What a builder has made. [`World::remove_group`] removes all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// The group of its bodies.
    pub group: GroupId,
    /// In the order that the builder describes.
    pub bodies: Vec<BodyId>,
    /// Likewise.
    pub joints: Vec<JointId>,
}

/// What holds an end of a rope or a bridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// Nothing.
    Free,
    /// The world.
    Pinned,
    /// A body, at the point where the end is.
    Attached(BodyId),
}

impl End {
    /// Body a of its joint, if it has one.
    fn holder(self) -> Option<Option<BodyId>> {
        match self {
            Self::Free => None,
            Self::Pinned => Some(None),
            Self::Attached(body) => Some(Some(body)),
        }
    }
}

/// The most links or planks in one assembly.
const MOST_PIECES: u32 = 100_000;

struct Workshop<'a> {
    world: &'a mut World,
    made: Assembly,
}

impl Workshop<'_> {
    fn build(world: &mut World, name: &str, work: impl FnOnce(&mut Workshop<'_>) -> Result<()>) -> Result<Assembly> {
        let group = world.add_group(name)?;
        let mut shop = Workshop { world, made: Assembly { group, bodies: Vec::new(), joints: Vec::new() } };
        match work(&mut shop) {
            Ok(()) => Ok(shop.made),
            Err(error) => shop.world.remove_group(group).and(Err(error)),
        }
    }

    /// Of a geometry that goes with the group.
    fn shape(&mut self, geometry: Geometry) -> Result<Shape> {
        let id = self.world.add_geometry(geometry)?;
        self.world.give_geometry(self.made.group, id)?;
        Ok(Shape::new(id))
    }

    fn add(&mut self, body: Body) -> Result<BodyId> {
        let id = self.world.add_body(body.group(self.made.group))?;
        self.made.bodies.push(id);
        Ok(id)
    }

    fn join(&mut self, joint: Joint) -> Result<()> {
        self.made.joints.push(self.world.add_joint(joint)?);
        Ok(())
    }

    /// Joins the bodies in a row, and its ends to what holds them. `joint` is given the index of a gap, from 0
    /// before the first body.
    fn string(&mut self, ends: [End; 2], joint: impl Fn(Option<BodyId>, BodyId, usize) -> Joint) -> Result<()> {
        let bodies = self.made.bodies.clone();
        let last = bodies.len() - 1;
        let first = ends[0].holder().map(|holder| joint(holder, bodies[0], 0));
        let inner = (1..=last).map(|gap| joint(Some(bodies[gap - 1]), bodies[gap], gap));
        let end = ends[1].holder().map(|holder| joint(holder, bodies[last], last + 1));
        first.into_iter().chain(inner).chain(end).try_for_each(|joint| self.join(joint))
    }
}
