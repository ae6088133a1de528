// The part of `particles/step` that is for debris, which has no constraints but its contact planes.

fn own_correction(slot: u32, predicted: ParticlePosition, motion: ParticleVelocity) -> Correction {
    return Correction(vec3(0.0), false, false);
}

fn plane_repulsion(predicted: ParticlePosition, motion: ParticleVelocity, height: f32) -> f32 {
    return 0.0;
}
