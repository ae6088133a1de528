//! Interpolated poses on the host.
//!
//! Blending the last two ticks that came back would judder, since they come back in fits and starts.
//! So reports wait in a queue, as in a video player, and a playhead runs through them at the clock's
//! pace, as far behind as the latest of the recent reports has been.

use std::collections::VecDeque;

use crate::base::math::Pose;

/// In ticks: how long a late report is remembered.
const MEMORY: f64 = 240.0;
/// In ticks: the lag that a pipelined world starts with, before any has been measured.
const FIRST_LAG: f64 = 5.0;
/// The most by which the playhead's pace differs from the clock's, as a part of that.
const TRIM: f64 = 0.05;
/// In ticks: further behind than this, the playhead jumps.
const HOPELESS: f64 = 16.0;
/// The longest queue, for a world that is stepped without frames.
const MOST_QUEUED: usize = 64;

#[derive(Clone, Copy, Default)]
struct Span {
    from: Pose,
    to: Pose,
    /// The tick that ends at `to`, or for a body that has not yet been shown moving, the one before its first.
    tick: u64,
}

/// A body's slot, its pose, and whether it was teleported there.
type Move = (u32, Pose, bool);

/// Holds nothing until the first frame, so a world that is never drawn pays nothing.
#[derive(Default)]
pub struct Playback {
    is_on: bool,
    /// Whether the last tick finished within its own frame.
    is_prompt: bool,
    spans: Vec<Span>,
    /// By slot, the first tick of the body that has it. Moves of earlier ticks are another body's.
    first_ticks: Vec<u64>,
    /// The ticks after `shown`.
    queue: VecDeque<Vec<Move>>,
    shown: u64,
    /// After a rollback to before `shown`: the last tick that has come again, and the moves up to it with their ticks. They are
    /// held back until it is `shown`, so that the past is not seen twice.
    redone: Option<(u64, Vec<(u64, Move)>)>,
    /// In ticks, as are the rest: where the clock is, and where the playhead would be if reports allowed.
    clock: f64,
    playhead: f64,
    /// Each time and the lag needed then, for those larger than all later ones.
    peaks: VecDeque<(f64, f64)>,
}

impl Playback {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn start(&mut self, poses: impl Iterator<Item = Pose>, finished: u64, clock: f64) {
        let spans = poses.map(|pose| Span { from: pose, to: pose, tick: finished }).collect();
        let peaks = [(clock, FIRST_LAG)].into();
        *self =
            Self { is_on: true, spans, shown: finished, clock, playhead: clock - FIRST_LAG, peaks, ..Self::default() };
    }

    /// For a body that takes a slot.
    pub fn spawn(&mut self, slot: u32, pose: Pose, first_tick: u64) {
        if self.is_on {
            self.first_ticks.resize(self.first_ticks.len().max(slot as usize + 1), 0);
            self.first_ticks[slot as usize] = first_tick;
        }
        self.resume(slot, pose, first_tick);
    }

    /// For a body whose moves are known again from `first_tick` on.
    pub fn resume(&mut self, slot: u32, pose: Pose, first_tick: u64) {
        if self.is_on {
            self.spans.resize(self.spans.len().max(slot as usize + 1), Span::default());
            self.spans[slot as usize] = Span { from: pose, to: pose, tick: first_tick - 1 };
        }
    }

    pub fn take_in(&mut self, tick: u64, moves: impl Iterator<Item = Move>) {
        if let Some((_, mut held)) = self.redone.take() {
            held.extend(moves.map(|moved| (tick, moved)));
            self.redo(tick, held);
        } else if self.is_on {
            self.is_prompt = false;
            self.queue.push_back(moves.collect());
            self.playhead = self.playhead.max(tick as f64 - MOST_QUEUED as f64);
            self.catch_up();
        }
    }

    /// The ticks after `finished` are void. `corrections` has the poses that the void ones had changed, as
    /// teleports where a slot goes back to another body.
    pub fn rewind(&mut self, finished: u64, corrections: Vec<Move>) {
        if !self.is_on {
            return;
        }
        for &(slot, pose, is_other_body) in &corrections {
            if is_other_body {
                self.spawn(slot, pose, finished + 1);
            }
        }
        self.queue.truncate(finished.saturating_sub(self.shown) as usize);
        match self.queue.back_mut() {
            Some(last) => last.extend(corrections),
            None => {
                let mut held = self.redone.take().map_or(Vec::new(), |(_, held)| held);
                held.extend(corrections.into_iter().map(|moved| (finished, moved)));
                self.redo(finished, held);
            }
        }
    }

    fn redo(&mut self, tick: u64, moves: Vec<(u64, Move)>) {
        if tick < self.shown {
            // Only the last move of each body counts, and rollbacks may follow each other without end.
            let last: std::collections::HashMap<_, _> =
                moves.into_iter().map(|(of_tick, moved)| (moved.0, (of_tick, moved))).collect();
            self.redone = Some((tick, last.into_values().collect()));
            return;
        }
        for (of_tick, (slot, pose, is_teleport)) in moves {
            if self.first_ticks.get(slot as usize).is_some_and(|&first_tick| of_tick < first_tick) {
                continue;
            }
            let span = &mut self.spans[slot as usize];
            let is_moving = span.tick == tick && !is_teleport;
            // It keeps its pace, and is moved bodily by the correction.
            let from = Pose::new(pose.position + span.from.position - span.to.position, span.from.rotation);
            *span = Span { from: if is_moving { from } else { pose }, to: pose, tick };
        }
    }

    /// Moves on to a frame in which the clock stands at `clock`.
    pub fn advance(&mut self, clock: f64) {
        let pace = (clock - std::mem::replace(&mut self.clock, clock)).max(0.0);
        let finished = (self.shown + self.queue.len() as u64) as f64;
        let lag = (clock - finished).max(1.0);
        self.peaks.retain(|&(time, peak)| peak > lag && time > clock - MEMORY);
        self.peaks.push_back((clock, lag));

        let paced = self.playhead + pace;
        let behind = clock - self.peaks[0].1 - paced;
        let trim = if behind > HOPELESS { behind } else { behind.clamp(-TRIM * pace, TRIM * pace) };
        self.playhead = if self.is_prompt { paced } else { paced + trim }.min(finished.max(self.playhead));
        self.catch_up();
    }

    /// For a world whose ticks finish within their own frame, which need be only one tick behind.
    pub fn keep_up(&mut self) {
        self.is_prompt = true;
        self.playhead = self.playhead.max(self.clock - 1.0);
        self.catch_up();
    }

    fn catch_up(&mut self) {
        while (self.shown as f64) < self.playhead
            && let Some(moves) = self.queue.pop_front()
        {
            self.shown += 1;
            for (slot, pose, is_teleport) in moves {
                let span = &mut self.spans[slot as usize];
                if span.tick < self.shown {
                    *span = Span { from: if is_teleport { pose } else { span.to }, to: pose, tick: self.shown };
                }
            }
        }
    }

    pub fn pose(&self, slot: u32) -> Option<Pose> {
        let span = self.spans.get(slot as usize)?;
        let alpha = self.playhead + 1.0 - span.tick as f64;
        Some(if alpha >= 1.0 { span.to } else { span.from.lerp(span.to, alpha.max(0.0)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_motion_is_shown_steadily_while_the_delay_varies() {
        let mut rng = fastrand::Rng::with_seed(7);
        for ticks_a_frame in [60.0 / 144.0, 1.0, 2.0] {
            let mut playback = Playback::default();
            playback.start([Pose::default()].into_iter(), 0, 0.0);
            let (mut finished, mut shown) = (0, Vec::new());
            for frame in 1..2000 {
                playback.advance(f64::from(frame) * ticks_a_frame);
                shown.push(playback.pose(0).unwrap().position.x);
                let arrived = (f64::from(frame - rng.i32(0..4)) * ticks_a_frame) as u64;
                for tick in finished + 1..=arrived {
                    playback.take_in(
                        tick,
                        [(0, Pose::new([tick as f64, 0.0, 0.0], glam::Quat::IDENTITY), false)].into_iter(),
                    );
                }
                finished = finished.max(arrived);
            }
            for pair in shown[100..].windows(2) {
                let pace = (pair[1] - pair[0]) / ticks_a_frame;
                assert!((pace - 1.0).abs() <= TRIM + 1e-9, "a frame ran at {pace} times the clock's pace");
            }
            assert!(playback.clock - shown[shown.len() - 1] <= 4.0 * ticks_a_frame + 1.1);
        }
    }
}
