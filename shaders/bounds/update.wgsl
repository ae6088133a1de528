// One invocation per shape in the active list. It reads the shape, its proxy, and its body's pose and motion.
//
// The shape's proxy has a fat box, which is larger than the shape so that it need not change in every tick. If that box
// will not hold the shape through this tick, or is far too large, or if the shape has been edited or spins fast, the
// invocation writes a new one to `proxies` and appends the shape to `moved_shapes`. If the body is awake, it appends
// the shape to `kept_shapes`, which is the next tick's active list. If the body can move, it also writes what
// `pairs/update` needs of it to `shape_motions`, once for all the shape's pairs.
#import common/counters
#import common/for_each
#import common/rest_log
#import common/speed
#import common/state
#import geometry/bounds
#import types/body
#import types/shape

#column read listed_shapes: u32
#column read shapes: Shape
#column read bodies: Body
#column read motions: Motion
#column read_write proxies: Proxy
#column write shape_motions: ShapeMotion
#column read_write kept_shapes: u32
#column read_write moved_shapes: u32

// A box that is too large by this many fat margins, as one is after a fast flight, is replaced.
const MAX_EXCESS_MARGINS: f32 = 4.0;
// A new box also reaches this many ticks further along its shape's way, up to the shape's own width.
const PREDICTED_TICKS: f32 = 2.0;
// The fat margin is at most this fraction of the shape's half size.
const MAX_FAT_FRACTION: f32 = 0.25;
// Two units in the last place of an f32, relative to its value. Boxes are in world space, and are rounded outward.
const BOUNDS_ROUNDING: f32 = 2.4e-7;

fn item_count() -> u32 {
    return count(LISTED_SHAPES);
}

// Returns the box that a shape needs in this tick, in which it moves by `travel` and its rotation carries a point of
// the core by at most `swing`. A fast shape's box also reaches back over `last_travel`, for sensors to see where it
// was.
fn swept_bounds(shape: Shape, body: Body, travel: vec3f, last_travel: vec3f, swing: f32) -> Bounds {
    let axes = rotation_matrix(compose(body.rotation, shape.rotation));
    // No rotation about the centre of mass takes the core further than this from where its centre is now.
    let at_any_angle = length(shape.extent) + 2.0 * distance(rotate(body.rotation, shape.position), body.arm);
    let core_size = min(mat3x3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * shape.extent + swing, vec3(at_any_angle));
    // Each shape of a pair brings half of the contact margin.
    let half_size = core_size + shape.radius + 0.5 * tick.margin;
    let back = select(vec3(0.0), -last_travel, is_far(length(last_travel), shape.inner_radius));
    let center = vec3f(body.cell) * tick.cell_size + (body.offset + rotate(body.rotation, shape.position));
    let path = Bounds(center + min(min(travel, back), vec3(0.0)), center + max(max(travel, back), vec3(0.0)));
    return widen(path, half_size + BOUNDS_ROUNDING * (abs(center) + half_size));
}

// Gives a proxy a new box and a fresh copy of what pairing reads of its shape and body, and lists it as moved.
fn move_proxy(slot: u32, shape: Shape, body: Body, bounds: Bounds, old_flags: u32, spins_fast: bool) {
    var flags = old_flags & ~(PROXY_DYNAMIC | PROXY_KINEMATIC | SHAPE_SENSOR | SHAPE_EVENTS);
    flags |= select(0u, PROXY_DYNAMIC, has(body.flags, BODY_DYNAMIC));
    flags |= select(0u, PROXY_KINEMATIC, has(body.flags, BODY_KINEMATIC));
    flags |= shape.flags & (SHAPE_SENSOR | SHAPE_EVENTS);
    flags |= PROXY_MOVED | select(0u, PROXY_SPINS, spins_fast);
    set_proxies_lower(slot, bounds.lower);
    set_proxies_body(slot, shape.body);
    set_proxies_upper(slot, bounds.upper);
    set_proxies_flags(slot, flags);
    set_proxies_kind(slot, shape.kind);
    set_proxies_category(slot, shape.category);
    set_proxies_mask(slot, shape.mask);
    set_proxies_group(slot, shape.group);
    set_moved_shapes(take_place(MOVED_SHAPES), slot);
}

fn run(item: u32) {
    let slot = listed_shapes_at(item);
    let shape = shapes_at(slot);
    let body = bodies_at(shape.body);
    let exists = shape.kind != SHAPE_NONE && !has(body.flags, BODY_DEAD | BODY_CARRIED | BODY_STUCK);
    let can_move = has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC);
    // A joint that breaks stops filtering its bodies' pairs, so their shapes are paired afresh.
    var flags = proxies_flags(slot) | select(0u, PROXY_FRESH | PROXY_EDITED, has(body.flags, BODY_RELEASED));
    if exists && is_awake(body.flags) {
        set_kept_shapes(take_place(KEPT_SHAPES), slot);
    } else {
        flags &= ~PROXY_LISTED;
        set_proxies_flags(slot, flags);
        if exists && has(body.flags, BODY_ASLEEP) {
            log_at_rest(RESTING_SHAPE, slot);
        }
    }

    let motion = motions_at(shape.body);
    if can_move {
        let center_of_mass = vec3f(body.cell) * tick.cell_size + (body.offset + body.arm);
        set_shape_motions(slot, ShapeMotion(
            center_of_mass, tick_stamp(),
            motion.delta_position, body.flags,
            motion.delta_angle, shape.kind,
            motion.linear,
        ));
    }

    // The box reaches back over the last tick's motion only for sensors.
    let looks_back = can_move & (tick.has_sensors == 1u);
    let last_travel = select(vec3(0.0), motion.delta_position, looks_back);
    let last_turn = select(vec3(0.0), motion.delta_angle, looks_back);
    let lever = rotate(body.rotation, shape.position) - body.arm;
    let axis = rotate(compose(body.rotation, shape.rotation), vec3(0.0, 1.0, 0.0));
    let coming_swing = swing_of(shape, lever, axis, motion.angular * tick.dt);
    let swing = max(coming_swing, swing_of(shape, lever, axis, last_turn));
    let spins_fast = is_far(swing, shape.inner_radius);
    let travel = motion.linear * tick.dt;
    let needed = swept_bounds(shape, body, travel, last_travel, f32(spins_fast) * swing);

    // A static shape's box has neither a fat margin nor a prediction.
    let half_size = largest(shape.extent) + shape.radius;
    let fat_margin = vec3(f32(can_move) * min(tick.fat_margin, MAX_FAT_FRACTION * half_size));
    let predicted = clamp_length(PREDICTED_TICKS * f32(can_move) * travel, 2.0 * half_size);
    let old = Bounds(proxies_lower(slot), proxies_upper(slot));
    let fits = contains(old, needed) && contains(widen(needed, MAX_EXCESS_MARGINS * fat_margin + abs(predicted)), old);
    if exists && fits && !spins_fast && !has(flags, PROXY_EDITED | PROXY_RESHAPED) {
        return;
    }

    var bounds = EMPTY;
    if exists {
        let extended = Bounds(needed.lower + min(predicted, vec3(0.0)), needed.upper + max(predicted, vec3(0.0)));
        bounds = widen(extended, fat_margin);
    }
    move_proxy(slot, shape, body, bounds, flags, spins_fast);
}
