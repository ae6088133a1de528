// Flags a contact that has borne more than one sweep a pass can hold up, for `solve/store`.
//
// Each test goes by the load, and by how far an ordinary contact would give under it. So its answer is the same whether
// or not the contact has been solved in a zone.
#import common/contact_spring
#import common/counters
#import constraint/overload
#import solve/stack_need
#import types/contact

#column read start_states: StartState
#column read bodies: Body
#column read dynamics: Dynamics
#column read_write manifolds: Manifold
#buffer read_write claims: array<Claims>

// The overlap that is tolerated under a body of HEAVY_RATIO, in slops. It is less in proportion under a heavier one.
const HEAVY_DEPTH: f32 = 2.0;
const MIN_HEAVY_DEPTH: f32 = 0.5;
// For a small body, this fraction of its reach takes the place of the slop.
const SLOP_OVER_REACH: f32 = 0.02;
// A contact that is flagged stays so until its load is this fraction of what flagged it.
const RELEASE_FRACTION: f32 = 0.5;
// A contact can be part of a stack if the cosine between its normal and gravity is above the first of these. It stays
// so above the second, which lets the stack rock.
const LEVEL_COSINES = vec2(0.9999, 0.98);
// It also has to span this fraction of the least side of one of its bodies. Boxes that lie corner on corner each
// bridge several others, and make a mound that is too wide to buckle.
const MIN_SPAN: f32 = 0.7;
// A heap has level contacts under great loads too, but few on top of each other. So a stack is judged by its storeys,
// and by its load only if those are too many to count or if it is of sheets or coins, which a load alone presses into
// each other. Those are less high than this fraction of their reach.
const FLAT_HEIGHT: f32 = 0.3;
// A stack that needs less than this is left as it is.
const MIN_STACK_NEED: f32 = 1.5;
// A stack that trembles is unloaded now and then, and its count may be cut short. So it loses a flag only in one tick
// of this many.
const STACK_RELEASE_PERIOD: u32 = 16u;

// The overlap at which an ordinary contact gives this impulse in each substep.
fn ordinary_depth(impulse: f32, inverse_masses: vec2f) -> f32 {
    return impulse * (inverse_masses.x + inverse_masses.y) * (tick.softness.compliance / tick.softness.bias_rate);
}

// The overlap that is tolerated where a body with this reach bears one that is `contrast` times as heavy.
fn tolerated_depth(contrast: f32, reach: f32) -> f32 {
    return max(HEAVY_DEPTH * HEAVY_RATIO / contrast, MIN_HEAVY_DEPTH) * min(tick.slop, SLOP_OVER_REACH * reach);
}

// The flags of a level contact that has to be stiffer by `need`.
fn stack_flags(old_flags: u32, need: f32) -> u32 {
    let flags = vec3(MANIFOLD_STACKED, MANIFOLD_HIGH, MANIFOLD_TOWERING);
    let has_had = (flags & vec3(old_flags)) != vec3(0u);
    let thresholds = vec3(MIN_STACK_NEED, STACK_NEEDS.xy) * select(vec3(1.0), vec3(RELEASE_FRACTION), has_had);
    let is_held = select(has_had, vec3(has_had.yz, false), tick.number % STACK_RELEASE_PERIOD == 0u);
    return dot(flags, vec3u(is_held | (vec3(need) > thresholds)));
}

fn least_squared_side(body: u32) -> f32 {
    let squares = squared_sides_of(dynamics_inverse_mass(body), dynamics_inverse_moments(body));
    return min(min(squares.x, squares.y), squares.z);
}

fn spans_a_body(slot: u32, flags: u32, slots: vec2u) -> bool {
    let xs = manifolds_xs(slot) - manifolds_xs(slot).x;
    let ys = manifolds_ys(slot) - manifolds_ys(slot).x;
    let zs = manifolds_zs(slot) - manifolds_zs(slot).x;
    let squared_span = greatest4(select(vec4(0.0), xs * xs + ys * ys + zs * zs, used_points(flags)));
    return squared_span >= MIN_SPAN * MIN_SPAN * min(least_squared_side(slots.x), least_squared_side(slots.y));
}

// Tells the lower body of a level contact how many storeys it bears, going by the last tick, and returns that number.
fn count_storeys(lower: u32, upper: u32) -> u32 {
    let storeys = select(max(atomicLoad(&claims[upper].storeys), 1u), 1u, has(bodies_flags(upper), BODY_TELEPORTED));
    atomicMax(&claims[lower].above, ONE_STOREY * storeys + upper);
    return storeys;
}

// The factor by which a level contact has to be stiffer. `lighter` is the lighter of its two bodies.
fn level_need(storeys: u32, lighter: u32, inverse_masses: vec2f, normal: vec3f, impulse: f32) -> f32 {
    let properties = dynamics_at(lighter);
    let storey = storey_of(normal, properties, start_states_rotation(lighter));
    let weight = max(length(tick.gravity) * tick.substep / max(properties.inverse_mass, TINY), TINY);
    let counts_load = storeys == MAX_STOREYS || storey.height < FLAT_HEIGHT * properties.reach;
    let layers = max(f32(storeys), select(0.0, impulse / weight, counts_load));
    return stack_need(storey, layers, ordinary_depth(layers * weight, inverse_masses));
}

fn is_burdened(body: u32, inverse_mass: f32) -> bool {
    return inverse_mass > 0.0 && has(atomicLoad(&claims[body].votes), VOTE_BURDENED);
}

fn is_blow_of_fragments(slots: vec2u) -> bool {
    let speed = max(length(start_states_at(slots.x).linear), length(start_states_at(slots.y).linear));
    return speed > tick.bounce_speed && are_fragments(bodies_flags(slots.x), bodies_flags(slots.y));
}

// Returns the manifold's MANIFOLD_OVERLOADED and MANIFOLD_OF_STACK. `flags` are those that it has had so far.
fn overload_flags(slot: u32, flags: u32, normal: vec3f, impulse: f32) -> u32 {
    let both_dynamic = MANIFOLD_A_DYNAMIC | MANIFOLD_B_DYNAMIC;
    let upward = -dot(normal, tick.gravity);
    let level_cosine = select(LEVEL_COSINES.x, LEVEL_COSINES.y, has(flags, MANIFOLD_STACKED));
    let is_level = abs(upward) > level_cosine * length(tick.gravity)
        && (flags & MANIFOLD_POINTS) > 1u
        && (flags & both_dynamic) == both_dynamic;
    if !is_level && impulse == 0.0 {
        return 0u;
    }
    let slots = vec2(manifolds_body_a(slot), manifolds_body_b(slot));
    let inverse_masses = vec2(start_states_inertia_inverse_mass(slots.x), start_states_inertia_inverse_mass(slots.y));
    let lighter = select(slots.x, slots.y, inverse_masses.y >= inverse_masses.x);
    var contrast = mass_contrast(inverse_masses);
    // A body that bears a heavy one in a zone, or an overloaded joint, hands the load on to whatever it touches.
    if tick.has_zones == 1u && (is_burdened(slots.x, inverse_masses.x) || is_burdened(slots.y, inverse_masses.y)) {
        contrast = max(contrast, 2.0 * HEAVY_RATIO);
    }
    let is_heavy = contrast >= 0.5 * HEAVY_RATIO;
    if !(is_level || is_heavy) || (CONTACT_EXTRAS && is_sprung(manifolds_rebound(slot))) {
        return 0u;
    }

    let depth = ordinary_depth(impulse, inverse_masses);
    let heavy_fraction = select(1.0, RELEASE_FRACTION, has(flags, MANIFOLD_OVERLOADED));
    let is_overloaded = is_heavy && depth > heavy_fraction * tolerated_depth(contrast, dynamics_reach(lighter));
    var found = 0u;
    if is_overloaded && !is_blow_of_fragments(slots) {
        found = MANIFOLD_OVERLOADED;
    }
    if is_level && (has(flags, MANIFOLD_STACKED) || spans_a_body(slot, flags, slots)) {
        let lower_and_upper = select(slots.yx, slots, upward > 0.0);
        let storeys = count_storeys(lower_and_upper.x, lower_and_upper.y);
        found |= stack_flags(flags, level_need(storeys, lighter, inverse_masses, normal, impulse));
    }
    if found != 0u {
        set_count(OVERLOADS, 1u);
    }
    return found;
}
