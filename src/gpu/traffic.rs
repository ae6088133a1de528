//! Counts what a dispatch would ask of a GPU's caches and memory, on any device.
//!
//! A GPU runs each load or store for a warp of 32 invocations at once, and moves memory in sectors of 32 bytes, four to
//! a cache line. So what a kernel costs depends on how its neighbouring invocations' addresses lie. A variant of the
//! kernel logs each access (`access_log`), and three kernels then count these in the log:
//!
//! | count | what is counted once |
//! | --- | --- |
//! | sectors | a sector that a warp loads anywhere in the dispatch, or that one of its instructions stores to |
//! | lines | a cache line that one instruction of a warp touches |
//! | memory | a sector that the dispatch loads, or that it stores to |
//! | hottest address | an atomic operation on the word that gets the most |
//!
//! So the first-level cache is taken to keep all that a warp has loaded, and to pass stores through. The second-level
//! cache is taken to keep everything within a dispatch, and nothing between two.

use super::device::Gpu;
use super::dispatch::Size;
use super::kernel::Kernel;
use super::resource::Buffer;
use crate::base::error::Result;

const CLEAR: Kernel = Kernel::new("traffic/clear");
const TALLY: Kernel = Kernel::new("traffic/tally");
const TOTAL: Kernel = Kernel::new("traffic/total");

/// The log has room for a million accesses. The counts of a dispatch that makes more are scaled up from those.
const LOG_BYTES: u64 = 16 << 20;
const TABLE_BYTES: u64 = 128 << 20;
/// Only the GPU knows how long the log is. A software driver ends an invocation that loops too often, so this is enough
/// for the longest.
const INVOCATIONS: Size = Size::Items(1 << 15);

/// The dispatches that tally the log, in order.
pub const PASSES: [(Kernel, Size); 3] = [(CLEAR, INVOCATIONS), (TALLY, INVOCATIONS), (TOTAL, Size::Groups(1))];

/// The buffers that all the dispatches of one recorder use in turn.
#[derive(Clone)]
pub struct TrafficBuffers {
    log: Buffer,
    table: Buffer,
}

impl TrafficBuffers {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        // A small device gets a smaller log, in proportion to its table.
        let table_bytes = TABLE_BYTES.min(1 << gpu.binding_limit().0.ilog2());
        Ok(Self {
            log: gpu.buffer("access log", LOG_BYTES * table_bytes / TABLE_BYTES, wgpu::BufferUsages::STORAGE)?,
            table: gpu.buffer("access keys", table_bytes, wgpu::BufferUsages::STORAGE)?,
        })
    }

    pub fn bindings(&self) -> [(&'static str, wgpu::BindingResource<'_>); 2] {
        [("access_log", self.log.as_entire_binding()), ("key_slots", self.table.as_entire_binding())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::profile::Profile;
    use crate::gpu::{BindGroups, Columns, Launch, Profiler, Recorder};
    use crate::testing;

    #[test]
    fn a_copy_of_words_takes_a_line_for_each_warp_and_a_sector_for_each_eight() {
        const WORDS: u32 = 4096;
        let gpu = testing::gpu();
        let [from, to] = [(); 2].map(|()| testing::storage(&gpu, &[0; WORDS as usize]));
        let readings = Profiler::readings(&gpu, Profile::Traffic).unwrap().unwrap();
        let mut profiler = Profiler::new(&gpu, Profile::Traffic, readings.clone());
        let columns = Columns::default();
        let mut bind_groups = BindGroups::default();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut recorder = Recorder::new(&gpu, &columns, &mut bind_groups, &mut encoder);
        recorder.profiler = Some(&mut profiler);
        // Each invocation takes two words, so the same instruction has to be told apart from itself.
        let buffers = [("original", &from), ("replica", &to)];
        recorder.run_with(Kernel::new("replicas/buffer"), Size::Items(WORDS / 2), Launch::default(), &buffers);
        recorder.finish().unwrap();
        gpu.submit(encoder).unwrap();

        let counts = Profiler::counts(&testing::read::<u8>(&gpu, &readings)).next().unwrap();
        let [sectors, lines] = [8, 32].map(|words_each| 2 * WORDS / words_each);
        assert_eq!([counts.sectors, counts.memory_sectors, counts.lines], [sectors, sectors, lines]);
        assert_eq!((counts.bytes, counts.hottest_address), ([2 * 4 * WORDS, 0], 0));
    }
}
