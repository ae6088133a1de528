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
/// It is one message for the pair. It also goes to the observers of a collider that is a sensor, and of each entity
/// from a collider up to its body that has [`CollisionEventsEnabled`].
///
/// It dereferences to its [`Collision`].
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

/// For each collider of a collision, the entities that are told of it, nearest first.
type Listeners = [Vec<Entity>; 2];

/// A pair of colliders that touch.
struct Touch {
    /// How many pairs of their shapes do.
    shape_pairs: u32,
    /// Those that were told of the start, and so are told of the end.
    listeners: Listeners,
    /// Those whose [`CollidingEntities`] have counted it.
    counters: Listeners,
}

/// The touches, by their collisions [in order](Collision::in_order).
#[derive(Resource, Default)]
struct Touches(HashMap<Collision, Touch>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Touches>()
        .add_observer(|on: On<Insert<CollidingEntities>>, mut commands: Commands| {
            let entity = on.entity;
            commands.queue(move |ecs: &mut World| count_touches_of(ecs, entity));
        })
        .add_message::<CollisionStart>()
        .add_message::<CollisionEnd>()
        .add_message::<CollisionHit>()
        .add_message::<JointBroken>()
        .add_message::<TalusEvent>();
}

pub fn raise(ecs: &mut World) {
    let events = ecs.resource_mut::<TalusWorld>().drain_events();
    for event in events {
        ecs.resource_mut::<Messages<TalusEvent>>().write(TalusEvent(event));
        match event.kind {
            EventKind::ContactBegin(first, second) | EventKind::SensorBegin(first, second) => {
                start(ecs, Collision::new(first, second).in_order());
            }
            EventKind::ContactEnd(first, second) | EventKind::SensorEnd(first, second) => {
                end(ecs, Collision::new(first, second).in_order());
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

/// The entities from a collider up to its body that have asked for its events.
fn listeners_of(ecs: &World, collision: Collision) -> Listeners {
    [collision.collider1, collision.collider2].map(|collider| {
        let body = hierarchy::body_above(ecs, collider);
        let mut listeners = Vec::new();
        for at in hierarchy::lineage(ecs, collider) {
            if has::<CollisionEventsEnabled>(ecs, at) || (at == collider && has::<Sensor>(ecs, at)) {
                listeners.push(at);
            }
            if Some(at) == body {
                break;
            }
        }
        listeners
    })
}

/// Writes one message, and triggers the event for each listener that still exists. `event` gets a listener, the
/// collision as that sees it, and whether that is flipped.
fn announce<E>(
    ecs: &mut World,
    collision: Collision,
    listeners: &Listeners,
    event: impl Fn(Entity, Collision, bool) -> E,
) where
    E: Message + for<'a> EntityEvent<Trigger<'a>: Default> + Copy,
{
    let [first, second] = listeners;
    // One that listens to both colliders, as a crowd does for two of its members, is told once.
    let second = second.iter().filter(|entity| !first.contains(entity));
    let mut events: Vec<_> = first.iter().map(|&entity| event(entity, collision, false)).collect();
    events.extend(second.map(|&entity| event(entity, collision.flipped(), true)));
    ecs.write_message(events.first().copied().unwrap_or_else(|| event(collision.collider1, collision, false)));
    for event in events {
        if ecs.get_entity(event.event_target()).is_ok() {
            ecs.trigger(event);
        }
    }
}

/// Adds one to the count of a collision in the [`CollidingEntities`] of its listeners, or takes one from it.
fn count(ecs: &mut World, collision: Collision, listeners: &Listeners, change: i32) {
    for (listeners, other) in listeners.iter().zip([collision.collider2, collision.collider1]) {
        for &listener in listeners {
            if let Some(mut colliding) = ecs.get_mut::<CollidingEntities>(listener) {
                let count = colliding.counts.remove(&other).unwrap_or(0).saturating_add_signed(change);
                colliding.counts.extend((count > 0).then_some((other, count)));
            }
        }
    }
}

/// Fills the [`CollidingEntities`] that an entity has been given with what touches it already.
fn count_touches_of(ecs: &mut World, entity: Entity) {
    let Some(TalusWorld { links, .. }) = ecs.get_resource::<TalusWorld>() else { return };
    let is_known =
        links.body_id(entity).is_some() || links.colliders.contains_key(&entity) || links.crowds.contains_key(&entity);
    if !is_known && !has::<Children>(ecs, entity) {
        return;
    }
    let Some(mut colliding) = ecs.get_mut::<CollidingEntities>(entity) else { return };
    colliding.counts.clear();
    let mut touches = std::mem::take(&mut *ecs.resource_mut::<Touches>());
    for (&collision, touch) in &mut touches.0 {
        let only_entity =
            listeners_of(ecs, collision).map(|side| Vec::from_iter(side.contains(&entity).then_some(entity)));
        count(ecs, collision, &only_entity, 1);
        for (counters, side) in touch.counters.iter_mut().zip(only_entity) {
            counters.retain(|&counter| counter != entity);
            counters.extend(side);
        }
    }
    ecs.insert_resource(touches);
}

fn start(ecs: &mut World, collision: Collision) {
    if let Some(touch) = ecs.resource_mut::<Touches>().0.get_mut(&collision) {
        touch.shape_pairs += 1;
        return;
    }
    let listeners = listeners_of(ecs, collision);
    let touch = Touch { shape_pairs: 1, listeners: listeners.clone(), counters: listeners.clone() };
    ecs.resource_mut::<Touches>().0.insert(collision, touch);
    count(ecs, collision, &listeners, 1);
    announce(ecs, collision, &listeners, |entity, collision, _| CollisionStart { entity, collision });
}

fn end(ecs: &mut World, collision: Collision) {
    let mut touches = ecs.resource_mut::<Touches>();
    let Some(mut touch) = touches.0.remove(&collision) else { return };
    touch.shape_pairs -= 1;
    if touch.shape_pairs > 0 {
        touches.0.insert(collision, touch);
        return;
    }
    count(ecs, collision, &touch.counters, -1);
    announce(ecs, collision, &touch.listeners, |entity, collision, _| CollisionEnd { entity, collision });
}

fn strike(ecs: &mut World, Hit { a, b, point, normal, speed, impulse, .. }: Hit) {
    let collision = Collision::new(a, b);
    announce(ecs, collision, &listeners_of(ecs, collision), |entity, collision, is_flipped| {
        let normal = if is_flipped { -normal } else { normal };
        CollisionHit { entity, collision, point: point.as_vec3(), normal, speed, impulse }
    });
}
