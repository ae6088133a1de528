//! A world in the plane.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use glam::{DVec2, Vec2};

use super::{Body, BodyMut, BodyRef, Fracture, Geometry, Joint, Pose, Queries, Shape, Touch, point, vector};
use crate::base::check;
use crate::base::clock::Frame;
use crate::base::error::{Error, Result};
use crate::base::id::{BodyId, GeometryId, JointId, ShapeId};
use crate::model::config::WorldConfig;
use crate::world::InWorld;

/// A 2D world. It dereferences to a planar [`World`](crate::World), and so has its other methods too. A world from a
/// snapshot or a scene converts with `try_into`.
#[derive(Debug)]
pub struct World(crate::world::World);

impl Deref for World {
    type Target = crate::world::World;

    fn deref(&self) -> &crate::world::World {
        &self.0
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut crate::world::World {
        &mut self.0
    }
}

impl From<World> for crate::world::World {
    fn from(World(mut world): World) -> Self {
        world.is_held_planar = false;
        world
    }
}

impl TryFrom<crate::world::World> for World {
    type Error = Error;

    fn try_from(mut world: crate::world::World) -> Result<Self> {
        check::within("planar", world.config().planar, true..=true)?;
        world.is_held_planar = true;
        Ok(Self(world))
    }
}

impl World {
    /// As [`crate::World::new`], with [`planar`](WorldConfig::planar) switched on.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, config: WorldConfig) -> Result<Self> {
        crate::world::World::new(device, queue, WorldConfig { planar: true, ..config })?.try_into()
    }

    /// As [`crate::World::headless`], with [`planar`](WorldConfig::planar) switched on.
    pub fn headless(config: WorldConfig) -> Result<Self> {
        crate::world::World::headless(WorldConfig { planar: true, ..config })?.try_into()
    }

    /// As [`crate::World::within`].
    pub fn within<T>(&mut self, world: u32, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        edit(&mut *self.in_world(world)?)
    }

    /// As [`crate::World::in_world`].
    pub fn in_world(&mut self, world: u32) -> Result<InWorld<'_, Self>> {
        InWorld::new(self, world, |batch, world| batch.0.select(world))
    }

    /// As [`crate::World::advance_with`].
    pub fn advance_with(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        elapsed: Duration,
        mut before_tick: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<Frame> {
        let frame = self.begin_frame(elapsed);
        for _ in 0..frame.steps {
            before_tick(self)?;
            self.record_step(encoder)?;
        }
        Ok(frame)
    }

    /// Changes [`WorldConfig::gravity`].
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        self.0.set_gravity(vector(gravity))
    }

    /// Adds a geometry for any number of shapes to share.
    pub fn add_geometry(&mut self, geometry: Geometry) -> Result<GeometryId> {
        self.0.add_geometry(geometry.0)
    }

    /// As [`crate::World::add_fracture`].
    pub fn add_fracture(&mut self, fracture: Fracture) -> Result<GeometryId> {
        self.0.add_fracture(fracture.0)
    }

    /// Adds a body with its shapes.
    pub fn add_body(&mut self, body: Body) -> Result<BodyId> {
        self.0.add_body(body.0)
    }

    /// Adds all of the bodies or, on an error, none.
    pub fn add_bodies(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<BodyId>> {
        self.0.add_bodies(bodies.into_iter().map(Into::into))
    }

    /// Adds a shape to a body, whose mass follows.
    pub fn add_shape(&mut self, body: BodyId, shape: Shape) -> Result<ShapeId> {
        self.0.add_shape(body, shape.0)
    }

    /// Adds a joint.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId> {
        self.0.add_joint(joint.0)
    }

    /// Adds all of the joints or, on an error, none.
    pub fn add_joints(&mut self, joints: impl IntoIterator<Item = Joint>) -> Result<Vec<JointId>> {
        self.0.add_joints(joints.into_iter().map(Into::into))
    }

    /// A body, to read.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        self.0.body(id).map(BodyRef)
    }

    /// A body, to edit.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        self.0.body_mut(id).map(BodyMut)
    }

    /// Every body, in the order of [`BodyId::index`].
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.0.bodies().map(BodyRef)
    }

    /// As [`crate::World::interpolated_poses`].
    pub fn interpolated_poses(&self) -> impl Iterator<Item = (BodyId, Pose)> {
        self.0.interpolated_poses().map(|(id, pose)| (id, pose.into()))
    }

    /// Queries on the mirror.
    pub fn queries(&self) -> Queries<'_> {
        Queries(self.0.queries())
    }

    /// As [`crate::World::touching`].
    pub fn touching(&self, body: BodyId) -> Result<Vec<Touch>> {
        Ok(self.0.touching(body)?.into_iter().map(Into::into).collect())
    }

    /// As [`crate::World::explode`].
    pub fn explode(&mut self, center: impl Into<DVec2>, radius: f32, impulse: f32) -> Result<()> {
        self.0.explode(point(center), radius, impulse)
    }
}
