//! Reading and editing one shape.

use glam::{Quat, Vec3};

use super::BodyRef;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, ShapeId};
use crate::base::math::{Aabb, Pose};
use crate::model::{Command, MixRule, Model, Shape};
use crate::shape::Convex;

/// A shape, from [`World::shape`](crate::World::shape). [`Shape`] describes the properties.
#[derive(Clone, Copy)]
pub struct ShapeRef<'a> {
    pub(super) model: &'a Model,
    pub(super) slot: u32,
}

impl ShapeRef<'_> {
    /// The shape's id.
    pub fn id(self) -> ShapeId {
        self.model.shapes().id_at(self.slot)
    }

    /// The body that the shape belongs to.
    pub fn body(self) -> BodyId {
        self.model.bodies().id_at(self.model.shapes()[self.slot].body)
    }

    /// The shape's definition, which can be used to make another like it.
    pub fn definition(self) -> Shape {
        self.model.shapes()[self.slot].shape
    }

    /// The shape's geometry.
    pub fn geometry(self) -> GeometryId {
        self.definition().geometry
    }

    /// The shape's position in its body's frame.
    pub fn position(self) -> Vec3 {
        self.definition().position
    }

    /// The shape's rotation in its body's frame.
    pub fn rotation(self) -> Quat {
        self.definition().rotation
    }

    pub(super) fn body_ref(&self) -> BodyRef<'_> {
        BodyRef { model: self.model, slot: self.model.shapes()[self.slot].body }
    }

    /// The pose of the shape's geometry in world space. This fails as [`BodyRef::pose`] does.
    pub fn world_pose(self) -> Result<Pose> {
        Ok(self.body_ref().pose()? * Pose::new(self.position(), self.rotation()))
    }

    /// The least axis-aligned box in world space that holds the shape. For a mesh or a height field it holds the
    /// shape's own box, and so may be larger. This fails as [`BodyRef::pose`] does.
    pub fn aabb(self) -> Result<Aabb> {
        Ok(self.aabb_at(self.body_ref().pose()?))
    }

    pub(super) fn aabb_at(self, body_pose: Pose) -> Aabb {
        let shape = self.definition();
        let cooked = self.model.cooked_of(&shape);
        let solid = if cooked.concave.is_some() {
            let (center, extent) = self.model.box_of(&shape);
            Convex::cuboid(body_pose * Pose::new(center, shape.rotation), extent)
        } else {
            Convex::new(cooked, body_pose * Pose::new(shape.position, shape.rotation))
        };
        solid.aabb().in_plane(self.model.cells().plane)
    }

    /// The shape's [scale](Shape::scale) along its own axes.
    pub fn scale(self) -> Vec3 {
        self.definition().scale
    }

    /// The direction from which the shape is solid, if it is a [one-way platform](Shape::one_way).
    pub fn one_way(self) -> Option<Vec3> {
        self.definition().one_way
    }

    /// The shape's density, in kg/m³.
    pub fn density(self) -> f32 {
        self.definition().material.density
    }

    /// The shape's coefficient of [friction](Shape::friction).
    pub fn friction(self) -> f32 {
        self.definition().material.friction
    }

    /// The shape's coefficient of [restitution](Shape::restitution).
    pub fn restitution(self) -> f32 {
        self.definition().material.restitution
    }

    /// The [rule](Shape::friction_rule) that the shape names for friction.
    pub fn friction_rule(self) -> Option<MixRule> {
        self.definition().material.friction_rule
    }

    /// The [rule](Shape::restitution_rule) that the shape names for restitution.
    pub fn restitution_rule(self) -> Option<MixRule> {
        self.definition().material.restitution_rule
    }

    /// The stiffness and the damping of the shape's [contact spring](Shape::contact_spring).
    pub fn contact_spring(self) -> Option<(f32, f32)> {
        self.definition().material.contact_spring.map(Into::into)
    }

    /// The shape's [rolling resistance](Shape::rolling_resistance).
    pub fn rolling_resistance(self) -> f32 {
        self.definition().material.rolling_resistance
    }

    /// The [velocity of the shape's surface](Shape::surface_velocity), in its body's frame.
    pub fn surface_velocity(self) -> Vec3 {
        self.definition().surface_velocity
    }

    /// The shape's [material tag](Shape::material_tag).
    pub fn material_tag(self) -> u32 {
        self.definition().material_tag
    }

    /// The shape's [category](Shape::category) bits.
    pub fn category(self) -> u32 {
        self.definition().category
    }

    /// The shape's [mask](Shape::mask) bits.
    pub fn mask(self) -> u32 {
        self.definition().mask
    }

    /// Whether the shape is a [sensor](Shape::sensor).
    pub fn is_sensor(self) -> bool {
        self.definition().is_sensor
    }

    /// Whether the shape raises [contact events](Shape::contact_events).
    pub fn has_contact_events(self) -> bool {
        self.definition().has_contact_events
    }

    /// The closing speed above which the shape raises [hits](Shape::hit_events), if it raises any.
    pub fn hit_threshold(self) -> Option<f32> {
        self.definition().hit_speed
    }

    /// The shape's [user data](Shape::user_data).
    pub fn user_data(self) -> u64 {
        self.definition().user_data
    }
}

/// A shape to edit, from [`World::shape_mut`](crate::World::shape_mut). The mass of its body is updated to match any
/// change.
pub struct ShapeMut<'a> {
    pub(super) model: &'a mut Model,
    pub(super) slot: u32,
}

impl ShapeMut<'_> {
    /// Gives read access to the shape.
    pub fn get(&self) -> ShapeRef<'_> {
        ShapeRef { model: self.model, slot: self.slot }
    }

    /// Replaces the shape's whole definition. The shape keeps its id and its body.
    pub fn set_definition(&mut self, shape: Shape) -> Result<()> {
        let shape = self.model.check_replacement(self.slot, shape)?;
        self.model.replace_shape(self.slot, shape);
        let id = self.get().id();
        self.model.note(|| Command::SetShape(id, Box::new(shape)));
        Ok(())
    }

    /// Sets the shape's geometry.
    pub fn set_geometry(&mut self, geometry: GeometryId) -> Result<()> {
        self.set_definition(Shape { geometry, ..self.get().definition() })
    }

    /// Sets the shape's position in its body's frame.
    pub fn set_position(&mut self, position: impl Into<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().at(position))
    }

    /// Sets the shape's rotation in its body's frame.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.set_definition(self.get().definition().rotation(rotation))
    }

    /// Sets the [scale](Shape::scale) of a mesh or a height field.
    pub fn set_scale(&mut self, scale: impl Into<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().scale(scale))
    }

    /// Makes the shape a [one-way platform](Shape::one_way), or with `None` solid from all sides.
    pub fn set_one_way(&mut self, direction: Option<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().one_way(direction))
    }

    /// Sets the shape's density, in kg/m³.
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.set_definition(self.get().definition().density(density))
    }

    /// Sets the shape's coefficient of [friction](Shape::friction).
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        self.set_definition(self.get().definition().friction(friction))
    }

    /// Sets the shape's coefficient of [restitution](Shape::restitution).
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        self.set_definition(self.get().definition().restitution(restitution))
    }

    /// Sets the [rule](Shape::friction_rule) that the shape names for friction.
    pub fn set_friction_rule(&mut self, rule: Option<MixRule>) -> Result<()> {
        self.set_definition(self.get().definition().friction_rule(rule))
    }

    /// Sets the [rule](Shape::restitution_rule) that the shape names for restitution.
    pub fn set_restitution_rule(&mut self, rule: Option<MixRule>) -> Result<()> {
        self.set_definition(self.get().definition().restitution_rule(rule))
    }

    /// Sets the stiffness and the damping of the shape's [contact spring](Shape::contact_spring), or with `None` takes
    /// it away.
    pub fn set_contact_spring(&mut self, spring: Option<(f32, f32)>) -> Result<()> {
        let rigid = self.get().definition().rigid_contacts();
        self.set_definition(spring.map_or(rigid, |(stiffness, damping)| rigid.contact_spring(stiffness, damping)))
    }

    /// Sets the shape's [rolling resistance](Shape::rolling_resistance).
    pub fn set_rolling_resistance(&mut self, resistance: f32) -> Result<()> {
        self.set_definition(self.get().definition().rolling_resistance(resistance))
    }

    /// Sets the [velocity of the shape's surface](Shape::surface_velocity), in its body's frame.
    pub fn set_surface_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().surface_velocity(velocity))
    }

    /// Sets the shape's [category](Shape::category) bits.
    pub fn set_category(&mut self, category: u32) -> Result<()> {
        self.set_definition(self.get().definition().category(category))
    }

    /// Sets the shape's [mask](Shape::mask) bits.
    pub fn set_mask(&mut self, mask: u32) -> Result<()> {
        self.set_definition(self.get().definition().mask(mask))
    }

    /// Sets whether the shape is a [sensor](Shape::sensor).
    pub fn set_sensor(&mut self, is_sensor: bool) -> Result<()> {
        self.set_definition(self.get().definition().sensor(is_sensor))
    }

    /// Sets whether the shape raises contact events. Switching them off raises an end for each contact that had begun.
    pub fn set_contact_events(&mut self, is_on: bool) -> Result<()> {
        self.set_definition(self.get().definition().contact_events(is_on))
    }

    /// Sets the closing speed above which the shape raises [hits](Shape::hit_events), or with `None` switches them off.
    pub fn set_hit_events(&mut self, threshold: Option<f32>) -> Result<()> {
        self.set_definition(self.get().definition().hit_events(threshold))
    }

    /// Sets the shape's [material tag](Shape::material_tag).
    pub fn set_material_tag(&mut self, tag: u32) {
        self.set_labels(tag, self.get().user_data());
    }

    /// Sets the shape's [user data](Shape::user_data).
    pub fn set_user_data(&mut self, user_data: u64) {
        self.set_labels(self.get().material_tag(), user_data);
    }

    pub(crate) fn set_labels(&mut self, material_tag: u32, user_data: u64) {
        let shape = self.get().id();
        self.model.set_shape_labels(self.slot, material_tag, user_data);
        self.model.note(|| Command::SetShapeLabels { shape, material_tag, user_data });
    }
}

impl std::fmt::Debug for ShapeRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ShapeRef").field("id", &self.id()).field("definition", &self.definition()).finish()
    }
}

impl std::fmt::Debug for ShapeMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ShapeMut").field(&self.get()).finish()
    }
}
