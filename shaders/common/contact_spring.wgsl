// A contact rebounds either by restitution or by a spring, so one number, its *rebound*, holds either.
//
// A rebound that is not negative is a coefficient of restitution. In any other, the high 16 bits are those of the
// negated stiffness, and the low 16 are the high bits of the damping after its sign. Each is within 0.4% of its value.

struct ContactSpring {
    // In N/m.
    stiffness: f32,
    // In N s/m.
    damping: f32,
}

fn is_sprung(rebound: f32) -> bool {
    return rebound < 0.0;
}

fn spring_of_rebound(rebound: f32) -> ContactSpring {
    let bits = bitcast<u32>(rebound);
    return ContactSpring(bitcast<f32>(bits & 0x7fff0000u), bitcast<f32>((bits & 0xffffu) << 15u));
}

fn rebound_of_spring(spring: ContactSpring) -> f32 {
    let high_half = (bitcast<u32>(-spring.stiffness) + 0x8000u) & 0xffff0000u;
    let low_half = (bitcast<u32>(abs(spring.damping)) + 0x4000u) >> 15u;
    return bitcast<f32>(high_half | low_half);
}
