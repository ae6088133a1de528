//! Adding, changing and removing shapes. Input is checked first, so that a change cannot fail halfway.

use glam::Vec3;

use super::shape_list::Links;
use super::{BodyType, Model, Shape};
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::ShapeId;
use crate::schema::{self, ProxyFlags, ShapeFlags};
use crate::shape::{CookedShape, Mass};

#[derive(Clone)]
pub struct ShapeRecord {
    pub body: u32,
    pub shape: Shape,
    pub links: Links,
}

impl Model {
    pub fn check_shape(&self, shape: Shape, body_type: BodyType) -> Result<Shape> {
        self.geometries.arena.slot_of(shape.geometry)?;
        let (shape, cooked, plane) = (shape.check()?, self.cooked_of(&shape), self.cells.plane);
        plane.vector("surface_velocity", shape.surface_velocity)?;
        let shape = shape.at(plane.vector("position", shape.position)?).rotation(plane.rotation(shape.rotation)?);
        match cooked.concave {
            Some(_) if body_type == BodyType::Dynamic => Err(Error::NotConvex { role: "on a dynamic body" }),
            Some(_) if shape.is_sensor => Err(Error::NotConvex { role: "a sensor" }),
            Some(_) => check::local("the scaled level's corner", (cooked.center.abs() + cooked.extent) * shape.scale)
                .map(|_| shape),
            None if shape.scale == Vec3::ONE => Ok(shape),
            None => Err(check::invalid(
                "scale",
                shape.scale.to_array(),
                "1 for a convex geometry: make another of that size",
            )),
        }
    }

    /// The centre, in its body, and half the size of the box around a shape's core.
    pub fn box_of(&self, shape: &Shape) -> (Vec3, Vec3) {
        let cooked = self.cooked_of(shape);
        (shape.position + shape.rotation * (cooked.center * shape.scale), cooked.extent * shape.scale.abs())
    }

    pub fn cooked_of(&self, shape: &Shape) -> &CookedShape {
        &self.geometries.arena[shape.geometry.index()].cooked
    }

    pub fn add_shape(&mut self, body: u32, shape: Shape) -> ShapeId {
        let old_slots = self.shapes.slot_count();
        let id = self.shapes.insert_in(self.world_of(body), ShapeRecord { body, shape, links: Links::UNLINKED });
        // The tree has a leaf for every slot, and a batch gains a slot for every world at once.
        (old_slots..self.shapes.slot_count()).for_each(|slot| self.resend_shape(slot, ProxyFlags::FRESH));
        self.link_shape(id.index());
        self.count_shape(id.index(), &shape, 1);
        self.resend_shape(id.index(), ProxyFlags::FRESH);
        self.mark_mass_stale(body);
        id
    }

    pub fn replace_shape(&mut self, slot: u32, shape: Shape) {
        let old = std::mem::replace(&mut self.shapes[slot].shape, shape);
        self.count_shape(slot, &old, -1);
        self.count_shape(slot, &shape, 1);
        // What a pair is made by: it has to be made again if any of this changes.
        let pairing = |s: &Shape| (self.cooked_of(s).kind, s.category, s.mask, s.is_sensor, s.has_contact_events);
        self.resend_shape(slot, ProxyFlags::FRESH.when(pairing(&old) != pairing(&shape)));
        let weight =
            |shape: &Shape| (shape.geometry, shape.position, shape.rotation, shape.material.density, shape.is_sensor);
        if weight(&old) != weight(&shape) {
            self.mark_mass_stale(self.shapes[slot].body);
        }
    }

    pub fn remove_shapes(&mut self, slots: &[u32]) {
        for &slot in slots {
            self.mark_mass_stale(self.shapes[slot].body);
            self.unlink_shape(slot);
            self.forget_shape(slot);
        }
    }

    /// Removes a shape, but not from its body's list.
    pub(super) fn forget_shape(&mut self, slot: u32) {
        self.bury_shape(slot);
        let record = self.shapes.remove(slot);
        self.count_shape(slot, &record.shape, -1);
        self.resend_shape(slot, ProxyFlags::FRESH);
    }

    pub fn resend_shapes_of(&mut self, body: u32, flags: ProxyFlags) {
        let mut shapes = self.bodies[body].shapes;
        while let Some(slot) = shapes.pop_front(&self.shapes) {
            self.resend_shape(slot, flags);
        }
    }

    fn resend_shape(&mut self, slot: u32, flags: ProxyFlags) {
        *self.changes.shapes.entry(slot).or_default() |= flags | ProxyFlags::EDITED;
        self.touch_shape(slot);
    }

    pub fn count_shape(&mut self, slot: u32, shape: &Shape, by: i32) {
        let geometry = &mut self.geometries.arena[shape.geometry.index()];
        match &geometry.cooked.concave {
            Some(_) if by > 0 => drop(geometry.placements.insert(slot)),
            Some(level) => {
                geometry.placements.remove(&slot);
                self.event_queue.levels.bury(slot, self.next_tick, level.clone());
            }
            None => {}
        }
        geometry.users = geometry.users.wrapping_add_signed(by);
        self.tally.count_shape(&geometry.cooked, shape, by);
    }

    pub(super) fn mass_of_shape(&self, slot: u32) -> Mass {
        let shape = &self.shapes[slot].shape;
        let density = if shape.is_sensor { 0.0 } else { shape.material.density };
        self.cooked_of(shape).mass.scaled(density.into()).placed(shape.position, shape.rotation)
    }

    /// From a point of its body to its furthest. A sensor counts for nothing.
    pub(super) fn reach_of_shape(&self, slot: u32, from: glam::Vec3) -> f32 {
        let shape = &self.shapes[slot].shape;
        let (center, extent) = self.box_of(shape);
        f32::from(!shape.is_sensor) * (from.distance(center) + extent.length() + self.cooked_of(shape).radius)
    }

    pub fn set_streaming(&mut self, body: u32, streams: bool) {
        if self.bodies[body].streams_contacts != streams {
            self.recount_body(body, |body| body.streams_contacts = streams);
            self.resend_shapes_of(body, ProxyFlags::empty());
        }
    }

    /// All zero for an empty slot, or a shape of a disabled body.
    pub fn gpu_shape(&self, slot: u32) -> schema::Shape {
        let Some(ShapeRecord { body, shape, .. }) =
            self.shapes.get(slot).filter(|record| self.bodies[record.body].is_enabled)
        else {
            return schema::Shape::default();
        };
        let geometry = &self.geometries.arena[shape.geometry.index()];
        let cooked = &geometry.cooked;
        let (position, extent) = self.box_of(shape);
        let packed =
            |unit: Vec3| u32::from_le_bytes(unit.extend(0.0).to_array().map(|part| (127.0 * part).round() as i8 as u8));
        schema::Shape {
            position,
            body: *body,
            rotation: (shape.rotation * cooked.rotation).to_array(),
            extent,
            radius: cooked.radius,
            kind: cooked.kind.into(),
            first_record: geometry.core.first,
            record_counts: geometry.core.size,
            inner_radius: cooked.inner_radius,
            friction: shape.material.friction,
            restitution: shape.material.restitution,
            rolling_resistance: shape.material.rolling_resistance,
            flags: ShapeFlags::SENSOR.when(shape.is_sensor)
                | ShapeFlags::EVENTS.when(shape.has_contact_events)
                | ShapeFlags::STREAMED.when(self.bodies[*body].streams_contacts),
            surface_velocity: shape.surface_velocity,
            hit_speed: shape.hit_speed.unwrap_or(f32::MAX),
            category: shape.category,
            mask: shape.mask,
            group: self.filters.key_of(self.bodies[*body].group),
            ignored: self.filters.list_of(*body),
            inner_center: shape.position + shape.rotation * cooked.mass.center.as_vec3(),
            one_way: shape.one_way.map_or(0, |direction| packed(direction.as_dvec3().normalize().as_vec3())),
            scale: shape.scale,
            ..schema::Shape::default()
        }
    }
}
