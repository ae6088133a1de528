//! What happened in a tick.

use glam::{DVec3, Vec3};

use crate::base::id::{BodyId, JointId, ShapeId};

/// Something that happened, from [`World::drain_events`](crate::World::drain_events).
///
/// Each arrives once, in the order of the ticks. Within a tick come wakes, ends, begins, hits, breaks, then
/// the other events of bodies, each kind in the order of the slots.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The tick in which it happened.
    pub tick: u64,
    /// What it was.
    pub kind: EventKind,
}

impl Event {
    /// The world of a batch that it happened in. None if it is about all of them.
    pub fn world(&self) -> Option<u32> {
        use EventKind::*;
        match self.kind {
            ContactBegin(a, _) | ContactEnd(a, _) | SensorBegin(a, _) | SensorEnd(a, _) | Hit(self::Hit { a, .. }) => {
                Some(a.body.world)
            }
            Sleep(body) | Wake(body) | Removed(body) | Frozen(body) => Some(body.world),
            JointBreak(joint) => Some(joint.world),
            HitsOmitted(_) | Rewind | TickSkipped => None,
        }
    }
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// Two shapes have come to touch, and one has [contact events](crate::Shape::contact_events).
    ContactBegin(ShapeInfo, ShapeInfo),
    /// They no longer do, for whatever reason: each begin gets exactly one end. Sleep is not an end.
    ContactEnd(ShapeInfo, ShapeInfo),
    /// The second shape has entered the first, which is a [sensor](crate::Shape::sensor).
    SensorBegin(ShapeInfo, ShapeInfo),
    /// It is no longer in it, for whatever reason.
    SensorEnd(ShapeInfo, ShapeInfo),
    /// Two shapes have struck, faster than the [threshold](crate::Shape::hit_events) of one.
    Hit(Hit),
    /// So many of the tick's hits were weaker than those that
    /// [`WorldConfig::strongest_hits`](crate::WorldConfig::strongest_hits) kept. If a tick has more hits than the
    /// device can list, all of them are omitted, with an [`Error::Limit`](crate::Error::Limit).
    HitsOmitted(u32),
    /// A joint has borne more than its [break force](crate::Joint::break_force) or torque. As for a body that is
    /// [`Removed`](Self::Removed), edits to it are accepted for some ticks more, and do nothing.
    JointBreak(JointInfo),
    /// A body has fallen asleep, in a world with [`sleep_events`](crate::WorldConfig::sleep_events).
    Sleep(BodyInfo),
    /// A body has woken, likewise.
    Wake(BodyInfo),
    /// A kill box or its lifetime has removed a body. For [`MAX_TICKS_IN_FLIGHT`](crate::World::MAX_TICKS_IN_FLIGHT)
    /// more ticks an edit to it is accepted and does nothing. Its id is then stale, and its slot is free.
    Removed(BodyInfo),
    /// A body's velocity or acceleration has overflowed, or it has left the range of positions. It stands
    /// still as an obstacle until [`BodyMut::set_position`](crate::BodyMut::set_position) thaws it.
    Frozen(BodyInfo),
    /// The world was [rolled back](crate::World::rollback) or [restored](crate::World::restore). Every event
    /// before this one whose tick is this one's or later is void. After a restore, ends and begins may follow
    /// that make up the difference to the snapshot. The tick is 0 if the snapshot is from another run, and lies too
    /// far back for that difference to be known.
    Rewind,
    /// The tick needed more pairs, triangles or manifolds than the device can hold. Its edits took effect, but nothing
    /// moved. This comes before the tick's other events: see [`World::poll`](crate::World::poll).
    TickSkipped,
}

/// A body in an event. It holds good even if the body has since been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct BodyInfo {
    /// Its id.
    pub id: BodyId,
    /// Your number for it.
    pub user_data: u64,
    /// Which world of a batch it is in.
    #[serde(default)]
    pub world: u32,
}

/// A joint in an event. It holds good even if the joint has since been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct JointInfo {
    /// Its id.
    pub id: JointId,
    /// Your number for it.
    pub user_data: u64,
    /// Which world of a batch it is in.
    #[serde(default)]
    pub world: u32,
}

/// A shape in an event or in the answer to a query. It holds good even if the shape has since been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct ShapeInfo {
    /// Its id.
    pub id: ShapeId,
    /// Your number for it.
    pub user_data: u64,
    /// Your number for its material.
    pub material_tag: u32,
    /// The body that it belongs to.
    pub body: BodyInfo,
}

/// An impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The shape with the lower index.
    pub a: ShapeInfo,
    /// The other.
    pub b: ShapeInfo,
    /// Where they met.
    pub point: DVec3,
    /// From `a` to `b`.
    pub normal: Vec3,
    /// How fast they were closing along the normal, in m/s.
    pub speed: f32,
    /// What passed between them along the normal in the tick, rebound included, in N·s.
    pub impulse: f32,
    /// If one shape is a mesh or a height field, the triangle that was struck. The shape's
    /// [`material_tag`](ShapeInfo::material_tag) is then that triangle's, if it has its own.
    pub triangle: Option<u32>,
}

/// Two shapes that touch now, from [`World::contacts`](crate::World::contacts). A shape may touch a mesh or a
/// height field in several places that face different ways, and then has one of these for each.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// The shape with the lower index.
    pub a: ShapeInfo,
    /// The other.
    pub b: ShapeInfo,
    /// The tick that it was measured in, which for sleepers is their last.
    pub tick: u64,
    /// From `a` to `b`.
    pub normal: Vec3,
    /// The force of friction on `b`, in newtons.
    pub friction: Vec3,
    /// As in [`Hit::triangle`]: the deepest of those that bear it.
    pub triangle: Option<u32>,
    pub(crate) points: [ContactPoint; 4],
    pub(crate) point_count: usize,
}

/// One of a [`Contact`]'s points.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where it was as the tick began.
    pub position: DVec3,
    /// The force on `b` along the normal, in newtons, as a mean over the tick.
    pub force: f32,
}

impl Contact {
    /// In a planar world shapes are prisms, which touch at both ends of an edge.
    pub(crate) fn flatten(&mut self, tolerance: f64) {
        let solid = self.points;
        for point in &solid[..std::mem::take(&mut self.point_count)] {
            let position = point.position.with_z(0.0);
            match self.points[..self.point_count].iter_mut().find(|known| known.position.distance(position) < tolerance)
            {
                Some(known) => known.force += point.force,
                None => {
                    self.points[self.point_count] = ContactPoint { position, ..*point };
                    self.point_count += 1;
                }
            }
        }
    }
    /// From one to four points.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.point_count]
    }

    /// The whole force on `b`, in newtons.
    pub fn force(&self) -> Vec3 {
        self.friction + self.normal * self.points().iter().map(|point| point.force).sum::<f32>()
    }
}
