//! Playing a recording.

use crate::base::check;
use crate::base::error::Result;
use crate::gpu::WaitMode;
use crate::persist::container::Format;
use crate::persist::recording::Recording;
use crate::persist::snapshot::{Origin, Snapshot};
use crate::world::World;

/// When a replay has more keyframes than this, it drops every other one and doubles their spacing.
const MAX_KEYFRAMES: usize = 32;
/// The ticks between keyframes at first.
const INITIAL_SPACING: u64 = 30;

/// Plays a recording in a world of its own, and compares each tick's hash with the recorded one.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5))?);
/// world.start_recording()?;
/// world.add_body(Body::dynamic().with(ball))?;
/// world.step()?;
/// let recording = world.stop_recording()?.unwrap();
///
/// let mut replay = Replay::new(world.device(), world.queue(), recording)?;
/// while replay.step()?.is_some() {}
/// assert!(replay.is_comparable() && replay.first_difference().is_none());
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Replay {
    recording: Recording,
    world: World,
    first_difference: Option<u64>,
    /// The snapshots that `seek` can go back to, in the order of their ticks.
    keyframes: Vec<Snapshot>,
    /// The fewest ticks between two keyframes.
    spacing: u64,
}

impl Replay {
    /// A replay that stands at the recording's start.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, recording: Recording) -> Result<Self> {
        let mut world = World::from_snapshot(device, queue, recording.start())?;
        world.configure_for_replay()?;
        Ok(Self {
            keyframes: vec![recording.start().clone()],
            recording,
            world,
            first_difference: None,
            spacing: INITIAL_SPACING,
        })
    }

    /// The recording that is being played.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The world, as the last tick that was played left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to drain its events or to draw it. After an edit it no longer follows the recording.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Whether this build and device are the recording's own [origin](Snapshot::origin). If not, the recording still
    /// plays, but hashes are not compared.
    pub fn is_comparable(&self) -> bool {
        *self.recording.start().origin() == Origin::of(self.world.device())
    }

    /// The first tick whose hash has differed from the recording's.
    pub fn first_difference(&self) -> Option<u64> {
        self.first_difference
    }

    /// Plays the next tick and returns its number, or `None` at the end. Undrained events of the tick before are
    /// dropped.
    ///
    /// # Errors
    /// As [`World::step`], and if an edit is refused although the run has been the same so far. Once a run has
    /// diverged, or where it is not comparable, an edit may name a body that is gone. Such edits are left out.
    pub fn step(&mut self) -> Result<Option<u64>> {
        crate::gpu::block_on(self.step_with(WaitMode::Block))
    }

    /// [`step`](Self::step) without blocking.
    pub async fn step_async(&mut self) -> Result<Option<u64>> {
        self.step_with(WaitMode::Yield).await
    }

    async fn step_with(&mut self, wait_mode: WaitMode) -> Result<Option<u64>> {
        wait_mode.check()?;
        let tick = self.world.recorded_tick() + 1;
        let is_comparable = self.is_comparable();
        let Some(recorded) = self.recording.tick(tick) else { return Ok(None) };
        drop(self.world.drain_events());
        for edit in &recorded.edits {
            if let Err(error) = self.world.carry_out(edit)
                && is_comparable
                && self.first_difference.is_none()
            {
                return Err(Format::RECORDING.fault(format!("an edit of tick {tick} fails: {error}")));
            }
        }
        self.world.configure_for_replay()?;
        self.world.pipeline.features_mut().exchange.replay_pass_outputs(recorded.pass_outputs.clone());
        self.world.pipeline.features_mut().particles.requests.replay(recorded.particle_pass_outputs.clone());
        self.world.pipeline.force_skip(recorded.skipped_at);
        let stepped = self.world.step_with(wait_mode).await;
        let is_same = self.world.hash(tick) == Some(recorded.hash);
        // A step can report an error, such as too many hits to list, and still have run as it was recorded.
        if !is_same {
            stepped?;
        }
        if is_comparable && !is_same {
            self.first_difference = Some(self.first_difference.map_or(tick, |first| first.min(tick)));
        }
        Ok(Some(tick))
    }

    /// Goes to the end of a tick, forward or back. It takes a few snapshots on the way, so that a later seek backward
    /// need not play from the start.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        crate::gpu::block_on(self.seek_with(tick, WaitMode::Block))
    }

    /// [`seek`](Self::seek) without blocking.
    pub async fn seek_async(&mut self, tick: u64) -> Result<()> {
        self.seek_with(tick, WaitMode::Yield).await
    }

    async fn seek_with(&mut self, tick: u64, wait_mode: WaitMode) -> Result<()> {
        check::within("tick", tick, self.recording.start().tick()..=self.recording.last_tick())?;
        if tick != self.world.recorded_tick() {
            wait_mode.check()?;
        }
        // The keyframe has to be earlier than the tick, so that the tick itself is played and has its statistics.
        let earlier_count = self.keyframes.partition_point(|keyframe| keyframe.tick() < tick);
        let nearest = &self.keyframes[earlier_count.saturating_sub(1)];
        if !(nearest.tick()..=tick).contains(&self.world.recorded_tick()) {
            self.world.restore(nearest)?;
        }
        while self.world.recorded_tick() < tick {
            self.step_with(wait_mode).await?;
            if self.keyframes.last().is_some_and(|last| self.world.recorded_tick() >= last.tick() + self.spacing) {
                self.keyframes.push(self.world.snapshot_with(wait_mode).await?);
            }
            if self.keyframes.len() > MAX_KEYFRAMES {
                self.keyframes = self.keyframes.drain(..).step_by(2).collect();
                self.spacing *= 2;
            }
        }
        Ok(())
    }
}
