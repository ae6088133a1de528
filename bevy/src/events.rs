//! Turning the world's events into messages, and into events for the observers of entities.

use bevy::ecs::message::Messages;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use talus_physics::{BodyId, EventKind, Hit, ShapeInfo};

use crate::hierarchy::{self, has};
use crate::talus_world::entity_of;
use crate::{CollidingEntities, CollisionEventsEnabled, Joint, Sensor, TalusWorld};

/// The two colliders of a collision, and their bodies. A shape that belongs to no entity is `Entity::PLACEHOLDER`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Collision {
    /// The collider that is at or below the event's entity.
    pub collider1: Entity,
    /// The collider that it has met.
    pub collider2: Entity,
    /// The body of the first.
    pub body1: Entity,
    /// The body of the second.
    pub body2: Entity,
    /// The ids of the two bodies, which tell the members of a crowd apart.
    pub body_ids: [BodyId; 2],
}

impl Collision {
    fn new(first: ShapeInfo, second: ShapeInfo) -> Self {
        Self {
            collider1: entity_of(first.user_data),
            collider2: entity_of(second.user_data),
            body1: entity_of(first.body.user_data),
            body2: entity_of(second.body.user_data),
            body_ids: [first.body.id, second.body.id],
        }
    }

    fn flipped(self) -> Self {
        let [first, second] = self.body_ids;
        let Self { collider1, collider2, body1, body2, .. } = self;
        Self { collider1: collider2, collider2: collider1, body1: body2, body2: body1, body_ids: [second, first] }
    }

    /// The same whichever collider comes first.
    fn in_order(self) -> Self {
        if (self.body_ids[0], self.collider1) <= (self.body_ids[1], self.collider2) { self } else { self.flipped() }
    }
}

/// Two colliders have begun to touch, or one has entered a [`Sensor`].
///
/// It is one message for the pair. It also goes to the observers of each side that is a sensor or has
/// [`CollisionEventsEnabled`]. It dereferences to its [`Collision`].
#[derive(Message, EntityEvent, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct CollisionStart {
    /// The entity that has asked for the event.
    pub entity: Entity,
    /// What has met.
    #[deref]
    pub collision: Collision,
}

/// Two colliders have ceased to touch. One follows each [`CollisionStart`], even if a collider has been despawned.
#[derive(Message, EntityEvent, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct CollisionEnd {
    /// The entity that has asked for the event.
    pub entity: Entity,
    /// What has parted.
    #[deref]
    pub collision: Collision,
}

/// Two colliders have struck each other at over 1 m/s. It is raised as a [`CollisionStart`] is, and suits sounds and
/// damage.
#[derive(Message, EntityEvent, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct CollisionHit {
    /// The entity that has asked for the event.
    pub entity: Entity,
    /// What has met.
    #[deref]
    pub collision: Collision,
    /// Where they met, in world space.
    pub point: Vec3,
    /// The unit normal from the first collider to the second.
    pub normal: Vec3,
    /// The speed at which they closed, in m/s.
    pub speed: f32,
    /// The impulse along the normal, in N·s.
    pub impulse: f32,
}

/// A [`Joint`] has passed its break force, and has been removed from its entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JointBroken {
    /// The joint's entity.
    pub entity: Entity,
}

/// Every event of the [`TalusWorld`], as Talus has raised it.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct TalusEvent(pub talus_physics::Event);

/// A pair of colliders that touch.
struct Touch {
    /// How many pairs of their shapes do.
    shape_pairs: u32,
    /// The entity that was told of the start for each collider, and so is told of the end.
    listeners: [Option<Entity>; 2],
}

/// The touches, by their collisions [in order](Collision::in_order).
#[derive(Default)]
pub struct Touches(HashMap<Collision, Touch>);

pub fn plugin(app: &mut App) {
    app.add_message::<CollisionStart>()
        .add_message::<CollisionEnd>()
        .add_message::<CollisionHit>()
        .add_message::<JointBroken>()
        .add_message::<TalusEvent>();
}

pub fn raise(ecs: &mut World, mut touches: Local<Touches>) {
    let events = ecs.resource_mut::<TalusWorld>().drain_events();
    for event in events {
        ecs.resource_mut::<Messages<TalusEvent>>().write(TalusEvent(event));
        match event.kind {
            EventKind::ContactBegin(first, second) | EventKind::SensorBegin(first, second) => {
                start(ecs, &mut touches, Collision::new(first, second).in_order());
            }
            EventKind::ContactEnd(first, second) | EventKind::SensorEnd(first, second) => {
                end(ecs, &mut touches, Collision::new(first, second).in_order());
            }
            EventKind::Hit(hit) => strike(ecs, hit),
            EventKind::JointBreak(joint) => {
                let entity = entity_of(joint.user_data);
                let link = ecs.resource::<TalusWorld>().links.joints.get(&entity);
                if link.is_some_and(|link| link.id == joint.id) && has::<Joint>(ecs, entity) {
                    ecs.entity_mut(entity).remove::<Joint>();
                    ecs.write_message(JointBroken { entity });
                    ecs.trigger(JointBroken { entity });
                }
            }
            EventKind::Removed(body) => {
                let entity = entity_of(body.user_data);
                if ecs.resource::<TalusWorld>().links.body_id(entity) == Some(body.id) {
                    // An observer may have despawned it already.
                    let _ = ecs.try_despawn(entity);
                }
            }
            _ => {}
        }
        ecs.flush();
    }
}

fn listeners_of(ecs: &World, collision: Collision) -> [Option<Entity>; 2] {
    [collision.collider1, collision.collider2].map(|collider| {
        let body = hierarchy::body_above(ecs, collider);
        let asking = hierarchy::inherited::<CollisionEventsEnabled>(ecs, collider, body).map(|(entity, _)| entity);
        if has::<Sensor>(ecs, collider) { Some(collider) } else { asking }
    })
}

/// Writes one message, and triggers the event for each listener that still exists. `event` gets a listener, the
/// collision as that sees it, and whether that is flipped.
fn announce<E>(
    ecs: &mut World,
    collision: Collision,
    listeners: [Option<Entity>; 2],
    event: impl Fn(Entity, Collision, bool) -> E,
) where
    E: Message + for<'a> EntityEvent<Trigger<'a>: Default> + Copy,
{
    let first = listeners[0].map(|entity| event(entity, collision, false));
    let second = listeners[1].map(|entity| event(entity, collision.flipped(), true));
    ecs.write_message(first.or(second).unwrap_or_else(|| event(collision.collider1, collision, false)));
    // Where both colliders have one listener, as two members of a crowd do, it is told once.
    for event in first.into_iter().chain(second.filter(|_| listeners[0] != listeners[1])) {
        if ecs.get_entity(event.event_target()).is_ok() {
            ecs.trigger(event);
        }
    }
}

fn start(ecs: &mut World, touches: &mut Touches, collision: Collision) {
    let new_touch = || Touch { shape_pairs: 0, listeners: listeners_of(ecs, collision) };
    let touch = touches.0.entry(collision).or_insert_with(new_touch);
    touch.shape_pairs += 1;
    if touch.shape_pairs > 1 {
        return;
    }
    for (listener, other) in touch.listeners.into_iter().zip([collision.collider2, collision.collider1]) {
        if let Some(mut colliding) = listener.and_then(|listener| ecs.get_mut::<CollidingEntities>(listener)) {
            *colliding.counts.entry(other).or_default() += 1;
        }
    }
    announce(ecs, collision, touch.listeners, |entity, collision, _| CollisionStart { entity, collision });
}

fn end(ecs: &mut World, touches: &mut Touches, collision: Collision) {
    let Some(touch) = touches.0.get_mut(&collision) else { return };
    touch.shape_pairs -= 1;
    if touch.shape_pairs > 0 {
        return;
    }
    let listeners = touch.listeners;
    touches.0.remove(&collision);
    for (listener, other) in listeners.into_iter().zip([collision.collider2, collision.collider1]) {
        if let Some(mut colliding) = listener.and_then(|listener| ecs.get_mut::<CollidingEntities>(listener))
            && let Some(count) = colliding.counts.remove(&other).filter(|&count| count > 1)
        {
            colliding.counts.insert(other, count - 1);
        }
    }
    announce(ecs, collision, listeners, |entity, collision, _| CollisionEnd { entity, collision });
}

fn strike(ecs: &mut World, Hit { a, b, point, normal, speed, impulse, .. }: Hit) {
    let collision = Collision::new(a, b);
    announce(ecs, collision, listeners_of(ecs, collision), |entity, collision, is_flipped| {
        let normal = if is_flipped { -normal } else { normal };
        CollisionHit { entity, collision, point: point.as_vec3(), normal, speed, impulse }
    });
}
