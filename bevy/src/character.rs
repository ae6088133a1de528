//! A character that walks, climbs steps and rides platforms.

use bevy::prelude::*;
use talus_physics::{CharacterConfig, Result};

use crate::hierarchy::{self, has, live};
use crate::sync::{Displacement, suspend_joints_of, watch_transforms};
use crate::talus_world::{entity_of, report};
use crate::{CollisionEventsEnabled, CollisionLayers, PhysicsClock, RigidBodyDisabled, TalusWorld};

/// Makes an entity a character: an upright capsule whose origin is at its feet. It needs no `RigidBody` or `Collider`.
///
/// The plugin writes its translation without waiting for the GPU's report, so a camera can hang from it. To write that
/// yourself is to teleport it. Its rotation is yours. It pushes [`GpuOnly`](crate::GpuOnly) bodies, but cannot stand on
/// them unless its config gives it a mass.
///
/// It follows [`CollisionLayers`], [`CollisionEventsEnabled`] and [`RigidBodyDisabled`], and can have joints and child
/// colliders. The other components of a body have no effect on it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_talus::prelude::*;
/// fn control(mut character: Single<&mut Character>) {
///     character.walk = Vec3::X * 4.0;
///     if character.is_grounded() {
///         character.jump(5.0);
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Character {
    /// The velocity over the ground that it tries to move at, in m/s and world axes.
    pub walk: Vec3,
    /// Whether it tries to crouch. It stands up again only where there is room.
    pub crouches: bool,
    config: Config,
    /// The speed of a jump that the next tick is to try.
    jump: Option<f32>,
    ground: Option<Entity>,
    bumps: Vec<Entity>,
    velocity: Vec3,
}

#[derive(Reflect, Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[reflect(opaque, Clone, Debug, Serialize, Deserialize)]
struct Config(CharacterConfig);

impl Character {
    /// A character with a size, a step height and layers other than the default's.
    pub fn new(config: CharacterConfig) -> Self {
        Self { config: Config(config), ..default() }
    }

    /// Has it leave the ground at a speed in the next tick, if it is on the ground then.
    pub fn jump(&mut self, speed: f32) {
        self.jump = Some(speed);
    }

    /// The collider that it stands on.
    pub fn ground(&self) -> Option<Entity> {
        self.ground
    }

    /// The colliders that it ran into in the last tick. Collision events do not tell of the static ones among them.
    pub fn bumps(&self) -> &[Entity] {
        &self.bumps
    }

    /// Whether it stands on anything.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The velocity with which it moved in the last tick, without that of any platform.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }
}

pub(crate) struct CharacterLink {
    pub character: talus_physics::Character,
    /// The `Transform` that the plugin last read or wrote.
    pub transform: Transform,
    config: CharacterConfig,
    has_events: bool,
    /// Whether its last step was refused, so that the fault has been logged.
    is_refused: bool,
}

/// The config of the character that an entity is to have.
fn config_of(ecs: &World, entity: Entity) -> Option<CharacterConfig> {
    let mut config = live::<Character>(ecs, entity).filter(|_| !has::<RigidBodyDisabled>(ecs, entity))?.config.0;
    if let Some(layers) = ecs.get::<CollisionLayers>(entity) {
        (config.category, config.mask) = (layers.memberships, layers.filters);
    }
    Some(config)
}

/// Makes, teleports or removes an entity's character. Returns whether it has made one.
pub(crate) fn sync(
    ecs: &mut World,
    physics: &mut TalusWorld,
    entity: Entity,
    is_replaced: bool,
    displacement: Displacement,
) -> bool {
    let config = config_of(ecs, entity);
    if physics.links.characters.get(&entity).is_some_and(|link| is_replaced || Some(link.config) != config)
        && let Some(link) = physics.links.characters.remove(&entity)
    {
        suspend_joints_of(physics, link.character.body());
        // The GPU may have removed its body already, as a field can.
        let _ = link.character.remove(physics);
    }
    let Some(config) = config else { return false };
    watch_transforms(ecs, entity, true);
    let is_new = !physics.links.characters.contains_key(&entity);
    if let Err(error) = send(ecs, physics, entity, config, displacement) {
        report(ecs, entity, "Character", error);
    }
    is_new
}

fn send(
    ecs: &World,
    physics: &mut TalusWorld,
    entity: Entity,
    config: CharacterConfig,
    displacement: Displacement,
) -> Result<()> {
    let TalusWorld { world, links } = physics;
    let transform = ecs.get::<Transform>(entity).copied().unwrap_or_default();
    let position = hierarchy::global(ecs, entity).translation;
    let is_new = !links.characters.contains_key(&entity);
    if is_new {
        let character = talus_physics::Character::new(world, config, position)?;
        world.body_mut(character.body())?.set_user_data(entity.to_bits());
        links.note_slots(entity, [character.body()]);
        links
            .characters
            .insert(entity, CharacterLink { character, transform, config, has_events: false, is_refused: false });
    }
    let Some(link) = links.characters.get_mut(&entity) else { return Ok(()) };

    let has_events = has::<CollisionEventsEnabled>(ecs, entity);
    let capsule = world.body(link.character.body())?.shapes().next();
    if let Some(capsule) = capsule.filter(|_| is_new || has_events != link.has_events) {
        let shape = world.shape(capsule)?.definition().events(has_events).user_data(entity.to_bits());
        world.shape_mut(capsule)?.set_definition(shape)?;
        link.has_events = has_events;
    }
    let old = std::mem::replace(&mut link.transform, transform);
    if !is_new && (displacement.is_inherited || old.translation != transform.translation) {
        link.character.teleport(world, position)?;
    }
    Ok(())
}

/// Moves every character through the tick that is about to be submitted.
pub(crate) fn step(
    mut characters: Query<(NameOrEntity, &mut Character, &Transform, Option<&ChildOf>)>,
    parents: Query<&GlobalTransform>,
    mut physics: ResMut<TalusWorld>,
    clock: Res<PhysicsClock>,
) {
    if !clock.is_ticking {
        return;
    }
    let TalusWorld { world, links } = &mut *physics;
    for (name, mut component, transform, parent) in &mut characters {
        let Some(link) = links.characters.get_mut(&name.entity) else { continue };
        let parent = parent.and_then(|parent| parents.get(parent.parent()).ok());
        let rotation = parent.map_or(Quat::IDENTITY, GlobalTransform::rotation) * transform.rotation;
        let stepped = step_one(world, &mut link.character, &mut component, rotation);
        if let Err(error) = &stepped
            && !link.is_refused
        {
            error!("Talus refuses the Character of entity {} (\"{name}\"): {error}", name.entity);
        }
        link.is_refused = stepped.is_err();
    }
}

fn step_one(
    world: &mut talus_physics::World,
    character: &mut talus_physics::Character,
    component: &mut Character,
    rotation: Quat,
) -> Result<()> {
    if component.crouches != character.is_crouching() {
        character.set_crouching(world, component.crouches)?;
    }
    if let Some(speed) = component.jump.take() {
        character.jump(speed)?;
    }
    // The body turns as the entity does about `up`, and takes any child colliders with it.
    character.set_heading(2.0 * rotation.xyz().dot(component.config.0.up).atan2(rotation.w))?;
    character.step(world, component.walk)?;
    component.ground = character.ground().map(|ground| entity_of(ground.shape.user_data));
    component.bumps = character.bumps().iter().map(|bump| entity_of(bump.shape.user_data)).collect();
    component.velocity = character.velocity();
    Ok(())
}

pub(crate) fn write_back(ecs: &mut World) {
    ecs.resource_scope(|ecs, mut physics: Mut<TalusWorld>| {
        let TalusWorld { world, links } = &mut *physics;
        for (&entity, link) in &mut links.characters {
            let position = link.character.drawn_pose(world).position.as_vec3();
            if let Some((translation, _)) = hierarchy::localized(ecs, entity, position, Quat::IDENTITY)
                && let Some(mut transform) = ecs.get_mut::<Transform>(entity)
            {
                link.transform = transform.with_translation(translation);
                transform.set_if_neq(link.transform);
            }
        }
    });
}
