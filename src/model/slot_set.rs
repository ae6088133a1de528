//! A set of slots that is cheap both to add to and to drain.

#[derive(Default)]
pub struct SlotSet {
    /// The members, each once, in the order in which they were added.
    slots: Vec<u32>,
    /// Whether each slot is a member. A slot beyond the end is not.
    is_member: Vec<bool>,
}

impl SlotSet {
    pub fn insert(&mut self, slot: u32) {
        let index = slot as usize;
        if index >= self.is_member.len() {
            self.is_member.resize(index + 1, false);
        }
        if !self.is_member[index] {
            self.is_member[index] = true;
            self.slots.push(slot);
        }
    }

    #[cfg(test)]
    pub fn as_slice(&self) -> &[u32] {
        &self.slots
    }

    /// Empties the set, and returns its members in the order in which they were added.
    pub fn take(&mut self) -> Vec<u32> {
        for &slot in &self.slots {
            self.is_member[slot as usize] = false;
        }
        std::mem::take(&mut self.slots)
    }
}
