//! What a game reads back, and the questions that it asks.

use glam::DVec3;

use super::World;
use crate::base::error::Result;
use crate::base::id::{BodyId, ShapeId};
use crate::model::event::{Contact, Event, ShapeInfo};
use crate::query::{Queries, Ray, RayBatch, RayBatchOptions};

impl World {
    /// Takes the events of every tick that has been taken in, oldest first. The iterator does not borrow the world, so
    /// you can edit the world as you go. With more than
    /// [`WorldConfig::max_event_backlog`](crate::WorldConfig::max_event_backlog) undrained events, stepping is refused.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let cube = world.add_geometry(Geometry::cuboid([1.0; 3]))?;
    /// let pit = Body::fixed().with(Shape::new(cube).sensor(true));
    /// world.add_bodies([pit.clone(), pit])?;
    /// world.add_body(Body::dynamic().with(Shape::new(cube)))?;
    /// world.step()?;
    /// for event in world.drain_events() {
    ///     let EventKind::SensorBegin(_, visitor) = event.kind else { continue };
    ///     // An earlier event may have removed the body already: here it is in two sensors at once.
    ///     if world.contains_body(visitor.body.id) {
    ///         world.remove_body(visitor.body.id)?;
    ///     }
    /// }
    /// assert_eq!(world.body_count(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> + use<> {
        self.model.drain_events()
    }

    /// Takes the mirrored bodies whose pose has changed since the last call, each once. These are the bodies that an
    /// ECS has to sync.
    pub fn drain_moved(&mut self) -> impl Iterator<Item = BodyId> + use<> {
        let slots = self.model.drain_moved();
        let ids: Vec<_> = slots.into_iter().map(|slot| self.model.bodies().id_at(slot)).collect();
        ids.into_iter()
    }

    /// The shapes that were in a sensor in the last tick that was taken in.
    pub fn sensor_contents(&self, sensor: ShapeId) -> Result<impl Iterator<Item = ShapeInfo>> {
        self.model.shapes().slot_of(sensor)?;
        Ok(self.model.readings().contents_of(sensor))
    }

    /// The contacts of the bodies that [stream them](crate::Body::stream_contacts), as of the last tick that was taken
    /// in. The contacts of sleeping bodies stay listed.
    pub fn contacts(&self) -> impl Iterator<Item = &Contact> {
        self.model.readings().contacts()
    }

    /// Those of the [`contacts`](Self::contacts) that a body has, in the order of the other bodies' indices. The body
    /// may be either side of each. This is a look-up, and does not go through the contacts of other bodies.
    ///
    /// A contact is listed only if one of its bodies [streams contacts](crate::Body::stream_contacts). For any other
    /// body there is [`touching`](Self::touching), which has no forces.
    pub fn contacts_of(&self, body: BodyId) -> Result<impl Iterator<Item = &Contact>> {
        let contacts = self.model.readings().contacts_of(self.body(body)?.slot, 0..=u32::MAX);
        Ok(contacts.filter(move |contact| contact.involves(body)))
    }

    /// Those of the [`contacts`](Self::contacts) that are between two bodies. Either body may be a contact's `a`.
    pub fn contacts_between(&self, a: BodyId, b: BodyId) -> Result<impl Iterator<Item = &Contact>> {
        let slot_a = self.body(a)?.slot;
        let slot_b = self.body(b)?.slot;
        let contacts = self.model.readings().contacts_of(slot_a, slot_b..=slot_b);
        Ok(contacts.filter(move |contact| contact.involves(a) && contact.involves(b)))
    }

    /// Gives access to ray casts, shape casts and overlap tests on the host's mirror of the bodies. The first call
    /// builds a tree, and later ones update it for what has moved.
    pub fn queries(&self) -> Queries<'_> {
        Queries::new(&self.model, self.finished_tick(), self.model.next_params().touch)
    }

    /// Casts rays on the GPU in the next tick that is recorded, against every enabled body, mirrored or not.
    #[doc(alias = "raycast")]
    pub fn cast_rays(&mut self, rays: &[Ray], options: RayBatchOptions) -> Result<RayBatch> {
        let batch = RayBatch::new(self.pipeline.gpu(), &self.model, rays, options)?;
        self.pipeline.features_mut().rays.push(batch.clone());
        Ok(batch)
    }

    /// Does as [`cast_rays`](Self::cast_rays) for the first `count` rays of a storage buffer, which a shader of your
    /// own may have written. Each is a `TalusRay` of [`WGSL`](crate::WGSL), whose position counts from `origin`.
    ///
    /// The host cannot check these, so a ray that `cast_rays` would refuse misses, with a distance of zero.
    ///
    /// The buffer is read when the tick runs, which a [stall](crate::StepStats::stalls) can put off. So keep it as it
    /// is until [`RayBatch::tick`] has been taken in, and do not destroy it before then.
    ///
    /// # Errors
    /// Fails if the buffer is too small, lacks the usage `STORAGE`, or cannot be bound on this device.
    ///
    /// # Panics
    /// wgpu may panic if the buffer comes from another [`wgpu::Instance`].
    pub fn cast_rays_from_buffer(
        &mut self,
        rays: &wgpu::Buffer,
        count: u32,
        origin: impl Into<DVec3>,
        options: RayBatchOptions,
    ) -> Result<RayBatch> {
        let batch = RayBatch::from_buffer(self.pipeline.gpu(), &self.model, rays, count, origin.into(), options)?;
        self.pipeline.features_mut().rays.push(batch.clone());
        Ok(batch)
    }
}
