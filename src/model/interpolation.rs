//! The poses at which the host draws bodies in a frame.
//!
//! Blending the last two ticks that came back would judder, since they come back in fits and starts. So reports wait in
//! a queue, as in a video player, and a playhead runs through them at the clock's speed. It stays behind the clock by
//! the largest lag that any recent report has had. All times in this file are in ticks.

use std::collections::{HashMap, VecDeque};

use super::Model;
use crate::base::math::Pose;

/// How long the lag of a late report is remembered.
const LAG_MEMORY: f64 = 240.0;
/// The lag that a pipelined world starts with, before any has been measured.
const FIRST_LAG: f64 = 5.0;
/// The largest fraction by which the playhead's speed differs from the clock's.
const MAX_SPEED_TRIM: f64 = 0.05;
/// If the playhead is further than this behind where it should be, it jumps there.
const JUMP_THRESHOLD: f64 = 16.0;
/// The most ticks that wait in the queue. It bounds the memory of a world that is stepped without frames.
const MAX_QUEUED: usize = 64;

/// Where a body is at the end of a tick.
#[derive(Clone, Copy)]
pub struct Move {
    pub slot: u32,
    pub pose: Pose,
    /// Whether the body jumps to the pose, instead of being blended towards it.
    pub is_teleport: bool,
}

/// The motion of a body over the last tick that has been shown moving it.
#[derive(Clone, Copy, Default)]
struct Span {
    from: Pose,
    to: Pose,
    /// The tick that ends at `to`. For a body that has not been shown moving yet, it is the tick before its first.
    tick: u64,
}

/// The lag between the clock and the last finished tick, at one time.
struct LagSample {
    clock: f64,
    lag: f64,
}

/// Holds nothing until the first frame, so a world that is never drawn pays nothing.
#[derive(Default)]
pub struct Interpolation {
    is_on: bool,
    /// Whether the last tick finished within its own frame.
    is_prompt: bool,
    /// The span of each body, indexed by its slot.
    spans: Vec<Span>,
    /// The first tick of the body in each slot. A move of an earlier tick belongs to an earlier body.
    first_ticks: Vec<u64>,
    /// The carrier that a piece has left in a tick which may not have been shown yet, with that tick.
    left_carriers: HashMap<u32, (u64, u32)>,
    /// The moves of each tick after `shown`.
    queue: VecDeque<Vec<Move>>,
    /// The last tick whose moves are in the spans.
    shown: u64,
    /// After a rollback to before `shown`, the moves of the ticks that are run again, each with its tick. They are held
    /// back until those ticks have caught up with `shown`, so that the past is not seen twice.
    held_back: Option<Vec<(u64, Move)>>,
    clock: f64,
    /// The time that is being shown.
    playhead: f64,
    /// The recent samples whose lag is larger than that of every later sample. So the first is the recent maximum.
    peak_lags: VecDeque<LagSample>,
}

impl Interpolation {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn clock(&self) -> f64 {
        self.clock
    }

    pub fn playhead(&self) -> f64 {
        self.playhead
    }

    /// Starts from the pose in each slot at the end of tick `finished`.
    fn start(&mut self, poses: impl Iterator<Item = Pose>, finished: u64, clock: f64) {
        *self = Self {
            is_on: true,
            spans: poses.map(|pose| Span { from: pose, to: pose, tick: finished }).collect(),
            shown: finished,
            clock,
            playhead: clock - FIRST_LAG,
            peak_lags: [LagSample { clock, lag: FIRST_LAG }].into(),
            ..Self::default()
        };
    }

    /// Notes that a new body has a slot from `first_tick` on.
    pub fn spawn(&mut self, slot: u32, pose: Pose, first_tick: u64) {
        if self.is_on {
            self.first_ticks.resize(self.first_ticks.len().max(slot as usize + 1), 0);
            self.first_ticks[slot as usize] = first_tick;
            if !self.left_carriers.is_empty() {
                self.left_carriers.remove(&slot);
            }
        }
        self.resume(slot, pose, first_tick);
    }

    /// Holds a body at a pose until `first_tick`, from which on its moves are known.
    pub fn resume(&mut self, slot: u32, pose: Pose, first_tick: u64) {
        if self.is_on {
            self.spans.resize(self.spans.len().max(slot as usize + 1), Span::default());
            self.spans[slot as usize] = Span { from: pose, to: pose, tick: first_tick - 1 };
        }
    }

    /// Notes that a piece left its carrier in `tick`, and was at `pose` afterwards. It is shown on that carrier until
    /// the playhead gets there.
    pub fn leave_carrier(&mut self, slot: u32, carrier: u32, pose: Pose, tick: u64) {
        if self.is_on && self.shown_carrier(slot).is_none() {
            self.left_carriers.insert(slot, (tick, carrier));
        }
        self.resume(slot, pose, tick + 1);
    }

    /// The carrier that a piece has left, if it is still to be shown there.
    pub fn shown_carrier(&self, slot: u32) -> Option<u32> {
        if self.left_carriers.is_empty() {
            return None;
        }
        self.left_carriers.get(&slot).filter(|&&(tick, _)| self.playhead < tick as f64).map(|&(_, carrier)| carrier)
    }

    /// Takes in the moves of a tick that has finished.
    pub fn take_in(&mut self, tick: u64, moves: impl Iterator<Item = Move>) {
        if let Some(mut held_back) = self.held_back.take() {
            held_back.extend(moves.map(|moved| (tick, moved)));
            self.correct_past(tick, held_back);
        } else if self.is_on {
            self.is_prompt = false;
            self.queue.push_back(moves.collect());
            self.playhead = self.playhead.max(tick as f64 - MAX_QUEUED as f64);
            self.show_due_ticks();
        }
    }

    /// Cancels the ticks after `finished`. `corrections` has the poses of the bodies that those ticks had moved. A
    /// teleport among them means that the slot goes back to another body.
    pub fn rewind(&mut self, finished: u64, corrections: Vec<Move>) {
        if !self.is_on {
            return;
        }
        self.left_carriers.retain(|_, &mut (tick, _)| tick <= finished);
        for correction in &corrections {
            if correction.is_teleport {
                self.spawn(correction.slot, correction.pose, finished + 1);
            }
        }
        self.queue.truncate(finished.saturating_sub(self.shown) as usize);
        match self.queue.back_mut() {
            Some(last) => last.extend(corrections),
            None => {
                let mut held_back = self.held_back.take().unwrap_or_default();
                held_back.extend(corrections.into_iter().map(|moved| (finished, moved)));
                self.correct_past(finished, held_back);
            }
        }
    }

    /// Handles the moves of ticks that had been shown already and have now been run again, up to `tick`. They are
    /// applied if that is `shown`, and otherwise held back.
    fn correct_past(&mut self, tick: u64, moves: Vec<(u64, Move)>) {
        if tick < self.shown {
            // Rollbacks may follow each other without end, so only each body's last move is kept.
            let mut last_moves = HashMap::new();
            for (move_tick, moved) in moves {
                last_moves.insert(moved.slot, (move_tick, moved));
            }
            self.held_back = Some(last_moves.into_values().collect());
            return;
        }
        for (move_tick, Move { slot, pose, is_teleport }) in moves {
            if self.first_ticks.get(slot as usize).is_some_and(|&first_tick| move_tick < first_tick) {
                continue;
            }
            let span = &mut self.spans[slot as usize];
            // A body that is being shown in motion keeps its velocity: its whole span is shifted by the correction.
            let is_moving = span.tick == tick && !is_teleport;
            let shifted_start = Pose::new(pose.position + span.from.position - span.to.position, span.from.rotation);
            *span = Span { from: if is_moving { shifted_start } else { pose }, to: pose, tick };
        }
    }

    /// Moves on to a frame in which the clock stands at `clock`.
    fn advance(&mut self, clock: f64) {
        let elapsed = (clock - self.clock).max(0.0);
        self.clock = clock;
        let finished = (self.shown + self.queue.len() as u64) as f64;
        let lag = (clock - finished).max(1.0);
        self.peak_lags.retain(|sample| sample.lag > lag && sample.clock > clock - LAG_MEMORY);
        self.peak_lags.push_back(LagSample { clock, lag });

        // The playhead moves as far as the clock has, trimmed a little towards the recent maximum lag.
        let untrimmed = self.playhead + elapsed;
        let behind = clock - self.peak_lags[0].lag - untrimmed;
        let max_trim = MAX_SPEED_TRIM * elapsed;
        let trim = if behind > JUMP_THRESHOLD { behind } else { behind.clamp(-max_trim, max_trim) };
        let wanted = if self.is_prompt { untrimmed } else { untrimmed + trim };
        self.playhead = wanted.min(finished.max(self.playhead));
        self.show_due_ticks();
    }

    /// Brings the playhead to one tick behind the clock, which is enough when ticks finish within their own frame.
    fn keep_up(&mut self) {
        self.is_prompt = true;
        self.playhead = self.playhead.max(self.clock - 1.0);
        self.show_due_ticks();
    }

    /// Moves the queued ticks that the playhead has reached into the spans.
    fn show_due_ticks(&mut self) {
        self.left_carriers.retain(|_, &mut (tick, _)| self.playhead < tick as f64);
        while (self.shown as f64) < self.playhead
            && let Some(moves) = self.queue.pop_front()
        {
            self.shown += 1;
            for Move { slot, pose, is_teleport } in moves {
                let span = &mut self.spans[slot as usize];
                if span.tick < self.shown {
                    *span = Span { from: if is_teleport { pose } else { span.to }, to: pose, tick: self.shown };
                }
            }
        }
    }

    /// The pose to draw a body at, or `None` before the first frame.
    pub fn pose(&self, slot: u32) -> Option<Pose> {
        let span = self.spans.get(slot as usize)?;
        let alpha = self.playhead + 1.0 - span.tick as f64;
        Some(if alpha >= 1.0 { span.to } else { span.from.lerp(span.to, alpha.max(0.0)) })
    }
}

impl Model {
    /// Starts interpolating from the mirror, which has taken in the ticks through `finished`, unless it has started.
    pub fn start_interpolation(&mut self, finished: u64, clock: f64) {
        if !self.interpolation.is_on() {
            self.interpolation.start(self.mirror.poses(), finished, clock);
        }
    }

    /// Moves the interpolated poses on to a frame in which the clock stands at `clock`.
    pub fn advance_interpolation(&mut self, clock: f64) {
        self.interpolation.advance(clock);
    }

    /// Tells the interpolation that the last tick finished within its own frame.
    pub fn note_prompt_tick(&mut self) {
        self.interpolation.keep_up();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_motion_is_shown_steadily_while_the_delay_varies() {
        let mut rng = fastrand::Rng::with_seed(7);
        for ticks_a_frame in [60.0 / 144.0, 1.0, 2.0] {
            let mut interpolation = Interpolation::default();
            interpolation.start([Pose::default()].into_iter(), 0, 0.0);
            let mut finished = 0;
            let mut shown = Vec::new();
            for frame in 1..2000 {
                interpolation.advance(f64::from(frame) * ticks_a_frame);
                shown.push(interpolation.pose(0).unwrap().position.x);
                let arrived = (f64::from(frame - rng.i32(0..4)) * ticks_a_frame) as u64;
                for tick in finished + 1..=arrived {
                    let pose = Pose::new([tick as f64, 0.0, 0.0], glam::Quat::IDENTITY);
                    interpolation.take_in(tick, [Move { slot: 0, pose, is_teleport: false }].into_iter());
                }
                finished = finished.max(arrived);
            }
            for pair in shown[100..].windows(2) {
                let speed = (pair[1] - pair[0]) / ticks_a_frame;
                assert!((speed - 1.0).abs() <= MAX_SPEED_TRIM + 1e-9, "a frame ran at {speed} times the clock's speed");
            }
            assert!(interpolation.clock - shown[shown.len() - 1] <= 4.0 * ticks_a_frame + 1.1);
        }
    }
}
