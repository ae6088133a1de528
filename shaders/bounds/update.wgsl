// One invocation per listed shape. Gives its proxy a new fat box if the old one will not hold the shape
// through this tick, and keeps the shape listed if its body is awake.
#import common/counters
#import common/for_each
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
#column read_write kept_shapes: u32
#column read_write moved_shapes: u32

// A box this many fat margins too large, left over from a fast sweep, is replaced.
const LOOSEST: f32 = 4.0;
// A new box also reaches this many ticks further along its shape's way, up to the shape's own width.
const LEAD: f32 = 2.0;
// Two units in the last place of an f32, relative to its value.
const ROUNDING: f32 = 2.4e-7;

fn item_count() -> u32 {
    return count(LISTED_SHAPES);
}

// A fast shape's box reaches back over the last tick too, if a sensor may have to see where it has been.
fn swept_bounds(shape: Shape, body: Body, travel: vec3f, last_shift: vec3f, swing: f32) -> Bounds {
    let r = rotation_matrix(compose(body.rotation, shape.rotation));
    let at_any_angle = length(shape.extent) + 2.0 * distance(rotate(body.rotation, shape.position), body.arm);
    let core = min(mat3x3(abs(r[0]), abs(r[1]), abs(r[2])) * shape.extent + swing, vec3(at_any_angle));
    let reach = core + shape.radius + 0.5 * tick.margin;
    let back = select(vec3(0.0), -last_shift, is_far(length(last_shift), shape.inner_radius));
    let center = vec3f(body.cell) * tick.cell_size + (body.offset + rotate(body.rotation, shape.position));
    let path = Bounds(center + min(min(travel, back), vec3(0.0)), center + max(max(travel, back), vec3(0.0)));
    return widen(path, reach + ROUNDING * (abs(center) + reach));
}

fn run(item: u32) {
    let slot = listed_shapes_at(item);
    let shape = shapes_at(slot);
    let body = bodies_at(shape.body);
    let exists = shape.kind != SHAPE_NONE && !has(body.flags, BODY_DEAD);
    let can_move = has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC);
    var flags = proxies_flags(slot) | select(0u, PROXY_FRESH | PROXY_EDITED, has(body.flags, BODY_RELEASED));
    if exists && is_awake(body.flags) {
        set_kept_shapes(take_place(KEPT_SHAPES), slot);
    } else {
        flags &= ~PROXY_LISTED;
        set_proxies_flags(slot, flags);
    }

    var last = Motion();
    if can_move & (tick.has_sensors == 1u) {
        last = motions_at(shape.body);
    }
    let lever = rotate(body.rotation, shape.position) - body.arm;
    let axis = rotate(compose(body.rotation, shape.rotation), vec3(0.0, 1.0, 0.0));
    let swing = max(swing_of(shape, lever, axis, motions_angular(shape.body) * tick.dt), swing_of(shape, lever, axis, last.turn));
    let spins = is_far(swing, shape.inner_radius);
    let travel = motions_linear(shape.body) * tick.dt;
    let needed = swept_bounds(shape, body, travel, last.shift, f32(spins) * swing);
    let size = largest(shape.extent) + shape.radius;
    let fat = vec3(f32(can_move) * min(tick.fat_margin, 0.25 * size));
    let lead = clamp_length(LEAD * f32(can_move) * travel, 2.0 * size);
    let old = Bounds(proxies_lower(slot), proxies_upper(slot));
    let fits = contains(old, needed) && contains(widen(needed, LOOSEST * fat + abs(lead)), old);
    if exists && fits && !spins && !has(flags, PROXY_EDITED | PROXY_RESHAPED) {
        return;
    }

    var bounds = EMPTY;
    if exists {
        bounds = widen(Bounds(needed.lower + min(lead, vec3(0.0)), needed.upper + max(lead, vec3(0.0))), fat);
    }
    flags &= ~(PROXY_DYNAMIC | PROXY_KINEMATIC | SHAPE_SENSOR | SHAPE_EVENTS);
    flags |= select(0u, PROXY_DYNAMIC, has(body.flags, BODY_DYNAMIC)) | select(0u, PROXY_KINEMATIC, has(body.flags, BODY_KINEMATIC));
    flags |= PROXY_MOVED | select(0u, PROXY_SPINS, spins) | (shape.flags & (SHAPE_SENSOR | SHAPE_EVENTS));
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
