//! The fixed-step clock. It counts in integers, so no run of frames gains or loses time.

use std::time::Duration;

use crate::base::check;
use crate::base::error::Result;

/// A longer frame is taken to be a hitch, a breakpoint or a suspended laptop, and the excess is not caught up on.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
const MAX_STEPS: u32 = 8;
/// The time scale is kept in millionths.
const SCALE_UNIT: u128 = 1_000_000;

/// How often a world ticks. The default is 60 Hz.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct TickRate(Rate);

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Rate {
    Hz(f64),
    Period(Duration),
}

impl TickRate {
    /// A rate in ticks a second, from 1 to 100,000. It is rounded to the nearest thousandth.
    pub fn hz(hz: f64) -> Self {
        Self(Rate::Hz(hz))
    }

    /// A tick of this length: from 10 µs to 1 s.
    pub fn period(period: Duration) -> Self {
        Self(Rate::Period(period))
    }

    /// The length of a tick in nanoseconds, as a numerator and a denominator.
    fn fraction(self) -> Result<(u128, u128)> {
        Ok(match self.0 {
            Rate::Hz(hz) => (1_000_000_000_000, (check::within("hz", hz, 1.0..=1e5)? * 1e3).round() as u128),
            Rate::Period(period) => {
                (check::within("period", period, Duration::from_micros(10)..=Duration::from_secs(1))?.as_nanos(), 1)
            }
        })
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self::hz(60.0)
    }
}

/// The ticks that a frame's time amounts to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The ticks that are due: at most 8.
    pub steps: u32,
    /// Simulated time that was given up, because the frame was over 0.25 s or more ticks were due than it may take.
    pub dropped: Duration,
    /// The fraction of a tick that is left in the accumulator, in `[0, 1)`.
    pub alpha: f32,
}

/// Turns the uneven time of frames into whole ticks. Every [`World`](crate::World) has one.
///
/// ```
/// # use std::time::Duration;
/// # use talus_physics::{Clock, TickRate};
/// let mut clock = Clock::new(TickRate::period(Duration::from_millis(25)))?;
/// assert_eq!(clock.advance(Duration::from_millis(40)).steps, 1);
/// assert_eq!(clock.banked(), Duration::from_millis(15));
/// # Ok::<(), talus_physics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clock {
    /// The length of a nanosecond, in a unit that makes it, `tick` and `accumulator` whole numbers.
    nanosecond: u128,
    tick: u128,
    accumulator: u128,
    scale: u128,
}

impl Clock {
    /// A clock with no time accumulated, and a time scale of 1.
    pub fn new(rate: TickRate) -> Result<Self> {
        let (nanoseconds, ticks) = rate.fraction()?;
        Ok(Self { nanosecond: ticks * SCALE_UNIT, tick: nanoseconds * SCALE_UNIT, accumulator: 0, scale: SCALE_UNIT })
    }

    /// Changes the rate, keeping [`alpha`](Self::alpha).
    pub fn set_rate(&mut self, rate: TickRate) -> Result<()> {
        let new = Self::new(rate)?;
        *self = Self { accumulator: self.accumulator * new.tick / self.tick, scale: self.scale, ..new };
        Ok(())
    }

    /// Sets simulated time per real time, to the nearest millionth: from 0, which pauses, to 1,000.
    pub fn set_time_scale(&mut self, scale: f64) -> Result<()> {
        self.scale = (check::within("time_scale", scale, 0.0..=1e3)? * SCALE_UNIT as f64).round() as u128;
        Ok(())
    }

    /// Adds a frame's time to the accumulator, and takes out the ticks that are due.
    pub fn advance(&mut self, elapsed: Duration) -> Frame {
        self.advance_at_most(elapsed, MAX_STEPS)
    }

    pub(crate) fn advance_at_most(&mut self, elapsed: Duration, most: u32) -> Frame {
        let kept = elapsed.min(LONGEST_FRAME);
        self.accumulator += kept.as_nanos() * self.scale * (self.nanosecond / SCALE_UNIT);
        let due = self.accumulator / self.tick;
        self.accumulator %= self.tick;
        let steps = due.min(most.min(MAX_STEPS).into());
        let dropped =
            (elapsed - kept).as_nanos() * self.scale / SCALE_UNIT + (due - steps) * self.tick / self.nanosecond;
        Frame { steps: steps as u32, dropped: nanoseconds(dropped), alpha: self.alpha() }
    }

    /// Puts this fraction of a tick in the accumulator, in place of what is there.
    pub(crate) fn set_alpha(&mut self, alpha: f32) {
        self.accumulator = ((f64::from(alpha) * self.tick as f64) as u128).min(self.tick - 1);
    }

    /// The time that has not yet made up a tick.
    pub fn banked(&self) -> Duration {
        nanoseconds(self.accumulator / self.nanosecond)
    }

    /// The accumulated time as a fraction of a tick, in `[0, 1)`.
    pub fn alpha(&self) -> f32 {
        ((self.accumulator as f64 / self.tick as f64) as f32).min(1.0_f32.next_down())
    }

    /// The length of a tick in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.tick as f64 / self.nanosecond as f64 * 1e-9
    }
}

fn nanoseconds(count: u128) -> Duration {
    Duration::from_nanos(count.try_into().unwrap_or(u64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn clock_of_25_ms() -> Clock {
        Clock::new(TickRate::period(ms(25))).unwrap()
    }

    #[test]
    fn frames_bank_what_they_do_not_spend() {
        let mut clock = clock_of_25_ms();
        let results = [40, 10, 60, 5].map(|frame| (clock.advance(ms(frame)).steps, clock.banked()));
        assert_eq!(results, [(1, ms(15)), (1, ms(0)), (2, ms(10)), (0, ms(15))]);
    }

    #[test]
    fn an_hour_at_the_default_rate_is_exactly_216_000_ticks() {
        let mut clock = Clock::new(TickRate::default()).unwrap();
        let steps: u32 = (0..900_000).map(|_| clock.advance(ms(4)).steps).sum();
        assert_eq!((steps, clock.banked()), (216_000, Duration::ZERO));
    }

    #[test]
    fn a_long_frame_is_clamped_then_capped_and_the_rest_reported() {
        let mut clock = clock_of_25_ms();
        clock.advance(ms(10));
        let frame = clock.advance(ms(1010));
        assert_eq!((frame.steps, frame.dropped, clock.banked()), (8, ms(760 + 50), ms(10)));
        assert_eq!(clock.advance(Duration::MAX).steps, 8);
    }

    #[test]
    fn the_time_scale_slows_and_pauses() {
        let mut clock = clock_of_25_ms();
        clock.set_time_scale(0.1).unwrap();
        assert_eq!((0..100).map(|_| clock.advance(ms(10)).steps).sum::<u32>(), 4);
        clock.set_time_scale(0.0).unwrap();
        assert_eq!(clock.advance(ms(900)), Frame::default());
        assert!(clock.set_time_scale(f64::NAN).is_err());
    }

    #[test]
    fn alpha_stays_under_one() {
        let mut clock = Clock::new(TickRate::hz(1.0)).unwrap();
        for frame in [ms(250), ms(250), ms(250), ms(250) - Duration::from_nanos(1)] {
            assert!(clock.advance(frame).alpha < 1.0);
        }
        assert!(clock.alpha() > 0.9999);
    }

    #[test]
    fn a_new_rate_keeps_alpha() {
        let mut clock = clock_of_25_ms();
        clock.advance(ms(10));
        clock.set_rate(TickRate::hz(100.0)).unwrap();
        assert_eq!(clock.banked(), ms(4));
    }
}
