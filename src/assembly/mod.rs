//! Builders of jointed things. Each makes a group, and on an error leaves the world as it was.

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

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GroupId, JointId};
use crate::model::{Body, Joint, Shape};
use crate::shape::Geometry;
use crate::world::World;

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
    fn check(self, world: &World) -> Result<()> {
        if let Self::Attached(body) = self {
            let model = &world.model;
            let slot = model.bodies.slot_of(body)?;
            check::within("the world of an attached body", model.world_of(slot), model.selected..=model.selected)?;
        }
        Ok(())
    }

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
    /// Whether `world` is the empty one of a rehearsal.
    is_rehearsal: bool,
}

impl Workshop<'_> {
    /// Calls `work` twice: in a rehearsal, which finds any fault, and then in the world itself.
    fn build(world: &mut World, name: &str, mut work: impl FnMut(&mut Workshop<'_>) -> Result<()>) -> Result<Assembly> {
        let mut run = |world: &mut World, is_rehearsal| {
            let made = Assembly { group: world.add_group(name)?, bodies: Vec::new(), joints: Vec::new() };
            let mut shop = Workshop { world, made, is_rehearsal };
            work(&mut shop)?;
            Ok(shop.made)
        };
        world.rehearse(|empty| run(empty, true))?;
        run(world, false)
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
    /// before the first body. The caller has checked the ends.
    fn string(&mut self, ends: [End; 2], joint: impl Fn(Option<BodyId>, BodyId, usize) -> Joint) -> Result<()> {
        // A rehearsal has no body to attach an end to, so the world stands in for it.
        let ends = ends.map(|end| if self.is_rehearsal && end != End::Free { End::Pinned } else { end });
        let bodies = self.made.bodies.clone();
        let last = bodies.len() - 1;
        let first = ends[0].holder().map(|holder| joint(holder, bodies[0], 0));
        let inner = (1..=last).map(|gap| joint(Some(bodies[gap - 1]), bodies[gap], gap));
        let end = ends[1].holder().map(|holder| joint(holder, bodies[last], last + 1));
        first.into_iter().chain(inner).chain(end).try_for_each(|joint| self.join(joint))
    }
}
