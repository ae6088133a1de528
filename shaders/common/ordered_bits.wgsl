// Floats as words that are in the same order, so that an atomic maximum can compare them. Zero is below them all.

const SIGN_BIT: u32 = 0x80000000u;

fn ordered_bits(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | SIGN_BIT, ~bits, bits >= SIGN_BIT);
}

fn from_ordered_bits(word: u32) -> f32 {
    return bitcast<f32>(select(~word, word ^ SIGN_BIT, word >= SIGN_BIT));
}
