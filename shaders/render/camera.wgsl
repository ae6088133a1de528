// What every layer is drawn with.

#import common/public

var<uniform> camera: Camera;
var<storage> transforms: array<TalusTransform>;

// Outside every view.
const NOWHERE = vec4(0.0, 0.0, -1.0, 1.0);

// Of a batch, one world is.
fn is_shown(slot: u32) -> bool {
    return slot % camera.worlds == camera.world;
}

fn hue_of(turns: f32) -> vec3f {
    let hue = saturate(abs(fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return 0.06 + 0.74 * hue * hue;
}

fn paint_of(seed: u32) -> vec3f {
    var palette = array(
        vec3(0.80, 0.22, 0.10),
        vec3(0.90, 0.55, 0.10),
        vec3(0.10, 0.42, 0.48),
        vec3(0.12, 0.20, 0.42),
        vec3(0.82, 0.74, 0.58),
        vec3(0.36, 0.50, 0.16),
    );
    return palette[hash(seed) % 6u];
}
