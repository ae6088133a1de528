//! Reading and editing one shape.

use glam::{Quat, Vec3};

use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, ShapeId};
use crate::model::{Command, Model, Shape};

/// A shape, from [`World::shape`](crate::World::shape). [`Shape`] describes the properties.
#[derive(Clone, Copy)]
pub struct ShapeRef<'a> {
    pub(super) model: &'a Model,
    pub(super) slot: u32,
}

impl ShapeRef<'_> {
    /// Its id.
    pub fn id(self) -> ShapeId {
        self.model.shapes().id_at(self.slot)
    }

    /// The body that it belongs to.
    pub fn body(self) -> BodyId {
        self.model.bodies().id_at(self.model.shapes()[self.slot].body)
    }

    /// The definition of a shape like it.
    pub fn definition(self) -> Shape {
        self.model.shapes()[self.slot].shape
    }

    /// Its geometry.
    pub fn geometry(self) -> GeometryId {
        self.definition().geometry
    }

    /// Where it is in its body.
    pub fn position(self) -> Vec3 {
        self.definition().position
    }

    /// How it is turned in its body.
    pub fn rotation(self) -> Quat {
        self.definition().rotation
    }

    /// How it is stretched.
    pub fn scale(self) -> Vec3 {
        self.definition().scale
    }

    /// The direction from which it is solid, if only from one.
    pub fn one_way(self) -> Option<Vec3> {
        self.definition().one_way
    }

    /// Its density.
    pub fn density(self) -> f32 {
        self.definition().material.density
    }

    /// Its friction.
    pub fn friction(self) -> f32 {
        self.definition().material.friction
    }

    /// Its restitution.
    pub fn restitution(self) -> f32 {
        self.definition().material.restitution
    }

    /// Its rolling resistance.
    pub fn rolling_resistance(self) -> f32 {
        self.definition().material.rolling_resistance
    }

    /// The velocity of its surface.
    pub fn surface_velocity(self) -> Vec3 {
        self.definition().surface_velocity
    }

    /// Your number for its material.
    pub fn material_tag(self) -> u32 {
        self.definition().material_tag
    }

    /// Its category.
    pub fn category(self) -> u32 {
        self.definition().category
    }

    /// Its mask.
    pub fn mask(self) -> u32 {
        self.definition().mask
    }

    /// Whether it is a sensor.
    pub fn is_sensor(self) -> bool {
        self.definition().is_sensor
    }

    /// Whether it raises contact events.
    pub fn has_contact_events(self) -> bool {
        self.definition().has_contact_events
    }

    /// The speed over which it raises hits.
    pub fn hit_threshold(self) -> Option<f32> {
        self.definition().hit_speed
    }

    /// Your number.
    pub fn user_data(self) -> u64 {
        self.definition().user_data
    }
}

/// A shape to edit, from [`World::shape_mut`](crate::World::shape_mut). Its body's mass follows any change.
pub struct ShapeMut<'a> {
    pub(super) model: &'a mut Model,
    pub(super) slot: u32,
}

impl ShapeMut<'_> {
    /// The shape, to read.
    pub fn get(&self) -> ShapeRef<'_> {
        ShapeRef { model: self.model, slot: self.slot }
    }

    /// Changes all of it at once, keeping its id and its body.
    pub fn set_definition(&mut self, shape: Shape) -> Result<()> {
        let shape =
            self.model.check_shape(shape, self.model.bodies()[self.model.shapes()[self.slot].body].body_type)?;
        self.model.replace_shape(self.slot, shape);
        let id = self.get().id();
        self.model.note(|| Command::SetShape(id, Box::new(shape)));
        Ok(())
    }

    /// Sets its geometry.
    pub fn set_geometry(&mut self, geometry: GeometryId) -> Result<()> {
        self.set_definition(Shape { geometry, ..self.get().definition() })
    }

    /// Moves it within its body.
    pub fn set_position(&mut self, position: impl Into<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().at(position))
    }

    /// Turns it within its body.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.set_definition(self.get().definition().rotation(rotation))
    }

    /// Stretches it, if it is a mesh or a height field.
    pub fn set_scale(&mut self, scale: impl Into<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().scale(scale))
    }

    /// Sets the direction from which it is solid, or with `None` makes it so from all.
    pub fn set_one_way(&mut self, direction: Option<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().one_way(direction))
    }

    /// Sets its density.
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.set_definition(self.get().definition().density(density))
    }

    /// Sets its friction.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        self.set_definition(self.get().definition().friction(friction))
    }

    /// Sets its restitution.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        self.set_definition(self.get().definition().restitution(restitution))
    }

    /// Sets its rolling resistance.
    pub fn set_rolling_resistance(&mut self, resistance: f32) -> Result<()> {
        self.set_definition(self.get().definition().rolling_resistance(resistance))
    }

    /// Sets the velocity of its surface.
    pub fn set_surface_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        self.set_definition(self.get().definition().surface_velocity(velocity))
    }

    /// Sets its category.
    pub fn set_category(&mut self, category: u32) -> Result<()> {
        self.set_definition(self.get().definition().category(category))
    }

    /// Sets its mask.
    pub fn set_mask(&mut self, mask: u32) -> Result<()> {
        self.set_definition(self.get().definition().mask(mask))
    }

    /// Sets whether it is a sensor.
    pub fn set_sensor(&mut self, is_sensor: bool) -> Result<()> {
        self.set_definition(self.get().definition().sensor(is_sensor))
    }

    /// Sets whether it raises contact events. Switching them off ends its contacts.
    pub fn set_contact_events(&mut self, is_on: bool) -> Result<()> {
        self.set_definition(self.get().definition().contact_events(is_on))
    }

    /// Sets the speed over which it raises hits.
    pub fn set_hit_events(&mut self, threshold: Option<f32>) -> Result<()> {
        self.set_definition(self.get().definition().hit_events(threshold))
    }

    /// Sets your number for its material.
    pub fn set_material_tag(&mut self, tag: u32) {
        self.set_labels(tag, self.get().user_data());
    }

    /// Sets your number.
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
