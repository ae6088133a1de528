//! A handle to one world of a batch.

use std::ops::{Deref, DerefMut};

use super::World;
use crate::base::error::Result;

impl World {
    /// A handle to one world of a batch. Calls that are made through it act as they do [`within`](Self::within) that
    /// world.
    ///
    /// ```
    /// # use talus_physics::*;
    /// let mut batch = World::headless(WorldConfig::default().with_worlds(4))?;
    /// let body = batch.in_world(3)?.add_body(Body::dynamic())?;
    /// assert_eq!(batch.body(body)?.world(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn in_world(&mut self, world: u32) -> Result<InWorld<'_>> {
        InWorld::new(self, world, Self::select)
    }
}

/// One world of a batch, from [`World::in_world`]. It dereferences to the batch, which is a [`World`] or a
/// [`planar::World`](crate::planar::World). What is added through it goes to its world, and its queries, rays and names
/// of groups are that world's. Steps, settings, events and lists such as [`World::bodies`] are still the whole batch's.
#[derive(Debug)]
#[must_use]
pub struct InWorld<'a, W = World> {
    batch: &'a mut W,
    index: u32,
    /// The world that was selected before, and is selected again when the handle is dropped.
    outer: u32,
    select: fn(&mut W, u32) -> Result<u32>,
}

impl<'a, W> InWorld<'a, W> {
    /// `select` selects a world of the batch, and returns the one that was selected before.
    pub(crate) fn new(batch: &'a mut W, index: u32, select: fn(&mut W, u32) -> Result<u32>) -> Result<Self> {
        let outer = select(batch, index)?;
        Ok(Self { batch, index, outer, select })
    }

    /// Which world of the batch this is.
    pub fn index(&self) -> u32 {
        self.index
    }
}

impl<W> Deref for InWorld<'_, W> {
    type Target = W;

    fn deref(&self) -> &W {
        self.batch
    }
}

impl<W> DerefMut for InWorld<'_, W> {
    fn deref_mut(&mut self) -> &mut W {
        self.batch
    }
}

impl<W> Drop for InWorld<'_, W> {
    fn drop(&mut self) {
        // This fails only if a snapshot with fewer worlds has been restored through the handle.
        _ = (self.select)(self.batch, self.outer);
    }
}
