//! A stable radix sort of keys with values, which takes one byte of the key in each pass, the lowest first.
//!
//! That byte is the key's digit, and a tile is the run of `SORT_TILE` keys that one workgroup takes. In a pass, `COUNT`
//! makes a histogram of the digits in each tile. A scan of the histograms gives each tile the place at which its keys
//! of each digit start, and `SCATTER` moves the keys and the values there.

use wgpu::BufferUsages as Usages;

use super::{Scan, WORD_BYTES};
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, KeptGroups, Kernel, Launch, Recorder, Size};
use crate::schema::{SORT_DIGITS, SORT_TILE};

pub const COUNT: Kernel = Kernel::new("parallel/sort_count");
pub const SCATTER: Kernel = Kernel::new("parallel/sort_scatter");

/// The scratch buffers for sorting a given number of keys.
pub struct Sort {
    tiles: u32,
    params: Buffer,
    histogram: Buffer,
    scan: Scan,
}

impl Sort {
    pub fn new(gpu: &Gpu, count: u32) -> Result<Self> {
        Self::counted_by(gpu, count, gpu.upload("sort_params", &[[count, 0, 0, 0]], Usages::UNIFORM)?)
    }

    /// A sort of up to `most` keys. Their number is the first word of the uniform `params`, which a kernel can write.
    pub fn counted_by(gpu: &Gpu, most: u32, params: Buffer) -> Result<Self> {
        let tiles = most.div_ceil(SORT_TILE).max(1);
        Ok(Self {
            tiles,
            params,
            histogram: gpu.buffer("histogram", WORD_BYTES * u64::from(tiles * SORT_DIGITS), Usages::STORAGE)?,
            scan: Scan::new(gpu, tiles * SORT_DIGITS)?,
        })
    }

    /// Sorts by the whole key. `data` holds the keys and the values before and after, and `spare` is scratch.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn record(&self, recorder: &mut Recorder<'_>, data: [&Buffer; 2], spare: [&Buffer; 2]) {
        self.record_bytes(recorder, WORD_BYTES as u32, data, spare, None);
    }

    /// Sorts by the lowest `bytes` bytes of the keys. Each pass moves the data to the other pair of buffers, so after
    /// an odd number of bytes the result is in `spare`. A sort that is always given the same buffers can keep its bind
    /// groups in `kept`.
    pub fn record_bytes<'b>(
        &self,
        recorder: &mut Recorder<'_>,
        bytes: u32,
        mut data: [&'b Buffer; 2],
        mut spare: [&'b Buffer; 2],
        kept: Option<&KeptGroups>,
    ) {
        for index in 0..bytes {
            let buffers = [
                ("sort_params", &self.params),
                ("histogram", &self.histogram),
                ("keys_in", data[0]),
                ("values_in", data[1]),
                ("keys_out", spare[0]),
                ("values_out", spare[1]),
            ];
            let resources = buffers.map(|(name, buffer)| (name, buffer.as_entire_binding()));
            let launch = Launch { index, mode: 0 };
            let keep = kept.map(|groups| (groups, index % 2));
            recorder.run_kept(COUNT, Size::Groups(self.tiles), launch, &resources, keep);
            self.scan.record_kept(recorder, &self.histogram, kept.map(|groups| (groups, 0)));
            recorder.run_kept(SCATTER, Size::Groups(self.tiles), launch, &resources, keep);
            std::mem::swap(&mut data, &mut spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{gpu, read, run, storage};

    #[test]
    fn agrees_with_the_standard_library_at_awkward_sizes() {
        let gpu = &gpu();
        let mut rng = fastrand::Rng::with_seed(9);
        for count in [1, 2, 31, 33, 255, 257, SORT_TILE - 1, SORT_TILE, SORT_TILE + 1, 100_003] {
            // Keys with few distinct values put stability to the test.
            for mask in [u32::MAX, 0x8001_0003, 0] {
                let mut pairs: Vec<_> = (0..count).map(|value| (rng.u32(..) & mask, value)).collect();
                let (keys, values): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
                let [keys, values, spare_keys, spare_values] =
                    [&keys, &values, &keys, &values].map(|data| storage(gpu, data));
                let sort = Sort::new(gpu, count).unwrap();
                run(gpu, |recorder| sort.record(recorder, [&keys, &values], [&spare_keys, &spare_values]));

                pairs.sort_by_key(|&(key, _)| key);
                assert!(
                    read::<u32>(gpu, &keys).into_iter().zip(read(gpu, &values)).eq(pairs),
                    "{count} keys within {mask:x}"
                );
            }
        }
    }
}
