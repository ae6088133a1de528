//! The events, hits and contacts that a world reports.

use glam::{DVec3, Vec3};

use crate::base::id::{BodyId, FieldId, JointId, ParticlesId, ShapeId};

/// Something that happened, from [`World::drain_events`](crate::World::drain_events).
///
/// Each event arrives once, in the order of the ticks. Within a tick the wakes come first, then the ends, the begins,
/// the hits, the breaks, the other events of bodies, and the tears. The events of one kind are in the order of their
/// ids' indices.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The tick in which the event happened.
    pub tick: u64,
    /// What happened.
    pub kind: EventKind,
}

impl Event {
    /// The world of a batch that the event happened in, or `None` if it concerns all of them.
    pub fn world(&self) -> Option<u32> {
        use EventKind::*;
        match self.kind {
            ContactBegin(a, _) | ContactEnd(a, _) | SensorBegin(a, _) | SensorEnd(a, _) | Hit(self::Hit { a, .. }) => {
                Some(a.body.world)
            }
            Sleep(body) | Wake(body) | Removed(body) | Frozen(body) | Fracture(body) => Some(body.world),
            WaterEnter(body, _) | WaterLeave(body, _) => Some(body.world),
            JointBreak(joint) => Some(joint.world),
            Tear(tear) => Some(tear.world),
            HitsOmitted(_) | Rewind | TickSkipped => None,
        }
    }
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// Two shapes have come to touch, and one has [contact events](crate::Shape::contact_events).
    ContactBegin(ShapeInfo, ShapeInfo),
    /// Two shapes have ceased to touch, for whatever reason. Each begin gets exactly one end. Falling asleep is not an
    /// end.
    ContactEnd(ShapeInfo, ShapeInfo),
    /// The second shape has entered the first, which is a [sensor](crate::Shape::sensor).
    SensorBegin(ShapeInfo, ShapeInfo),
    /// The second shape is no longer in the first, which is a sensor, for whatever reason.
    SensorEnd(ShapeInfo, ShapeInfo),
    /// Two shapes have struck each other, faster than the [threshold](crate::Shape::hit_events) of one of them.
    Hit(Hit),
    /// This many of the tick's hits were dropped, because they were weaker than those that
    /// [`WorldConfig::strongest_hits`](crate::WorldConfig::strongest_hits) kept. If a tick has more hits than the
    /// device can list, all of them are omitted, with an [`Error::Limit`](crate::Error::Limit).
    HitsOmitted(u32),
    /// A joint has broken, because it bore more than its [break force](crate::Joint::break_force) or torque. Edits to
    /// it are accepted for some ticks more and do nothing, as for a body that is [`Removed`](Self::Removed).
    JointBreak(JointInfo),
    /// A body has fallen asleep, in a world with [`sleep_events`](crate::WorldConfig::sleep_events).
    Sleep(BodyInfo),
    /// A body has woken, in a world with [`sleep_events`](crate::WorldConfig::sleep_events).
    Wake(BodyInfo),
    /// A kill region or the end of its lifetime has removed a body. For
    /// [`MAX_TICKS_IN_FLIGHT`](crate::World::MAX_TICKS_IN_FLIGHT) more ticks an edit to the body is accepted and does
    /// nothing. Its id is then stale, and its slot is free.
    Removed(BodyInfo),
    /// A body's velocity or acceleration has overflowed, or it has left the range of positions. It stands
    /// still as an obstacle until [`BodyMut::set_position`](crate::BodyMut::set_position) thaws it.
    Frozen(BodyInfo),
    /// The world was [rolled back](crate::World::rollback) or [restored](crate::World::restore). This cancels every
    /// earlier event whose tick is the same as this event's, or later. After a restore, ends and begins may follow that
    /// make up the difference to the snapshot. The tick is 0 if that difference is not known, which happens only if the
    /// snapshot is not from earlier in this run, and very many events have come since.
    Rewind,
    /// The tick needed more pairs, triangles or manifolds than the device can hold. Its edits took effect, but nothing
    /// moved. This comes before the tick's other events: see [`World::poll`](crate::World::poll).
    TickSkipped,
    /// Pieces have come away from each other in this [breakable](crate::Body::breakable) body, or in a fragment of it.
    /// It names the whole, once a tick. [`BodyRef::carrier`](crate::BodyRef::carrier) tells which pieces still hang
    /// together.
    Fracture(BodyInfo),
    /// A link of a fabric has [torn](crate::Fabric::tear_strain).
    Tear(Tear),
    /// Some part of a dynamic or kinematic body has gone into this [water](crate::Field::water). A body counts as in
    /// one water at a time.
    WaterEnter(BodyInfo, FieldId),
    /// The body is no longer in that water, for whatever reason. Each enter gets exactly one leave.
    WaterLeave(BodyInfo, FieldId),
}

/// A link that has torn. The values stay valid even if the fabric has since been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Tear {
    /// The fabric.
    pub set: ParticlesId,
    /// The particles at the two ends of the link, the lower first.
    pub particles: [u32; 2],
    /// The world of a batch that the fabric is in.
    pub world: u32,
}

/// A body that an event names. The values stay valid even if the body has since been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct BodyInfo {
    /// The body's id.
    pub id: BodyId,
    /// The body's [user data](crate::Body::user_data).
    pub user_data: u64,
    /// The world of a batch that the body is in.
    #[serde(default)]
    pub world: u32,
}

/// A joint that an event names. The values stay valid even if the joint has since been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct JointInfo {
    /// The joint's id.
    pub id: JointId,
    /// The joint's [user data](crate::Joint::user_data).
    pub user_data: u64,
    /// The world of a batch that the joint is in.
    #[serde(default)]
    pub world: u32,
}

/// A shape that an event or a query names. The values stay valid even if the shape has since been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct ShapeInfo {
    /// The shape's id.
    pub id: ShapeId,
    /// The shape's [user data](crate::Shape::user_data).
    pub user_data: u64,
    /// The shape's [material tag](crate::Shape::material_tag).
    pub material_tag: u32,
    /// The body that the shape belongs to.
    pub body: BodyInfo,
}

/// An impact between two shapes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The shape with the lower index.
    pub a: ShapeInfo,
    /// The shape with the higher index.
    pub b: ShapeInfo,
    /// Where the shapes met, in world space.
    pub point: DVec3,
    /// The unit normal, which points from `a` to `b`.
    pub normal: Vec3,
    /// How fast the shapes were closing along the normal, in m/s.
    pub speed: f32,
    /// The impulse between the shapes along the normal, in N·s. It is that of the whole tick, rebound included.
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
    /// The shape with the higher index.
    pub b: ShapeInfo,
    /// The tick in which the contact was measured. Between sleeping bodies, that is the last in which they were awake.
    pub tick: u64,
    /// The unit normal, which points from `a` to `b`.
    pub normal: Vec3,
    /// The force of friction on `b`, in newtons.
    pub friction: Vec3,
    /// If one shape is a mesh or a height field, the deepest of the triangles that bear the contact. It sets the
    /// material tag, as [`Hit::triangle`] does.
    pub triangle: Option<u32>,
    pub(crate) points: [ContactPoint; 4],
    pub(crate) point_count: usize,
}

/// One of a [`Contact`]'s points.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where the point was as the tick began, in world space.
    pub position: DVec3,
    /// The force on `b` along the normal, in newtons, as a mean over the tick.
    pub force: f32,
}

impl Contact {
    /// Projects the points onto the plane z = 0, and merges those that are then within `tolerance` of each other. The
    /// shapes of a planar world are prisms, so each point in the plane is found at both ends of an edge.
    pub(crate) fn flatten(&mut self, tolerance: f64) {
        let unflattened = self.points;
        let unflattened_count = std::mem::take(&mut self.point_count);
        for point in &unflattened[..unflattened_count] {
            let position = point.position.with_z(0.0);
            let kept = &mut self.points[..self.point_count];
            if let Some(same) = kept.iter_mut().find(|kept| kept.position.distance(position) < tolerance) {
                same.force += point.force;
            } else {
                self.points[self.point_count] = ContactPoint { position, ..*point };
                self.point_count += 1;
            }
        }
    }

    pub(crate) fn involves(&self, body: BodyId) -> bool {
        self.a.body.id == body || self.b.body.id == body
    }

    /// The contact's points, of which there are from one to four.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.point_count]
    }

    /// The whole force on `b`, in newtons.
    pub fn force(&self) -> Vec3 {
        self.friction + self.normal * self.points().iter().map(|point| point.force).sum::<f32>()
    }
}
