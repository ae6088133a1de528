// One invocation per listed shape. Gives its proxy a new fat box if the old one will not hold the shape
// through this tick, and keeps the shape listed if its body is awake.
#import common/counters
#import common/for_each
#import common/state
#import geometry/bounds
#import types/body
#import types/shape

var<storage> listed_shapes: array<u32>;
var<storage> shapes: array<Shape>;
var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
var<storage, read_write> proxies: array<Proxy>;
var<storage, read_write> kept_shapes: array<u32>;
var<storage, read_write> moved_shapes: array<u32>;

// A box this many fat margins too large, left over from a fast sweep, is replaced.
const LOOSEST: f32 = 4.0;
// Two units in the last place of an f32, relative to its value.
const ROUNDING: f32 = 2.4e-7;

fn item_count() -> u32 {
    return count(LISTED_SHAPES);
}

fn swept_bounds(shape: Shape, body: Body, travel: vec3f) -> Bounds {
    let r = rotation_matrix(compose(body.rotation, shape.rotation));
    let reach = mat3x3(abs(r[0]), abs(r[1]), abs(r[2])) * shape.extent + shape.radius + 0.5 * tick.margin;
    let center = vec3f(body.cell) * tick.cell_size + (body.offset + rotate(body.rotation, shape.position));
    let path = Bounds(center + min(travel, vec3(0.0)), center + max(travel, vec3(0.0)));
    return widen(path, reach + ROUNDING * (abs(center) + reach));
}

fn run(item: u32) {
    let slot = listed_shapes[item];
    let shape = shapes[slot];
    let body = bodies[shape.body];
    let exists = shape.kind != SHAPE_NONE && !has(body.flags, BODY_DEAD);
    let can_move = has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC);
    var flags = proxies[slot].flags;
    if exists && is_awake(body.flags) {
        kept_shapes[take_place(KEPT_SHAPES)] = slot;
    } else {
        flags &= ~PROXY_LISTED;
        proxies[slot].flags = flags;
    }

    let needed = swept_bounds(shape, body, motions[shape.body].linear * tick.dt);
    let fat = vec3(f32(can_move) * min(tick.fat_margin, 0.25 * (largest(shape.extent) + shape.radius)));
    let old = Bounds(proxies[slot].lower, proxies[slot].upper);
    if exists && !has(flags, PROXY_EDITED) && contains(old, needed) && contains(widen(needed, LOOSEST * fat), old) {
        return;
    }

    var bounds = EMPTY;
    if exists {
        bounds = widen(needed, fat);
    }
    flags &= ~(PROXY_DYNAMIC | PROXY_KINEMATIC | SHAPE_SENSOR | SHAPE_EVENTS);
    flags |= select(0u, PROXY_DYNAMIC, has(body.flags, BODY_DYNAMIC)) | select(0u, PROXY_KINEMATIC, has(body.flags, BODY_KINEMATIC));
    flags |= PROXY_MOVED | (shape.flags & (SHAPE_SENSOR | SHAPE_EVENTS));
    proxies[slot].lower = bounds.lower;
    proxies[slot].body = shape.body;
    proxies[slot].upper = bounds.upper;
    proxies[slot].flags = flags;
    proxies[slot].kind = shape.kind;
    proxies[slot].category = shape.category;
    proxies[slot].mask = shape.mask;
    proxies[slot].group = shape.group;
    moved_shapes[take_place(MOVED_SHAPES)] = slot;
}
