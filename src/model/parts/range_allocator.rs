//! A best-fit allocator of ranges in the GPU's geometry pool. Where a range lies changes no result.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub struct RangeAllocator {
    end: u32,
    /// The start and the length of each free range below `end`. No two gaps touch.
    gaps: BTreeMap<u32, u32>,
    /// Each gap again, as (length, start), so that a search skips all that are too short.
    gaps_by_length: BTreeSet<(u32, u32)>,
}

impl RangeAllocator {
    pub fn starting_at(end: u32) -> Self {
        Self { end, gaps: BTreeMap::new(), gaps_by_length: BTreeSet::new() }
    }

    /// The end of the last range that is in use.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// The start of the shortest gap that is long enough.
    pub fn best_fit(&self, count: u32) -> Option<u32> {
        self.gaps_by_length.range((count, 0)..).next().map(|&(_, start)| start)
    }

    /// Returns the start of a range of `count` records.
    pub fn allocate(&mut self, count: u32) -> u32 {
        let Some(start) = self.best_fit(count) else {
            self.end += count;
            return self.end - count;
        };
        let length = self.remove_gap(start);
        if length > count {
            self.insert_gap(start + count, length - count);
        }
        start
    }

    /// Frees a range, and merges it with the gaps on either side.
    pub fn free(&mut self, mut start: u32, count: u32) {
        let end = start + count + self.remove_gap(start + count);
        if let Some((&before, &length)) = self.gaps.range(..start).next_back()
            && before + length == start
        {
            self.remove_gap(before);
            start = before;
        }
        if end == self.end {
            self.end = start;
        } else {
            self.insert_gap(start, end - start);
        }
    }

    fn insert_gap(&mut self, start: u32, length: u32) {
        self.gaps.insert(start, length);
        self.gaps_by_length.insert((length, start));
    }

    /// Returns the length of the removed gap, or zero if no gap starts at `start`.
    fn remove_gap(&mut self, start: u32) -> u32 {
        let Some(length) = self.gaps.remove(&start) else { return 0 };
        self.gaps_by_length.remove(&(length, start));
        length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_take_the_tightest_gap_never_overlap_and_all_come_back() {
        let mut rng = fastrand::Rng::with_seed(6);
        let mut allocator = RangeAllocator::starting_at(0);
        let mut taken: Vec<(u32, u32)> = Vec::new();
        for _ in 0..2000 {
            if taken.is_empty() || rng.f32() < 0.55 {
                let count = rng.u32(1..40);
                let fitting = allocator.gaps.iter().filter(|&(_, &length)| length >= count);
                let tightest = fitting.min_by_key(|&(_, &length)| length).map_or(allocator.end, |(&start, _)| start);
                let start = allocator.allocate(count);
                assert_eq!(start, tightest);
                assert!(taken.iter().all(|&(at, length)| at + length <= start || start + count <= at));
                taken.push((start, count));
            } else {
                let (start, count) = taken.swap_remove(rng.usize(..taken.len()));
                allocator.free(start, count);
            }
        }
        for (start, count) in taken {
            allocator.free(start, count);
        }
        assert_eq!((allocator.end, allocator.gaps.len(), allocator.gaps_by_length.len()), (0, 0, 0));
    }
}
