//! Making, changing and removing the shapes of a collider.

use bevy::prelude::*;
use talus_physics::{BodyId, GeometryId, Result, Shape, ShapeId};

use super::geometries::{Key, Part};
use super::watch_transforms;
use crate::TalusWorld;
use crate::components::*;
use crate::hierarchy::{self, has, inherited, live};
use crate::talus_world::report;

pub struct ColliderLink {
    body: BodyId,
    pub shapes: Vec<ShapeId>,
    key: Key,
    settings: ShapeSettings,
}

/// A collider, as the components at and above it give it.
#[derive(Clone, PartialEq)]
pub struct ShapeSettings {
    entity: Entity,
    collider: Collider,
    /// How it is cut, if its body is breakable.
    breakable: Option<Breakable>,
    /// Where it is in its body.
    pub transform: Transform,
    friction: Option<f32>,
    restitution: f32,
    rolling_resistance: f32,
    density: Option<f32>,
    layers: CollisionLayers,
    is_sensor: bool,
    has_events: bool,
}

impl ShapeSettings {
    /// `entity` has to have a `Collider`.
    pub fn of(ecs: &World, entity: Entity, body: Entity, breakable: Option<Breakable>) -> Self {
        // A collider that is a static body of its own inherits from all its ancestors.
        let top = hierarchy::body_above(ecs, entity);
        let transform = if entity == body {
            Transform::from_scale(hierarchy::global(ecs, entity).scale)
        } else {
            hierarchy::split(hierarchy::in_body(ecs, entity, body))
        };
        Self {
            entity,
            collider: ecs.get::<Collider>(entity).expect("the caller has found a collider").clone(),
            breakable,
            transform,
            friction: inherited::<Friction>(ecs, entity, top).map(|(_, friction)| friction.0),
            restitution: inherited::<Restitution>(ecs, entity, top).map_or(0.0, |(_, restitution)| restitution.0),
            rolling_resistance: inherited::<RollingResistance>(ecs, entity, top).map_or(0.0, |(_, rolling)| rolling.0),
            density: inherited::<ColliderDensity>(ecs, entity, top).map(|(_, density)| density.0),
            layers: inherited::<CollisionLayers>(ecs, entity, top).map(|(_, &layers)| layers).unwrap_or_default(),
            is_sensor: has::<Sensor>(ecs, entity),
            has_events: inherited::<CollisionEventsEnabled>(ecs, entity, top).is_some(),
        }
    }

    fn shape(&self, geometry: GeometryId, scale: Vec3) -> Shape {
        let mut shape = Shape::new(geometry)
            .at(self.transform.translation)
            .rotation(self.transform.rotation)
            .scale(scale)
            .restitution(self.restitution)
            .rolling_resistance(self.rolling_resistance)
            .category(self.layers.memberships)
            .mask(self.layers.filters)
            .sensor(self.is_sensor)
            .events(self.has_events)
            .user_data(self.entity.to_bits());
        if let Some(friction) = self.friction {
            shape = shape.friction(friction);
        }
        if let Some(density) = self.density {
            shape = shape.density(density);
        }
        shape
    }

    /// The collider's shapes, with the key of their geometries.
    pub fn shapes(&self, physics: &mut TalusWorld) -> Result<(Key, Vec<Shape>)> {
        if let Some(breakable) = &self.breakable {
            let (key, outline) = physics.links.geometries.fracture(
                &mut physics.world,
                &self.collider,
                self.transform.scale,
                breakable,
            )?;
            return Ok((key, vec![self.shape(outline, Vec3::ONE)]));
        }
        let (key, parts) = physics.links.geometries.parts(&mut physics.world, &self.collider, self.transform.scale)?;
        Ok((key, parts.into_iter().map(|(geometry, scale): Part| self.shape(geometry, scale)).collect()))
    }
}

/// Replaces some shapes of a body, in place where their number stays the same. If it fails, the old ones stay.
pub fn replace_shapes(
    world: &mut talus_physics::World,
    body: BodyId,
    old: &[ShapeId],
    new: &[Shape],
) -> Result<Vec<ShapeId>> {
    if old.len() == new.len() {
        for (&id, &shape) in old.iter().zip(new) {
            world.shape_mut(id)?.set_definition(shape)?;
        }
        return Ok(old.to_vec());
    }
    let ids = world.add_shapes(new.iter().map(|&shape| (body, shape)))?;
    world.remove_shapes(old)?;
    Ok(ids)
}

/// Whether an entity's collider is yet to be made from its mesh.
pub fn has_collider_coming(ecs: &World, entity: Entity) -> bool {
    #[cfg(feature = "mesh")]
    return has::<crate::ColliderConstructor>(ecs, entity);
    #[cfg(not(feature = "mesh"))]
    {
        let _ = (ecs, entity);
        false
    }
}

/// The entity and the id of the body that is to have an entity's collider as shapes.
fn wanted_body(ecs: &World, physics: &TalusWorld, entity: Entity) -> Option<(Entity, BodyId)> {
    live::<Collider>(ecs, entity)?;
    let body = hierarchy::body_above(ecs, entity).unwrap_or(entity);
    if body != entity && (has::<Crowd>(ecs, body) || breakable_of(physics, body).is_some()) {
        report(ecs, entity, "Collider", "a crowd or a breakable body has only the collider on its own entity");
        return None;
    }
    Some((body, physics.live_body(body)?))
}

fn breakable_of(physics: &TalusWorld, body: Entity) -> Option<Breakable> {
    physics.links.bodies.get(&body)?.breakable
}

pub fn sync(ecs: &mut World, physics: &mut TalusWorld, entity: Entity) {
    let wanted = wanted_body(ecs, physics, entity);
    let link = physics.links.colliders.get(&entity);
    let is_whole = |link: &ColliderLink| link.shapes.iter().all(|&id| physics.contains_shape(id));
    if link.is_some_and(|link| Some(link.body) != wanted.map(|(_, id)| id) || !is_whole(link)) {
        remove(physics, entity);
    }
    let Some((body, id)) = wanted else { return };
    if body != entity {
        watch_transforms(ecs, entity, !has::<GpuOnly>(ecs, body));
    }
    let settings = ShapeSettings::of(ecs, entity, body, breakable_of(physics, body));
    if physics.links.colliders.get(&entity).is_none_or(|link| link.settings != settings)
        && let Err(error) = send(physics, id, settings)
    {
        report(ecs, entity, "Collider", error);
    }
}

fn send(physics: &mut TalusWorld, body: BodyId, settings: ShapeSettings) -> Result<()> {
    let (key, shapes) = settings.shapes(physics)?;
    let TalusWorld { world, links } = physics;
    let old_shapes = match links.colliders.get(&settings.entity) {
        Some(link) => link.shapes.clone(),
        // A breakable body is made with its shape.
        None if settings.breakable.is_some() => world.body(body)?.shapes().collect(),
        None => Vec::new(),
    };
    let shapes = replace_shapes(world, body, &old_shapes, &shapes)?;
    links.geometries.retain(&key);
    if let Some(old) = links.colliders.insert(settings.entity, ColliderLink { body, shapes, key, settings }) {
        links.geometries.release(&old.key);
    }
    Ok(())
}

fn remove(physics: &mut TalusWorld, entity: Entity) {
    let Some(link) = physics.links.colliders.remove(&entity) else { return };
    for id in link.shapes {
        // A shape has gone already if its body has.
        let _ = physics.world.remove_shape(id);
    }
    physics.links.geometries.release(&link.key);
}
