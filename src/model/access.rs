//! Read access to the model's parts.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::batch::{Batch, Orders};
use super::fields::Fields;
use super::geometries::{Geometries, GeometryRecord};
use super::joints::JointRecord;
use super::mirror::Mirror;
use super::shapes::ShapeRecord;
use super::{BodyRecord, Interface, Mirrored, Model};
use crate::base::arena::Arena;
use crate::base::id::{BodyId, GeometryId, JointId, ParticlesId, ShapeId};
use crate::base::math::Cells;
use crate::model::config::WorldConfig;

impl Model {
    pub fn cells(&self) -> Cells {
        self.cells
    }
    pub fn config(&self) -> &WorldConfig {
        &self.config
    }
    pub fn next_tick(&self) -> u64 {
        self.next_tick
    }
    pub fn selected_world(&self) -> u32 {
        self.selected
    }
    pub fn bodies(&self) -> &Arena<BodyId, BodyRecord> {
        &self.bodies
    }
    pub fn shapes(&self) -> &Arena<ShapeId, ShapeRecord> {
        &self.shapes
    }
    pub fn joints(&self) -> &Arena<JointId, JointRecord> {
        &self.joints.arena
    }
    pub fn geometries(&self) -> &Geometries {
        &self.geometries
    }
    pub fn particles(&self) -> &Arena<ParticlesId, crate::particles::Set> {
        &self.particles
    }
    pub fn particle_set_mut(&mut self, slot: u32) -> &mut crate::particles::Set {
        &mut self.particles[slot]
    }
    pub fn mirror(&self) -> &Mirror {
        &self.mirror
    }
    pub fn fields(&self) -> &Fields {
        &self.fields
    }
    pub fn batch(&self) -> &Batch {
        &self.batch
    }
    pub fn shapes_version(&self) -> u64 {
        self.shapes_version
    }
    pub fn is_journaling(&self) -> bool {
        self.journal.is_some()
    }
    pub fn has_lifetimes(&self) -> bool {
        self.lifecycle.has_expiries()
    }
}

impl std::ops::Deref for Geometries {
    type Target = Arena<GeometryId, GeometryRecord>;
    fn deref(&self) -> &Self::Target {
        &self.arena
    }
}

impl Mirror {
    pub fn body(&self, slot: u32) -> &Mirrored {
        &self.bodies[slot as usize]
    }
}

impl Fields {
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }
}

impl Batch {
    pub fn interface(&self) -> &Arc<Interface> {
        &self.interface
    }
    pub fn gravities(&self) -> &Arc<BTreeMap<u32, Vec3>> {
        &self.gravities
    }
    pub fn orders(&self) -> &Orders {
        &self.orders
    }
    pub fn has_starts(&self) -> bool {
        self.has_starts
    }
}
