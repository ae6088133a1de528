//! Adding, changing and removing shapes. Input is checked first, so that a change cannot fail halfway.

use super::{Model, Shape};
use crate::layout::{self, PROXY_EDITED, PROXY_FRESH};
use crate::shape::{Form, Mass};
use crate::{Result, ShapeId};

pub struct ShapeRecord {
    pub body: u32,
    pub shape: Shape,
}

impl Model {
    pub fn check_shape(&self, shape: Shape) -> Result<Shape> {
        self.geometries.arena.slot_of(shape.geometry)?;
        shape.check()
    }

    pub fn form_of(&self, shape: &Shape) -> &Form {
        &self.geometries.arena[shape.geometry.index()].form
    }

    pub fn add_shape(&mut self, body: u32, shape: Shape) -> ShapeId {
        let id = self.shapes.insert(ShapeRecord { body, shape });
        self.bodies[body].shapes.push(id.index());
        self.count_shape(&shape, 1);
        self.resend_shape(id.index(), PROXY_FRESH);
        self.mark_mass_stale(body);
        id
    }

    pub fn replace_shape(&mut self, slot: u32, shape: Shape) {
        let old = std::mem::replace(&mut self.shapes[slot].shape, shape);
        self.count_shape(&old, -1);
        self.count_shape(&shape, 1);
        // A pair's shapes are in the order of their kinds.
        let is_same_kind = self.form_of(&old).kind == self.form_of(&shape).kind;
        self.resend_shape(slot, if is_same_kind { 0 } else { PROXY_FRESH });
        let weight = |shape: &Shape| (shape.geometry, shape.position, shape.rotation, shape.material.density);
        if weight(&old) != weight(&shape) {
            self.mark_mass_stale(self.shapes[slot].body);
        }
    }

    pub fn remove_shapes(&mut self, slots: &[u32]) {
        let mut bodies: Vec<_> = slots.iter().map(|&slot| self.shapes[slot].body).collect();
        bodies.sort_unstable();
        bodies.dedup();
        slots.iter().for_each(|&slot| self.forget_shape(slot));
        for body in bodies {
            self.bodies[body].shapes.retain(|&slot| self.shapes.get(slot).is_some());
            self.mark_mass_stale(body);
        }
    }

    /// Removes a shape, but not from its body's list.
    pub(super) fn forget_shape(&mut self, slot: u32) {
        let record = self.shapes.remove(slot);
        self.count_shape(&record.shape, -1);
        self.resend_shape(slot, PROXY_FRESH);
    }

    pub fn resend_shapes_of(&mut self, body: u32, flags: u32) {
        for index in 0..self.bodies[body].shapes.len() {
            self.resend_shape(self.bodies[body].shapes[index], flags);
        }
    }

    fn resend_shape(&mut self, slot: u32, flags: u32) {
        *self.changes.shapes.entry(slot).or_default() |= flags | PROXY_EDITED;
    }

    fn count_shape(&mut self, shape: &Shape, by: i32) {
        let geometry = &mut self.geometries.arena[shape.geometry.index()];
        geometry.users = geometry.users.wrapping_add_signed(by);
        self.tally.count_shape(&geometry.form, &shape.material, by);
    }

    pub(super) fn mass_of_shape(&self, slot: u32) -> Mass {
        let shape = &self.shapes[slot].shape;
        self.form_of(shape).mass.scaled(shape.material.density.into()).placed(shape.position, shape.rotation)
    }

    /// All zero for an empty slot.
    pub(super) fn gpu_shape(&self, slot: u32) -> layout::Shape {
        let Some(ShapeRecord { body, shape }) = self.shapes.get(slot) else {
            return layout::Shape::default();
        };
        let geometry = &self.geometries.arena[shape.geometry.index()];
        let form = &geometry.form;
        layout::Shape {
            position: shape.position + shape.rotation * form.center,
            body: *body,
            rotation: (shape.rotation * form.rotation).to_array(),
            extent: form.extent,
            radius: form.radius,
            kind: form.kind,
            hull: geometry.core.first,
            hull_size: geometry.core.size,
            inner_radius: form.inner_radius,
            friction: shape.material.friction,
            restitution: shape.material.restitution,
            rolling_resistance: shape.material.rolling_resistance,
            ..layout::Shape::default()
        }
    }
}
