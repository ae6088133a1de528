//! An exclusive prefix sum in place, by reduce-then-scan.
//!
//! The values are split into tiles of one workgroup each. `REDUCE` sums each tile, those sums are scanned in the same
//! way, and `SPREAD` scans each tile, starting from the sum of the tiles before it. Sums wrap on overflow.

use wgpu::BufferUsages as Usages;

use super::WORD_BYTES;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Keep, Kernel, Launch, Recorder, Size};
use crate::schema::SCAN_TILE;

pub const REDUCE: Kernel = over_tiles("parallel/scan_reduce");
pub const SPREAD: Kernel = over_tiles("parallel/scan_spread");

/// Joins a kernel to the scan within a workgroup, which uses subgroup operations where the device has them.
const fn over_tiles(file: &'static str) -> Kernel {
    Kernel::new(file).joined("parallel/scan_plain").or_with_subgroups("parallel/scan_subgroups")
}

/// The scratch buffers for scanning a given number of values.
pub struct Scan {
    tiles: u32,
    params: Buffer,
    tile_sums: Buffer,
    /// The scan of `tile_sums`, which is needed only if there is more than one tile.
    scan_of_sums: Option<Box<Scan>>,
}

impl Scan {
    pub fn new(gpu: &Gpu, count: u32) -> Result<Self> {
        let tiles = count.div_ceil(SCAN_TILE).max(1);
        let scan_of_sums = if tiles > 1 { Some(Box::new(Self::new(gpu, tiles)?)) } else { None };
        Ok(Self {
            tiles,
            params: gpu.upload("scan_params", &[[count, 0, 0, 0]], Usages::UNIFORM)?,
            tile_sums: gpu.buffer("tile_sums", WORD_BYTES * u64::from(tiles), Usages::STORAGE)?,
            scan_of_sums,
        })
    }

    /// Records the dispatches that replace each value by the sum of the values before it.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn record(&self, recorder: &mut Recorder<'_>, values: &Buffer) {
        self.record_kept(recorder, values, None);
    }

    /// Records the scan, and keeps its bind groups. Each level of the scan takes the next of `keep`'s numbers.
    pub fn record_kept(&self, recorder: &mut Recorder<'_>, values: &Buffer, keep: Keep<'_>) {
        let buffers = [("scan_params", &self.params), ("scanned", values), ("tile_sums", &self.tile_sums)];
        let resources = buffers.map(|(name, buffer)| (name, buffer.as_entire_binding()));
        if let Some(scan_of_sums) = &self.scan_of_sums {
            recorder.run_kept(REDUCE, Size::Groups(self.tiles), Launch::default(), &resources, keep);
            scan_of_sums.record_kept(recorder, &self.tile_sums, keep.map(|(groups, variant)| (groups, variant + 1)));
        }
        recorder.run_kept(SPREAD, Size::Groups(self.tiles), Launch::default(), &resources, keep);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{gpu, plain_gpu, read, run, storage};

    #[test]
    fn agrees_with_the_standard_library_at_awkward_sizes_with_subgroups_and_without() {
        check(&gpu());
        check(&plain_gpu());
    }

    fn check(gpu: &Gpu) {
        let mut rng = fastrand::Rng::with_seed(8);
        let tile = SCAN_TILE;
        for count in [0, 1, 2, 15, 17, 255, 257, tile - 1, tile, tile + 1, 3 * tile + 7, tile * tile + 1] {
            // One value past the end shows that nothing is written there.
            let values: Vec<u32> = (0..=count).map(|_| rng.u32(..)).collect();
            let buffer = storage(gpu, &values);
            let scan = Scan::new(gpu, count).unwrap();
            run(gpu, |recorder| scan.record(recorder, &buffer));

            let mut expected = values.clone();
            let mut sum = 0_u32;
            for place in 0..count as usize {
                expected[place] = sum;
                sum = sum.wrapping_add(values[place]);
            }
            assert!(read::<u32>(gpu, &buffer) == expected, "{count} values");
        }
    }
}
