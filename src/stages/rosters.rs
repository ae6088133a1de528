//! The lists of the bodies and joints that the GPU steers for a game. The host uploads them with every tick.

use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Size};
use crate::model::Model;

/// An uploaded list that is not empty.
pub struct Roster {
    pub buffer: Buffer,
    len: u32,
}

impl Roster {
    fn upload<T: bytemuck::Pod>(gpu: &Gpu, label: &'static str, entries: &[T]) -> Result<Option<Self>> {
        if entries.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { buffer: gpu.upload(label, entries, wgpu::BufferUsages::STORAGE)?, len: entries.len() as u32 }))
    }

    /// Sizes a dispatch with an invocation for each entry.
    pub fn size(&self) -> Size {
        Size::Items(self.len)
    }
}

pub struct Rosters {
    pub projectiles: Option<Roster>,
    pub walkers: Option<Roster>,
    pub anti_roll_bars: Option<Roster>,
}

impl Rosters {
    pub fn upload(gpu: &Gpu, model: &Model) -> Result<Self> {
        Ok(Self {
            projectiles: Roster::upload(gpu, "projectiles", &model.projectile_roster())?,
            walkers: Roster::upload(gpu, "walkers", &model.walker_roster())?,
            anti_roll_bars: Roster::upload(gpu, "anti_roll_bars", &model.anti_roll_roster())?,
        })
    }

    pub fn bytes(&self) -> u64 {
        let rosters = [&self.projectiles, &self.walkers, &self.anti_roll_bars];
        rosters.into_iter().flatten().map(|roster| roster.buffer.size()).sum()
    }
}
