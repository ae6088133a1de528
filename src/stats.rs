//! What a tick did and what it cost.

use std::time::Duration;

/// The counts of one tick, from [`World::stats`](crate::World::stats).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepStats {
    /// The tick. Ticks count from 1.
    pub tick: u64,
    /// Dynamic and kinematic bodies that were simulated.
    pub awake_bodies: u32,
    /// Pairs of shapes whose fat boxes overlap.
    pub pairs: u32,
    /// The patches of contact that the solver worked on, because they touch or are about to. A pair has one,
    /// or a few against a mesh or a height field.
    pub manifolds: u32,
    /// Those that touched as the tick began.
    pub contacts: u32,
    /// Joints that were solved.
    pub joints: u32,
    /// Manifolds that found no colour, and were solved by Jacobi iteration.
    pub uncolored: u32,
    /// Compute dispatches, in all of the tick's recordings.
    pub dispatches: u32,
    /// How often the tick ran out of room and had to be recorded again. [`World::reserve`](crate::World::reserve) prevents that.
    pub stalls: u32,
    /// Bytes sent to the GPU.
    pub upload_bytes: u64,
    /// Bytes read from it.
    pub readback_bytes: u64,
    /// Bytes that the world's buffers hold, spare room included.
    pub gpu_bytes: u64,
    /// GPU time by stage, in order. Empty unless the device has [`wgpu::Features::TIMESTAMP_QUERY`].
    /// The names are for people, and may change.
    pub stage_times: Vec<(&'static str, Duration)>,
}

impl StepStats {
    pub(crate) fn add_time(&mut self, stage: &'static str, time: Duration) {
        match self.stage_times.iter_mut().find(|(known, _)| *known == stage) {
            Some((_, total)) => *total += time,
            None => self.stage_times.push((stage, time)),
        }
    }
}
