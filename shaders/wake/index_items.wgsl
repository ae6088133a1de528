// One invocation per body, shape and joint slot and per dormant pair, twice for each rest index that is built. If
// `launch.mode` is zero, it counts the item under its keys. Otherwise it enters the item in their spans.
//
// Reads the item and its bodies. Writes the spans' sizes, and the second time `rest_items`.
#import common/counts
#import common/for_each
#import constraint/joint_bodies
#import types/contact
#import types/shape
#import wake/index_keys

#column read proxies: Proxy
#column read shapes: Shape
#column read dormant_pairs: Pair
#column read_write rest_items: u32

// The number of items of each kind, in the order of the kinds.
fn kind_sizes() -> vec4u {
    return vec4(tick.body_slots, tick.leaf_count, tick.joint_slots, count(DORMANT_PAIRS));
}

fn item_count() -> u32 {
    return dot(kind_sizes(), vec4(count(HAS_REST_INDEX)));
}

// Returns `otherwise` unless the body sleeps.
fn key_of_body(body: u32, otherwise: u32) -> u32 {
    return select(otherwise, island_key(bodies_island(body)), has(bodies_flags(body), BODY_ASLEEP));
}

// A joint is solved only while a dynamic body of it is awake, and all of those sleep in one island.
fn key_of_joint(joint: Joint) -> u32 {
    let slots = joint_bodies(joint);
    let dynamic_slots = select(vec4(NONE), slots, each_has(flags_of_bodies(slots), BODY_DYNAMIC));
    let body = min(min(dynamic_slots.x, dynamic_slots.y), min(dynamic_slots.z, dynamic_slots.w));
    if body == NONE {
        return NONE;
    }
    return key_of_body(body, NONE);
}

// Only a pair can have two keys. NONE stands for no key.
fn keys_of(kind: u32, index: u32) -> vec2u {
    if kind == RESTING_BODY {
        return vec2(key_of_body(index, NONE), NONE);
    } else if kind == RESTING_SHAPE && shapes_kind(index) != SHAPE_NONE {
        return vec2(key_of_body(shapes_body(index), NONE), NONE);
    } else if kind == RESTING_JOINT && joints_kind(index) != JOINT_NONE {
        return vec2(key_of_joint(joints_at(index)), NONE);
    } else if kind == RESTING_PAIR {
        let pair = dormant_pairs_at(index);
        let key_a = key_of_body(proxies_body(pair.a), shape_key(pair.a));
        let key_b = key_of_body(proxies_body(pair.b), shape_key(pair.b));
        return vec2(key_a, select(key_b, NONE, key_b == key_a));
    }
    return vec2(NONE);
}

fn enter(key: u32, item: u32) {
    if key == NONE {
        return;
    }
    if launch.mode == 0u && atomicLoad(&rest_spans[key].size) <= max_items_of_a_key() {
        atomicAdd(&rest_spans[key].size, 1u);
    } else if launch.mode == 1u && rest_spans[key].start != NONE {
        set_rest_items(rest_spans[key].start + atomicAdd(&rest_spans[key].size, 1u), item);
    }
}

fn run(item: u32) {
    var kind = 0u;
    var index = item;
    while index >= kind_sizes()[kind] {
        index -= kind_sizes()[kind];
        kind++;
    }
    let keys = keys_of(kind, index);
    enter(keys.x, resting_item(kind, index));
    enter(keys.y, resting_item(kind, index));
}
