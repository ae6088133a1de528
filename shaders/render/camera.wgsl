// What every layer is drawn with: the camera, the bodies' transforms, and colours.
//
// All positions in this folder count from the point that the camera looks at, which is `camera.origin`.

#import common/public

#uniform camera: Camera
// Each body's pose in this frame, by slot. A body that is not shown has no flags.
#buffer read transforms: array<TalusTransform>

// A clip position that lies outside every view. A primitive is hidden by putting its vertices there.
const HIDDEN = vec4(0.0, 0.0, -1.0, 1.0);

// A batch's worlds are interleaved, so the world of a body, a shape or a joint is the remainder of its slot.
fn is_in_shown_world(slot: u32) -> bool {
    return slot % camera.worlds == camera.world;
}

// The colour at a fraction of the way round the colour wheel, kept away from black and from full brightness.
fn hue_color(turns: f32) -> vec3f {
    let hue = saturate(abs(fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return 0.06 + 0.74 * hue * hue;
}

// One of six colours, picked by a hash of `seed`.
fn palette_color(seed: u32) -> vec3f {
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
