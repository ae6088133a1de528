//! The batches of rays that the next tick casts.

use crate::query::RayBatch;

#[derive(Default)]
pub struct RayQueue {
    batches: Vec<RayBatch>,
}

impl RayQueue {
    pub fn push(&mut self, batch: RayBatch) {
        self.batches.push(batch);
    }

    pub fn batches(&self) -> &[RayBatch] {
        &self.batches
    }

    pub fn upload_bytes(&self) -> u64 {
        self.batches.iter().map(RayBatch::upload_bytes).sum()
    }

    pub(super) fn clear(&mut self) {
        self.batches.clear();
    }
}
