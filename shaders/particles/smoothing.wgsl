// A fluid's kernel, in spacings, scaled so that a lattice has a density of one.

const SUPPORT: f32 = 1.8;


fn closeness(distance: f32) -> f32 {
    return max(1.0 - distance / SUPPORT, 0.0);
}

// What a particle adds to the density, and how steeply that falls with distance.
fn crowding(distance: f32) -> vec2f {
    let c = closeness(distance);
    return c * c * vec2(c, 3.0 / SUPPORT) / set_params.lattice;
}

// The same for a wall, fitted to the lattice that would lie behind it.
fn wall_crowding(distance: f32) -> vec2f {
    let c = clamp((1.3 - distance) / 0.8, 0.0, 1.25);
    return 0.0774 * c * c * vec2(c, 3.0 / 0.8);
}
