//! The world's methods for taking and restoring snapshots, for shrinking by the same means, and for starting and
//! stopping a recording.

use std::any::Any;
use std::sync::Arc;

use super::state::State;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::ANY_TAG;
use crate::gpu::{Gpu, WaitMode};
use crate::model::Model;
use crate::model::config::WorldConfig;
use crate::persist::recording::Recording;
use crate::persist::snapshot::{Contents, Origin, Snapshot};
use crate::pipeline::Pipeline;
use crate::schema::library::library;
use crate::world::World;

impl World {
    /// Waits for every recorded tick, and copies the whole world to the host, with the edits that are queued.
    /// Undrained events, pending ray batches and pending reads of particles are no part of it.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        crate::gpu::block_on(self.snapshot_with(WaitMode::Block))
    }

    /// [`snapshot`](Self::snapshot) without blocking.
    pub async fn snapshot_async(&mut self) -> Result<Snapshot> {
        self.snapshot_with(WaitMode::Yield).await
    }

    pub(crate) async fn snapshot_with(&mut self, wait_mode: WaitMode) -> Result<Snapshot> {
        self.settle(wait_mode).await?;
        let contents = Contents {
            state: State::read(&self.pipeline, &self.model, wait_mode).await?,
            definitions: self.model.stored(),
        };
        self.model.note_snapshot(&contents.state.touching_pairs());
        Ok(Snapshot { origin: Origin::of(self.device()), contents: Arc::new(contents), tag: self.model.bodies().tag() })
    }

    /// A world that goes on from a snapshot, with the same ids and tick numbers. This is also the way back from a
    /// lost device. [`minimal_capacity`](WorldConfig::minimal_capacity) and [`profile`](WorldConfig::profile) take
    /// their defaults.
    pub fn from_snapshot(device: &wgpu::Device, queue: &wgpu::Queue, snapshot: &Snapshot) -> Result<Self> {
        Self::restored(Gpu::shared(device, queue, library())?, snapshot, snapshot.tag, WorldConfig::default())
    }

    /// Replaces the world's state with a snapshot's, and raises an [`EventKind::Rewind`](crate::EventKind::Rewind).
    /// Ticks in flight are cancelled, and no earlier tick can be rolled back to. Of its own settings the world keeps
    /// [`minimal_capacity`](WorldConfig::minimal_capacity) and [`profile`](WorldConfig::profile).
    ///
    /// A snapshot that is later than the present, or from another run, may have other shapes touching than the events
    /// so far have told of. Ends and begins for those follow the `Rewind`, with the snapshot's tick.
    ///
    /// # Errors
    /// If the device has no room for the snapshot, or a recording is being made. A
    /// [`planar::World`](crate::planar::World) also refuses the snapshot of a world that is not planar.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if self.recording().is_some() {
            return Err(check::invalid("the recording", format_args!("running"), "stopped before a restore"));
        }
        if self.is_held_planar && !snapshot.config().planar {
            return Err(check::invalid("the snapshot", format_args!("of a 3D world"), "of a planar one"));
        }
        // An id's tag names its world. After restoring another world's snapshot, or a file, the caller may hold ids of
        // either world, so tags are no longer checked.
        let tag = if snapshot.tag == self.model.bodies().tag() { snapshot.tag } else { ANY_TAG };
        let replaced =
            std::mem::replace(self, Self::restored(self.pipeline.gpu().clone(), snapshot, tag, self.config())?);
        let finished = replaced.finished_tick();
        self.model.succeed(replaced.model, finished, &snapshot.contents.state.touching_pairs());
        self.pipeline.set_layout(replaced.pipeline.layout());
        self.is_held_planar = replaced.is_held_planar;
        Ok(())
    }

    /// Gives back the memory that a burst of bodies, contacts, particles or events has left unused. No result changes.
    ///
    /// This waits for every recorded tick, and takes as long as a snapshot and a restore, so call it at a pause such as
    /// the end of a level. It undoes [`reserve`](Self::reserve), and afterwards no earlier tick can be rolled back to.
    /// The room for bodies, shapes and joints stays at the most that the world has held, since ids name their slots.
    /// Until the next tick, the GPU's transforms are those of the last tick's end, and are not interpolated.
    ///
    /// # Errors
    /// Fails as [`snapshot`](Self::snapshot) does, and if the device has no room for the new buffers beside the old
    /// ones. The world is then as it was.
    pub fn shrink_to_fit(&mut self) -> Result<()> {
        crate::gpu::block_on(self.shrink_with(WaitMode::Block))
    }

    /// [`shrink_to_fit`](Self::shrink_to_fit) without blocking.
    pub async fn shrink_to_fit_async(&mut self) -> Result<()> {
        self.shrink_with(WaitMode::Yield).await
    }

    /// The manifolds that are in use may lie anywhere in their table, so the state is packed by way of its stored form.
    async fn shrink_with(&mut self, wait_mode: WaitMode) -> Result<()> {
        self.settle(wait_mode).await?;
        let state = State::read(&self.pipeline, &self.model, wait_mode).await?;
        // The ignore lists that have changed need their places in the pool, which the next tick will give them again.
        let mut model = self.model.checkpoint();
        model.place_ignore_lists();
        let mut packed = Pipeline::new(self.pipeline.gpu().clone(), self.config().minimal_capacity)?;
        packed.configure(self.config().minimal_capacity, self.config().profile);
        state.write(&mut packed, &model)?;
        self.pipeline.move_into(packed);
        self.model.forget_digests();
        self.model.release_event_memory();
        Ok(())
    }

    /// Builds a world from a snapshot. `host` has the settings that belong to the program and not to the snapshot.
    fn restored(gpu: Arc<Gpu>, snapshot: &Snapshot, tag: u16, host: WorldConfig) -> Result<Self> {
        let mut model = Model::restored(&snapshot.contents.definitions, tag)?;
        model.set_config(model.config().hosted_as(host))?;
        model.start_touch_log(&snapshot.contents.state.touching_pairs());
        let mut pipeline = Pipeline::new(gpu, host.minimal_capacity)?;
        snapshot.contents.state.write(&mut pipeline, &model)?;
        Self::of(model, pipeline)
    }

    /// Takes a snapshot, and from then on keeps each tick's edits and hash. Any earlier recording is dropped.
    /// Ticks that are rolled back leave no trace in it.
    pub fn start_recording(&mut self) -> Result<&Recording> {
        crate::gpu::block_on(self.start_recording_with(WaitMode::Block))
    }

    /// [`start_recording`](Self::start_recording) without blocking.
    pub async fn start_recording_async(&mut self) -> Result<&Recording> {
        self.start_recording_with(WaitMode::Yield).await
    }

    async fn start_recording_with(&mut self, wait_mode: WaitMode) -> Result<&Recording> {
        let start = self.snapshot_with(wait_mode).await?;
        self.model.start_journal();
        self.pipeline.set_tick_log(Box::new(Recording::new(start)));
        Ok(self.recording().expect("a recording has just been started"))
    }

    /// The recording that is being made, up to the last tick that has finished and can no longer be rolled back.
    pub fn recording(&self) -> Option<&Recording> {
        let log: &dyn Any = self.pipeline.tick_log()?;
        log.downcast_ref()
    }

    /// Waits for every recorded tick, and then ends the recording and returns it, if there is one.
    pub fn stop_recording(&mut self) -> Result<Option<Recording>> {
        crate::gpu::block_on(self.stop_recording_with(WaitMode::Block))
    }

    /// [`stop_recording`](Self::stop_recording) without blocking.
    pub async fn stop_recording_async(&mut self) -> Result<Option<Recording>> {
        self.stop_recording_with(WaitMode::Yield).await
    }

    async fn stop_recording_with(&mut self, wait_mode: WaitMode) -> Result<Option<Recording>> {
        self.wait_with(self.recorded_tick(), wait_mode).await?;
        self.model.stop_journal();
        let Some(log) = self.pipeline.take_tick_log() else { return Ok(None) };
        let log: Box<dyn Any> = log;
        let recording = log.downcast::<Recording>().expect("a recording is the only kind of tick log");
        Ok(Some(recording.completed()))
    }
}
