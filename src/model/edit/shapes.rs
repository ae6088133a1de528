//! Adding, changing and removing shapes.

use glam::Vec3;

use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::{GeometryId, ShapeId};
use crate::model::parts::shapes::Surface;
use crate::model::{BatchFeatures, BodyType, Model, Shape};
use crate::schema::{ProxyFlags, ShapeKind};
use crate::shape::{CookedShape, Mass, MassOverride};

/// All that a shape's mass depends on.
fn mass_inputs(shape: &Shape) -> impl PartialEq {
    (shape.geometry, shape.position, shape.rotation, shape.material.density, shape.is_sensor)
}

impl Model {
    /// Checks a shape for a body of the given type.
    pub fn check_shape(&self, shape: Shape, body_type: BodyType) -> Result<Shape> {
        self.geometries.slot_of(shape.geometry)?;
        let mut shape = shape.check()?;
        let plane = self.cells.plane;
        plane.vector("surface_velocity", shape.surface_velocity)?;
        shape.position = plane.vector("position", shape.position)?;
        shape.rotation = plane.rotation(shape.rotation)?;

        let cooked = self.cooked_of(&shape);
        self.check_shape_features(&shape, cooked)?;
        if shape.tire.is_some() && cooked.kind != ShapeKind::Revolved {
            return Err(check::invalid("a tyre's geometry", shape.geometry, "a cylinder"));
        }
        if cooked.concave.is_some() {
            if body_type == BodyType::Dynamic {
                return Err(Error::NotConvex { role: "on a dynamic body" });
            }
            if shape.is_sensor {
                return Err(Error::NotConvex { role: "a sensor" });
            }
            check::local("the scaled geometry's corner", (cooked.center.abs() + cooked.extent) * shape.scale)?;
        } else if shape.scale != Vec3::ONE {
            let requirement = "1 for a convex geometry: make another of that size";
            return Err(check::invalid("scale", shape.scale.to_array(), requirement));
        }
        Ok(shape)
    }

    fn check_shape_features(&self, shape: &Shape, cooked: &CookedShape) -> Result<()> {
        let declared = self.config.batch_features;
        if declared.is_all() {
            return Ok(());
        }
        declared.allow(BatchFeatures::CURVED_SHAPES, "a cylinder or a cone", cooked.kind == ShapeKind::Revolved)?;
        declared.allow(BatchFeatures::CONCAVE_SHAPES, "a mesh or a height field", cooked.concave.is_some())?;
        let Surface { has_restitution, has_extras } = Surface::of(shape, cooked);
        let what = "restitution, rolling resistance, a surface velocity, a tyre or a contact spring";
        declared.allow(BatchFeatures::SURFACES, what, has_restitution || has_extras)
    }

    pub fn add_shape(&mut self, body: u32, shape: Shape) -> ShapeId {
        self.bodies.invalidate_mass(body);
        self.insert_shape(body, shape)
    }

    /// Adds a shape, and leaves its body's mass as it is.
    pub(super) fn insert_shape(&mut self, body: u32, shape: Shape) -> ShapeId {
        let old_slot_count = self.shapes.slot_count();
        let id = self.shapes.add(self.world_of(body), body, shape, self.geometries.cooked(shape.geometry));
        // The tree has a leaf for every slot, and a batch gains a slot for every world at once.
        for slot in old_slot_count..self.shapes.slot_count() {
            self.resend_shape(slot, ProxyFlags::FRESH);
        }
        self.geometries.add_user(shape.geometry, id.index());
        self.relabel(id.index());
        self.resend_shape(id.index(), ProxyFlags::FRESH);
        id
    }

    /// Checks a new definition for a shape. That of a whole or a piece keeps all that its mass depends on.
    pub fn check_replacement(&self, slot: u32, shape: Shape) -> Result<Shape> {
        let record = &self.shapes[slot];
        let shape = self.check_shape(shape, self.bodies[record.body].body_type)?;
        if mass_inputs(&shape) != mass_inputs(&record.shape) || shape.tire != record.shape.tire {
            self.check_unbreakable(record.body, "a change of a shape's geometry, place, density or kind")?;
        }
        Ok(shape)
    }

    /// The shapes of a whole's pieces change along with its outline.
    pub fn replace_shape(&mut self, slot: u32, shape: Shape) {
        for piece in self.breakables.pieces_of(self.shapes[slot].body).to_vec() {
            if let Some(piece_shape) = self.shapes.first_of(piece) {
                self.replace_shape(piece_shape, Shape { geometry: self.shapes[piece_shape].shape.geometry, ..shape });
            }
        }
        let old = self.shapes[slot].shape;
        self.shapes.replace(slot, self.geometries.cooked(old.geometry), shape, self.geometries.cooked(shape.geometry));
        self.release_geometry(old.geometry, slot);
        self.geometries.add_user(shape.geometry, slot);
        self.relabel(slot);

        // The broad phase decides a pair by these values, so the shape's pairs are found afresh if any of them changes.
        let pairing = |shape: &Shape| {
            (self.cooked_of(shape).kind, shape.category, shape.mask, shape.is_sensor, shape.has_contact_events)
        };
        let flags = ProxyFlags::FRESH.when(pairing(&old) != pairing(&shape));
        self.resend_shape(slot, flags);

        if mass_inputs(&old) != mass_inputs(&shape) {
            self.bodies.invalidate_mass(self.shapes[slot].body);
        }
        self.geometries.remove_if_unused_orphan(old.geometry);
    }

    pub fn set_shape_labels(&mut self, slot: u32, material_tag: u32, user_data: u64) {
        self.shapes.set_labels(slot, material_tag, user_data);
        self.relabel(slot);
    }

    pub fn remove_shape(&mut self, slot: u32) {
        self.bodies.invalidate_mass(self.shapes[slot].body);
        self.discard_shape(slot);
    }

    /// Removes all the shapes of a body that is itself being removed.
    pub(super) fn remove_shapes_of(&mut self, body: u32) {
        while let Some(slot) = self.shapes.first_of(body) {
            self.discard_shape(slot);
        }
    }

    /// Removes a shape, and leaves its body's mass as it is.
    fn discard_shape(&mut self, slot: u32) {
        let geometry = self.shapes[slot].shape.geometry;
        self.labels.removed.insert(slot, self.next_tick, self.shape_info(slot));
        self.shapes.remove(slot, self.geometries.cooked(geometry));
        self.release_geometry(geometry, slot);
        self.geometries.remove_if_unused_orphan(geometry);
        self.resend_shape(slot, ProxyFlags::FRESH);
    }

    /// Notes that the shape in `slot` no longer uses a geometry.
    fn release_geometry(&mut self, geometry: GeometryId, slot: u32) {
        // Ticks in flight may still report triangles of a concave shape, whose material tags then have to be looked up.
        if let Some(concave) = &self.geometries.cooked(geometry).concave {
            self.tombstones.concave_shapes.insert(slot, self.next_tick, concave.clone());
        }
        self.geometries.remove_user(geometry, slot);
    }

    /// Has the next tick upload a slot as edited, with `flags` added to its proxy.
    fn resend_shape(&mut self, slot: u32, flags: ProxyFlags) {
        self.shapes.queue_upload(slot, flags | ProxyFlags::EDITED);
        self.query_tree.invalidate_shape(slot);
    }

    /// Does as `resend_shape` for each of a body's shapes, and for those of its pieces.
    pub(super) fn resend_shapes_of(&mut self, body: u32, flags: ProxyFlags) {
        for &body in self.breakables.pieces_of(body).iter().chain([&body]) {
            self.shapes.queue_uploads_of(body, flags | ProxyFlags::EDITED);
            self.query_tree.invalidate_body(&self.shapes, body);
        }
    }

    pub fn cooked_of(&self, shape: &Shape) -> &CookedShape {
        self.geometries.cooked(shape.geometry)
    }

    /// The box around a shape's core: its centre in the body's frame, and half its size along the shape's own axes.
    pub fn box_of(&self, shape: &Shape) -> (Vec3, Vec3) {
        let cooked = self.cooked_of(shape);
        (shape.position + shape.rotation * (cooked.center * shape.scale), cooked.extent * shape.scale.abs())
    }

    /// The mass of a body that has these shapes.
    pub(super) fn total_mass<'a>(&self, shapes: impl Iterator<Item = &'a Shape> + Clone, by: MassOverride) -> Mass {
        Mass::total(shapes.map(|shape| self.mass_of_shape(shape))).overridden(by)
    }

    /// An upper bound on the distance from a body's centre of mass to any point of its shapes.
    pub(super) fn reach_of<'a>(&self, shapes: impl Iterator<Item = &'a Shape>, mass: Mass) -> f32 {
        shapes.map(|shape| self.reach_of_shape(shape, mass.center.as_vec3())).fold(0.0, f32::max)
    }

    fn mass_of_shape(&self, shape: &Shape) -> Mass {
        let density = if shape.is_sensor { 0.0 } else { shape.material.density };
        self.cooked_of(shape).mass.scaled(density.into()).placed(shape.position, shape.rotation)
    }

    /// An upper bound on the distance from a point in the body's frame to any point of a shape. A sensor gives zero.
    fn reach_of_shape(&self, shape: &Shape, from: Vec3) -> f32 {
        if shape.is_sensor {
            return 0.0;
        }
        let (center, extent) = self.box_of(shape);
        from.distance(center) + extent.length() + self.cooked_of(shape).radius
    }
}
