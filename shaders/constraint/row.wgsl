// A contact row, and how it is packed into the 64 bytes that each pass of the solver has to load.
//
// The arms stay as they are, since their errors would act as torques. The points' coordinates and their separations are
// 16-bit multiples of a step, which is the power of two that just lets the largest of them fit. So each is exact to
// 1/32,768 of the largest, at any scale. The normal is exact along the axes, and otherwise to 1e-4 rad. The coefficient
// of friction is exact to 1/4,096 of itself.
#import common/math
#import common/packed_normal
#import types/contact

// What the solver reads of a manifold. A row is in world axes, and stays fixed through a tick.
struct ContactRow {
    // The unit normal from body a to body b.
    normal: vec3f,
    friction: f32,
    // These five are as `PackedRow` has them.
    arm_a: vec3f,
    tag: u32,
    arm_b: vec3f,
    body_b: u32,
    is_in_zone: bool,
    // Each point's distance from the middle of the patch along the two tangents.
    us: vec4f,
    vs: vec4f,
    // Each point's separation as the tick starts, or NO_POINT. It is negative in an overlap.
    separations: vec4f,
}

const MAX_STEPS: f32 = 32767.0;
// The number of steps that stands for NO_POINT.
const NO_POINT_STEPS: f32 = -32768.0;
const MANTISSA_BITS: u32 = 23u;
// A step's exponent is this much less than that of the largest value.
const STEP_BITS: u32 = 14u;
// The coefficient of friction keeps 5 bits of its exponent and 11 of its mantissa, which covers this range. A smaller
// one counts as zero.
const MIN_FRICTION: f32 = 1.0 / 65536.0;
const MAX_FRICTION: f32 = 65504.0;
const DROPPED_FRICTION_BITS: u32 = 12u;

// The exponent of the step for some values, as the bits of a float have it.
fn step_exponent(values: vec4f) -> u32 {
    return max(bitcast<u32>(greatest4(abs(values))) >> MANTISSA_BITS, STEP_BITS + 1u) - STEP_BITS;
}

fn step_of(exponent: u32) -> f32 {
    return bitcast<f32>((exponent & 0xffu) << MANTISSA_BITS);
}

fn in_steps(values: vec4f, exponent: u32) -> vec4f {
    return clamp(round(values / step_of(exponent)), vec4(-MAX_STEPS), vec4(MAX_STEPS));
}

fn packed_steps(steps: vec4f) -> vec2u {
    let words = bitcast<vec4u>(vec4i(steps));
    return (words.xy & vec2(0xffffu)) | (words.zw << vec2(16u));
}

fn unpacked_steps(words: vec2u) -> vec4f {
    return vec4f(bitcast<vec4i>(vec4(words << vec2(16u), words)) >> vec4(16u));
}

fn packed_friction(friction: f32) -> u32 {
    let above_least = bitcast<u32>(clamp(friction, MIN_FRICTION, MAX_FRICTION)) - bitcast<u32>(MIN_FRICTION);
    return (above_least + (1u << (DROPPED_FRICTION_BITS - 1u))) >> DROPPED_FRICTION_BITS;
}

fn unpacked_friction(code: u32) -> f32 {
    return select(bitcast<f32>((code << DROPPED_FRICTION_BITS) + bitcast<u32>(MIN_FRICTION)), 0.0, code == 0u);
}

// The octahedral encoding keeps its first two coordinates, and so gives back a zero in either exactly. A 2D world needs
// that of z.
fn packed_row_normal(normal: vec3f) -> u32 {
    return packed_normal(normal.xzy);
}

fn unpacked_row_normal(word: u32) -> vec3f {
    return unpacked_normal(word).xzy;
}

// `normal` is the packed form of the row's normal.
fn packed_row(row: ContactRow, normal: u32) -> PackedRow {
    let is_used = row.separations < vec4(NO_POINT);
    let separations = select(vec4(0.0), row.separations, is_used);
    let patch_exponent = step_exponent(max(abs(row.us), abs(row.vs)));
    let separation_exponent = step_exponent(separations);
    return PackedRow(
        row.arm_a,
        row.tag,
        row.arm_b,
        row.body_b | select(0u, ROW_IN_ZONE, row.is_in_zone),
        packed_steps(in_steps(row.us, patch_exponent)),
        packed_steps(in_steps(row.vs, patch_exponent)),
        packed_steps(select(vec4(NO_POINT_STEPS), in_steps(separations, separation_exponent), is_used)),
        normal,
        packed_friction(row.friction) | (patch_exponent << 16u) | (separation_exponent << 24u),
    );
}

fn unpacked_row(packed: PackedRow) -> ContactRow {
    let patch_step = step_of(packed.scales >> 16u);
    let separations = unpacked_steps(packed.separations);
    return ContactRow(
        unpacked_row_normal(packed.normal),
        unpacked_friction(packed.scales & 0xffffu),
        packed.arm_a,
        packed.tag,
        packed.arm_b,
        packed.body_b & ROW_SLOT,
        has(packed.body_b, ROW_IN_ZONE),
        unpacked_steps(packed.us) * patch_step,
        unpacked_steps(packed.vs) * patch_step,
        select(separations * step_of(packed.scales >> 24u), vec4(NO_POINT), separations == vec4(NO_POINT_STEPS)),
    );
}

// The distance from the middle of the patch to its furthest point.
fn patch_radius(row: ContactRow) -> f32 {
    return sqrt(greatest4(row.us * row.us + row.vs * row.vs));
}
