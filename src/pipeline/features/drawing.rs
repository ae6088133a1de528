//! Whether a world's transforms are drawn.

/// Interpolating transforms needs each body's previous pose. Ticks keep those only once a renderer has asked, so a
/// world that is never drawn pays nothing for them.
#[derive(Default)]
pub struct Drawing {
    is_on: bool,
}

impl Drawing {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Has every tick from the next one on keep the previous poses.
    pub fn switch_on(&mut self) {
        self.is_on = true;
    }
}
