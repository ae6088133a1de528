//! An exclusive prefix sum in place: sum each tile, scan those sums, then scan each tile on top.

use wgpu::BufferUsages as Usages;

use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Recorder, Size};
use crate::schema::{Launch, SCAN_TILE};

pub const REDUCE: Kernel = over_tiles("parallel/scan_reduce");
pub const SPREAD: Kernel = over_tiles("parallel/scan_spread");

const fn over_tiles(file: &'static str) -> Kernel {
    Kernel::new(file).joined("parallel/scan_lanes").or_with_subgroups("parallel/scan_subgroups")
}

/// The scratch for scanning a given number of values.
pub struct Scan {
    tiles: u32,
    params: Buffer,
    tile_sums: Buffer,
    /// The scan of the sums, if there is more than one.
    above: Option<Box<Scan>>,
}

impl Scan {
    pub fn new(gpu: &Gpu, count: u32) -> Result<Self> {
        let tiles = count.div_ceil(SCAN_TILE).max(1);
        Ok(Self {
            tiles,
            params: gpu.upload("scan_params", &[[count, 0, 0, 0]], Usages::UNIFORM)?,
            tile_sums: gpu.buffer("tile_sums", 4 * u64::from(tiles), Usages::STORAGE)?,
            above: (tiles > 1).then(|| Self::new(gpu, tiles).map(Box::new)).transpose()?,
        })
    }

    pub fn record(&self, recorder: &mut Recorder<'_>, values: &Buffer) {
        let buffers = [("scan_params", &self.params), ("scanned", values), ("tile_sums", &self.tile_sums)];
        if let Some(above) = &self.above {
            recorder.run_with(REDUCE, Size::Groups(self.tiles), Launch::default(), &buffers);
            above.record(recorder, &self.tile_sums);
        }
        recorder.run_with(SPREAD, Size::Groups(self.tiles), Launch::default(), &buffers);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{gpu, plain_gpu, read, run, storage};

    #[test]
    fn agrees_with_the_standard_library_at_awkward_sizes_with_subgroups_and_without() {
        [gpu(), plain_gpu()].iter().for_each(|gpu| check(gpu));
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

            let sums = values.iter().scan(0_u32, |sum, &value| Some(std::mem::replace(sum, sum.wrapping_add(value))));
            let expected: Vec<_> = sums.take(count as usize).chain(values.last().copied()).collect();
            assert!(read::<u32>(gpu, &buffer) == expected, "{count} values");
        }
    }
}
