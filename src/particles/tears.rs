//! Which of a fabric's links have torn.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::FabricTopology;

/// The host's copy of a fabric's tears. A clone shares it.
#[derive(Clone, Default)]
pub struct Tears {
    /// The bits that are set on the GPU: see `shaders/particles/fabric/strands.wgsl`.
    bits: Arc<BTreeSet<u32>>,
    /// The triangles that are still whole.
    triangles: Arc<Vec<[u32; 3]>>,
}

impl Tears {
    pub fn new(topology: &FabricTopology, bits: BTreeSet<u32>) -> Self {
        let whole = topology.triangles.iter().filter(|triangle| !bits.contains(&triangle.strand));
        Self { triangles: Arc::new(whole.map(|triangle| triangle.corners).collect()), bits: Arc::new(bits) }
    }

    pub fn bits(&self) -> &BTreeSet<u32> {
        &self.bits
    }

    pub fn triangles(&self) -> &Arc<Vec<[u32; 3]>> {
        &self.triangles
    }

    /// Takes in a tick that has set these bits, after it has mended all the others if the fabric `was_reset`.
    pub fn take_in(&mut self, topology: &FabricTopology, new_bits: &[u32], was_reset: bool) {
        if new_bits.is_empty() && (!was_reset || self.bits.is_empty()) {
            return;
        }
        let old_bits = self.bits.iter().filter(|_| !was_reset);
        *self = Self::new(topology, old_bits.chain(new_bits).copied().collect());
    }

    /// The bits as the GPU keeps them.
    pub fn words(&self, topology: &FabricTopology) -> Vec<u32> {
        let mut words = vec![0; topology.tear_words() as usize];
        for bit in self.bits.iter() {
            words[(bit / u32::BITS) as usize] |= 1 << (bit % u32::BITS);
        }
        words
    }
}

/// The indices of the bits that are set in some words.
pub fn set_bits(words: &[u32]) -> Vec<u32> {
    let mut bits = Vec::new();
    for (index, &word) in (0..).zip(words).filter(|&(_, &word)| word != 0) {
        bits.extend((0..u32::BITS).filter(|bit| word >> bit & 1 == 1).map(|bit| index * u32::BITS + bit));
    }
    bits
}
