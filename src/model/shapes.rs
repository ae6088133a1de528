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
        // What a pair is made by: it has to be made again if any of this changes.
        let pairing = |s: &Shape| (self.form_of(s).kind, s.category, s.mask, s.is_sensor, s.has_contact_events);
        self.resend_shape(slot, if pairing(&old) == pairing(&shape) { 0 } else { PROXY_FRESH });
        let weight =
            |shape: &Shape| (shape.geometry, shape.position, shape.rotation, shape.material.density, shape.is_sensor);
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
        self.bury_shape(slot);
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
        self.touch_shape(slot);
    }

    fn count_shape(&mut self, shape: &Shape, by: i32) {
        let geometry = &mut self.geometries.arena[shape.geometry.index()];
        geometry.users = geometry.users.wrapping_add_signed(by);
        self.tally.count_shape(&geometry.form, shape, by);
    }

    pub(super) fn mass_of_shape(&self, slot: u32) -> Mass {
        let shape = &self.shapes[slot].shape;
        let density = if shape.is_sensor { 0.0 } else { shape.material.density };
        self.form_of(shape).mass.scaled(density.into()).placed(shape.position, shape.rotation)
    }

    /// From a point of its body to its furthest. A sensor counts for nothing.
    pub(super) fn reach_of_shape(&self, slot: u32, from: glam::Vec3) -> f32 {
        let shape = &self.shapes[slot].shape;
        let form = self.form_of(shape);
        f32::from(!shape.is_sensor)
            * (from.distance(shape.position + shape.rotation * form.center) + form.outer_radius())
    }

    pub fn set_streaming(&mut self, body: u32, streams: bool) {
        let streamed = std::mem::replace(&mut self.bodies[body].streams_contacts, streams);
        if streamed != streams {
            self.tally.streaming_bodies = self.tally.streaming_bodies + u32::from(streams) - u32::from(streamed);
            self.resend_shapes_of(body, 0);
        }
    }

    /// All zero for an empty slot, or a shape of a disabled body.
    pub(super) fn gpu_shape(&self, slot: u32) -> layout::Shape {
        let Some(ShapeRecord { body, shape }) =
            self.shapes.get(slot).filter(|record| self.bodies[record.body].is_enabled)
        else {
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
            flags: u32::from(shape.is_sensor) * layout::SHAPE_SENSOR
                + u32::from(shape.has_contact_events) * layout::SHAPE_EVENTS
                + u32::from(self.bodies[*body].streams_contacts) * layout::SHAPE_WATCHED,
            surface_velocity: shape.surface_velocity,
            hit_speed: shape.hit_speed.unwrap_or(f32::MAX),
            category: shape.category,
            mask: shape.mask,
            group: self.filters.key_of(self.bodies[*body].group),
            ignored: self.filters.list_of(*body),
        }
    }
}
