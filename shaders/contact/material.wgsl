// How the materials of two shapes mix. A material is the vector (friction, rebound, rolling resistance), and
// `common/contact_spring` says what a rebound is.
#import common/contact_spring
#import types/shape

fn material_of(shape: Shape) -> vec3f {
    return vec3(shape.friction, shape.rebound, shape.rolling_resistance);
}

// A triangle's own material replaces its shape's, but for the shape's spring.
fn material_of_triangle(shape: Shape, own: vec3f) -> vec3f {
    return vec3(own.x, select(own.y, shape.rebound, is_sprung(shape.rebound)), own.z);
}

fn mixed_coefficient(a: f32, b: f32, named_rule: u32, default_rule: u32) -> f32 {
    let rule = select(named_rule, default_rule, named_rule == MIX_DEFAULT);
    var mixed = sqrt(a) * sqrt(b);
    mixed = select(mixed, 0.5 * (a + b), rule == MIX_MEAN);
    mixed = select(mixed, min(a, b), rule == MIX_LEAST);
    mixed = select(mixed, a * b, rule == MIX_PRODUCT);
    return select(mixed, max(a, b), rule == MIX_GREATEST);
}

// Each of two springs in series takes a share of the depth, and so damps by its own damping times that share squared.
fn springs_in_series(a: ContactSpring, b: ContactSpring) -> ContactSpring {
    let shares = vec2(b.stiffness, a.stiffness) / (a.stiffness + b.stiffness);
    return ContactSpring(a.stiffness * shares.x, dot(vec2(a.damping, b.damping), shares * shares));
}

fn mixed_rebound(a: f32, b: f32, rule: u32) -> f32 {
    if is_sprung(a) && is_sprung(b) {
        return rebound_of_spring(springs_in_series(spring_of_rebound(a), spring_of_rebound(b)));
    }
    let restitution = mixed_coefficient(max(a, 0.0), max(b, 0.0), rule, MIX_GREATEST);
    return select(restitution, min(a, b), is_sprung(a) || is_sprung(b));
}

// `mix_rules` has those of the two shapes. Rolling resistance always mixes by the maximum.
fn mixed_material(a: vec3f, b: vec3f, mix_rules: vec2u) -> vec3f {
    let friction_rule = max(mix_rules.x & 0xffu, mix_rules.y & 0xffu);
    let restitution_rule = max(mix_rules.x >> 8u, mix_rules.y >> 8u);
    let friction = mixed_coefficient(a.x, b.x, friction_rule, MIX_GEOMETRIC_MEAN);
    return vec3(friction, mixed_rebound(a.y, b.y, restitution_rule), max(a.z, b.z));
}
