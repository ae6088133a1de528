//! What a tick did and what it cost.

use std::time::Duration;

#[cfg(doc)]
use crate::base::profile::Profile;
use crate::gpu::{Allocations, Gpu, MeasuredPass, Profiler, WorkCounts};

/// The counts of one tick, from [`World::stats`](crate::World::stats).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepStats {
    /// The tick's number. Ticks count from 1.
    pub tick: u64,
    /// Dynamic and kinematic bodies that were simulated.
    pub awake_bodies: u32,
    /// Pairs of shapes whose fat boxes overlap, apart from the dormant ones, which have nothing awake in them.
    pub pairs: u32,
    /// The patches of contact that the solver worked on, because they touch or are about to. A pair has one,
    /// or a few against a mesh or a height field.
    pub manifolds: u32,
    /// The manifolds that touched as the tick began.
    pub contacts: u32,
    /// Joints that were solved.
    pub joints: u32,
    /// Manifolds that found no colour, and were solved by Jacobi iteration.
    pub uncolored: u32,
    /// The parts of the world that got more of the solver's effort, because they bear heavy loads or a body has
    /// [asked](crate::Body::solver_iterations).
    pub zones: u32,
    /// Compute dispatches, in all attempts at the tick.
    pub dispatches: u32,
    /// How often the tick ran out of room and had to be recorded again. [`World::reserve`](crate::World::reserve)
    /// prevents that for pairs and manifolds, but not for triangles or for the report.
    pub stalls: u32,
    /// Bytes sent to the GPU.
    pub upload_bytes: u64,
    /// Bytes read from the GPU.
    pub readback_bytes: u64,
    /// Bytes that the world's buffers hold, spare room included.
    pub gpu_bytes: u64,
    /// GPU buffers and textures that were made for the tick: its uploads, and whatever had to grow.
    pub allocations: u32,
    /// The bytes of those allocations.
    pub allocated_bytes: u64,
    /// GPU time by stage, in order. It is empty if the device lacks [`wgpu::Features::TIMESTAMP_QUERY`], under
    /// `Profile::Work`, and for a tick that found [no room to be timed](Profile::Stages). The names are for people, and
    /// may change.
    pub stage_times: Vec<(&'static str, Duration)>,
    /// The costs that are the same on any hardware, by stage and in order.
    pub stage_work: Vec<(&'static str, Work)>,
}

/// What a stage asked of the GPU in a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Compute dispatches.
    pub dispatches: u32,
    /// An upper bound on the bytes that its kernels loaded and stored. Zero without [`Profile::Work`].
    pub bytes: u64,
    /// The most iterations that one invocation ran, in all its loops together. Zero without [`Profile::Work`].
    pub longest_loop: u32,
    /// The sectors of 32 bytes that its warps would ask of a GPU's second-level cache. A warp is 32 neighbouring
    /// invocations. This and the counts below are zero without [`Profile::Traffic`].
    pub sectors: u64,
    /// The cache lines of 128 bytes that its warps touch, counted for each load and store.
    pub cache_lines: u64,
    /// The bytes that would reach memory, if a cache kept everything within a dispatch and nothing between two.
    pub memory_bytes: u64,
    /// The most atomic operations that one dispatch made on one address, before a driver merges any.
    pub hottest_atomic: u32,
}

impl Work {
    fn add(&mut self, counts: WorkCounts) {
        const SECTOR_BYTES: u64 = 32;
        let [low_bytes, high_bytes] = counts.bytes.map(u64::from);
        self.bytes += high_bytes << u32::BITS | low_bytes;
        self.longest_loop = self.longest_loop.max(counts.max_iterations);
        self.sectors += u64::from(counts.sectors);
        self.cache_lines += u64::from(counts.lines);
        self.memory_bytes += SECTOR_BYTES * u64::from(counts.memory_sectors);
        self.hottest_atomic = self.hottest_atomic.max(counts.hottest_address);
    }
}

/// The entry of a stage in a list by stage. A stage that has none yet gets one at the end.
fn entry<'a, T: Default>(list: &'a mut Vec<(&'static str, T)>, stage: &'static str) -> &'a mut T {
    let index = match list.iter().position(|(name, _)| *name == stage) {
        Some(index) => index,
        None => {
            list.push((stage, T::default()));
            list.len() - 1
        }
    };
    &mut list[index].1
}

impl StepStats {
    pub(super) fn add_allocations(&mut self, made: Allocations) {
        self.allocations += made.count as u32;
        self.allocated_bytes += made.bytes;
    }

    pub(super) fn add_passes(&mut self, passes: &[MeasuredPass]) {
        for pass in passes {
            self.dispatches += pass.dispatches;
            entry(&mut self.stage_work, pass.name).dispatches += pass.dispatches;
        }
    }

    /// Adds what the profiler measured of an attempt's passes.
    pub(super) fn add_readings(&mut self, gpu: &Gpu, passes: &[MeasuredPass], profiler: &Profiler, readings: &[u8]) {
        if profiler.profile.counts_work() {
            for (pass, counts) in passes.iter().zip(Profiler::counts(readings)) {
                entry(&mut self.stage_work, pass.name).add(counts);
            }
        } else if profiler.is_timing() {
            for (pass, time) in passes.iter().zip(Profiler::durations(gpu, readings)) {
                *entry(&mut self.stage_times, pass.name) += time;
            }
        }
    }
}
