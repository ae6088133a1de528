//! The choice of what a tick measures about itself.

/// What [`StepStats`](crate::StepStats) measures. None of it changes what is simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// The time of each stage, on a device with timestamp queries. All the worlds on a device share room for 1,024
    /// timed stages or kernels in flight, and a tick that finds none goes untimed.
    #[default]
    Stages,
    /// The time of each kernel instead, which slows a tick a little.
    Kernels,
    /// The bytes and loops of each stage, counted by a second run of each kernel on copies of its buffers. A tick
    /// takes many times as long, and twice the memory. It needs a device that was requested with
    /// [`required_limits`](crate::required_limits).
    Work,
    /// Nothing is timed, so a tick's dispatches share one compute pass. This costs the host least.
    Untimed,
    /// As [`Work`](Self::Work), and also the sectors, cache lines, memory and atomics that each stage would ask of a
    /// GPU. A tick takes longer still, and 150 MB more. On a software driver, set `TALUS_AS_GPU=1`.
    /// SwiftShader cannot compile its kernels, so it is refused there.
    Traffic,
}

impl Profile {
    pub(crate) fn counts_work(self) -> bool {
        matches!(self, Self::Work | Self::Traffic)
    }
}
