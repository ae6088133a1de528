//! Frames: the clock, and the poses to draw.

use std::time::Duration;

use super::World;
use crate::base::check;
use crate::base::clock::{Clock, Frame};
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::base::math::Pose;

impl World {
    /// The world's clock. [`set_config`](Self::set_config) changes its rate and time scale.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Starts a frame: adds `elapsed` to the clock, and moves the interpolated poses on. Then run [`Frame::steps`]
    /// ticks, in any of the ways of stepping, and make each tick's edits before it.
    ///
    /// Steps that would exceed [`MAX_TICKS_IN_FLIGHT`](Self::MAX_TICKS_IN_FLIGHT) are left out, and count as dropped
    /// time. While ticks are being [skipped](crate::EventKind::TickSkipped), so do steps that would put more than one
    /// in flight.
    pub fn begin_frame(&mut self, elapsed: Duration) -> Frame {
        let recorded = self.recorded_tick() as f64;
        self.model.start_interpolation(self.finished_tick(), recorded + f64::from(self.clock.alpha()));
        let frame = self.clock.advance_at_most(elapsed, self.pipeline.room_for_ticks());
        self.model.advance_interpolation(recorded + f64::from(frame.steps) + f64::from(frame.alpha));
        frame
    }

    /// Takes the place of [`begin_frame`](Self::begin_frame) in an engine that has a fixed clock of its own. Call it
    /// once a frame, after recording the frame's ticks. `alpha`, from 0 to 1, is how far that clock is toward its next
    /// tick. Transforms and interpolated poses then follow that clock, and the latter catch up while it stands still.
    ///
    /// Returns the time, in ticks, that the [interpolated poses](Self::interpolated_poses) show.
    pub fn follow_clock(&mut self, alpha: f32) -> Result<f64> {
        self.clock.set_alpha(check::within("alpha", alpha, 0.0..=1.0)?);
        let clock = self.recorded_tick() as f64 + f64::from(alpha);
        self.model.start_interpolation(self.finished_tick(), clock);
        let stands_still = self.model.interpolation().clock() == clock;
        self.model.advance_interpolation(clock);
        if stands_still && self.finished_tick() == self.recorded_tick() {
            self.model.note_prompt_tick();
        }
        Ok(self.model.interpolation().playhead())
    }

    /// How many more ticks can be recorded before some have to finish. [`begin_frame`](Self::begin_frame) drops those
    /// beyond this, and an engine with a clock of its own should do the same.
    pub fn room_for_ticks(&self) -> u32 {
        self.pipeline.room_for_ticks()
    }

    /// Calls [`begin_frame`](Self::begin_frame), and then [`record_step`](Self::record_step) for each tick that is due.
    ///
    /// A frame may have no tick or several, and a force lasts one tick. So apply forces through
    /// [`advance_with`](Self::advance_with).
    pub fn advance(&mut self, encoder: &mut wgpu::CommandEncoder, elapsed: Duration) -> Result<Frame> {
        self.advance_with(encoder, elapsed, |_| Ok(()))
    }

    /// Does as [`advance`](Self::advance), and calls `before_tick` before each tick is recorded. A force or a control
    /// that is applied there acts once in every tick, whatever the frame rate.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let rocket = world.add_body(Body::dynamic())?;
    /// # let mut encoder = world.device().create_command_encoder(&Default::default());
    /// # let elapsed = std::time::Duration::from_millis(40);
    /// world.advance_with(&mut encoder, elapsed, |world| world.body_mut(rocket)?.apply_force([0.0, 20.0, 0.0]))?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Returns the first error of `before_tick` or of [`record_step`](Self::record_step), and drops the rest of the
    /// frame's ticks. The earlier ones are in the encoder, and the edits that were made since stay queued.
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

    /// The pose to draw each mirrored body at in this frame.
    ///
    /// The poses run behind the clock by the longest delay of the recent readbacks, and so move smoothly while that
    /// delay varies. With [`step`](Self::step) they are one tick behind. A teleport is shown as a jump. Before the
    /// first frame they are the bodies' plain poses.
    pub fn interpolated_poses(&self) -> impl Iterator<Item = (BodyId, Pose)> {
        // The filter comes first because building the error of a body that is not mirrored allocates.
        let mirrored = self.bodies().filter(|body| body.is_mirrored());
        mirrored.filter_map(|body| Some((body.id(), body.interpolated_pose().ok()?)))
    }
}
